"""Which findings are new, which are gone, and which were only hidden."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import product

from condorlint.condor.macro_chain import with_its_macros
from condorlint.engine.causes import Causes
from condorlint.model.host import Host
from condorlint.model.plan import Forecast
from condorlint.model.report import Fault, Finding, Report, Severity
from condorlint.model.settings import plain_name


class Faults:
    """A report's findings by host and knob, so that a finding that only shrinks is still the same."""

    def __init__(self, report: Report) -> None:
        self.hosts = report.hosts
        self._report = report
        self._causes = Causes(report.findings)
        self._severities: dict[tuple[Fault, str], Severity] = {}
        for finding in (*report.findings, *(waived.finding for waived in report.waived)):
            for key in product(finding.fault.by_knob(), finding.affected_or_none):
                self._severities[key] = max(finding.severity, self._severities.get(key, Severity.INFO))

    def has(self, finding: Finding, host: str, severity: Severity = Severity.INFO) -> bool:
        return all(self._severities.get((part, host), 0) >= severity for part in finding.fault.by_knob())

    def resolved(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Yield each finding on the hosts where the report shows that it is gone, and not just unseen."""
        for finding in findings:
            unknown = self._causes.explain(finding) | self._report.hosts_not_evaluated(finding.rule)
            parts = finding.fault.by_knob()
            gone = {
                host
                for host in finding.affected_or_none
                if host not in unknown and not any((part, host) in self._severities for part in parts)
            }
            if gone and (rest := finding.only_on(gone)):
                yield rest


def where(findings: Iterable[Finding], holds: Callable[[Finding, str], bool]) -> Iterator[Finding]:
    """Yield each finding on those of its hosts for which the test holds."""
    for finding in findings:
        if part := finding.split(partial(holds, finding)).get(True):
            yield part


def is_new(finding: Finding, name: str, before: Faults, changed: Mapping[str, Forecast]) -> bool:
    """Whether the change brings the finding on this host, or replaces one wrong value by another."""
    if not before.has(finding, name, finding.severity):
        return True
    forecast = changed.get(name)
    if forecast is None or forecast.future is None:
        return False
    if forecast.future.config_error is not None:
        return _is_on_new_lines(finding, forecast)
    return any(_values(forecast.live, knob) != _values(forecast.future, knob) for knob in finding.knobs)


def was_hidden(finding: Finding, before: Faults, changed: Mapping[str, Forecast]) -> bool:
    """Whether the finding was already in files that do not load today."""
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
