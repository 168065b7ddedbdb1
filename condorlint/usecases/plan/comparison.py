"""Which findings are new, which are gone, and which were only hidden."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping

from condorlint.condor.macro_chain import with_its_macros
from condorlint.model.host import Host
from condorlint.model.plan import Forecast
from condorlint.model.report import Finding, Report, Severity
from condorlint.model.settings import plain_name


class Faults:
    """A report's findings by host and knob, so that a finding that only shrinks is still the same."""

    def __init__(self, report: Report) -> None:
        self.hosts = report.hosts
        self._severities: dict[Hashable, Severity] = {}
        self._unknown = {(entry.rule, host) for entry in report.not_evaluated for host in entry.hosts}
        for finding in (*report.findings, *(waived.finding for waived in report.waived)):
            for host in finding.affected or ("",):
                for key in _keys(finding, host):
                    self._severities[key] = max(finding.severity, self._severities.get(key, Severity.INFO))

    def has(self, finding: Finding, host: str, severity: Severity = Severity.INFO) -> bool:
        return all(self._severities.get(key, 0) >= severity for key in _keys(finding, host))

    def rules_out(self, finding: Finding, host: str) -> bool:
        found = any(key in self._severities for key in _keys(finding, host))
        return not found and (finding.rule, host) not in self._unknown


def where(findings: Iterable[Finding], holds: Callable[[Finding, str], bool]) -> Iterator[Finding]:
    """Each finding, on those of its hosts for which the test holds."""
    for finding in findings:
        kept = {host for host in finding.affected or ("",) if holds(finding, host)}
        if kept and (part := finding.only_on(kept)):
            yield part


def is_new(finding: Finding, name: str, before: Faults, changed: Mapping[str, Forecast]) -> bool:
    """Also when one wrong value gives way to another."""
    if not before.has(finding, name, finding.severity):
        return True
    forecast = changed.get(name)
    if forecast is None or forecast.future is None:
        return False
    if forecast.future.config_error is not None:
        return _is_on_new_lines(finding, forecast)
    return any(_values(forecast.live, knob) != _values(forecast.future, knob) for knob in finding.knobs)


def was_hidden(finding: Finding, before: Faults, changed: Mapping[str, Forecast]) -> bool:
    """With a live configuration that does not load, only the files can tell what is the change's doing."""
    involved = [changed[name] for name in finding.hosts if name in changed]
    if all(each.live.views for each in involved):
        return False
    if any(not each.future or not each.future.views for each in involved):
        return False
    if any(_is_on_new_lines(finding, each) or _rests_on_edits(finding, each) for each in involved):
        return False
    in_files = any(at.host in changed for at in finding.locations)
    return in_files or bool(finding.knobs) or any(before.has(finding, name) for name in before.hosts)


def _is_on_new_lines(finding: Finding, forecast: Forecast) -> bool:
    places = ((at.file, at.line or 1) for at in finding.locations if at.host == forecast.live.name)
    return not forecast.new_lines.isdisjoint(places)


def _rests_on_edits(finding: Finding, forecast: Forecast) -> bool:
    assert forecast.future is not None
    return any(
        plain_name(each.name) in forecast.edited_knobs
        for view in forecast.future.views.values()
        for knob in finding.knobs
        for each in with_its_macros(view, view[knob])
    )


def _values(host: Host, knob: str) -> Collection[str | None]:
    settings = (view[knob] for view in host.views.values())
    return {each.raw if "$RANDOM_" in each.raw.upper() else each.expanded for each in settings}


def _keys(finding: Finding, host: str) -> Iterator[Hashable]:
    for knob in finding.knobs or ("",):
        yield finding.rule, finding.pool, finding.subject, host, knob.upper()
