"""Turns problems into findings, so that one fault on many hosts is one finding."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from condorlint.analysis.programs import line_that_runs
from condorlint.checks import Citation, Marked, Observed, On, Problem
from condorlint.condor.knobs import knob
from condorlint.condor.macro_chain import site_macros_behind
from condorlint.engine.edits import fitted
from condorlint.engine.locating import ShownOrigin, locate, quoted, shown_origin, shown_text
from condorlint.engine.rows import Rows
from condorlint.files.rule_catalogue import rule
from condorlint.model.host import Host
from condorlint.model.hostnames import in_natural_order, natural_key
from condorlint.model.report import Fact, Finding, Location, Severity
from condorlint.model.secrets import without_digests
from condorlint.model.settings import UNSET, Setting
from condorlint.model.text_edits import TextEdit


class Drafts:
    """The findings of a run, while problems are still added to them."""

    def __init__(self, severities: Mapping[str, Severity]) -> None:
        self._severities = severities
        self._drafts: dict[Hashable, _Draft] = {}

    def add(self, rule_id: str, pool: str, problem: Problem, hosts: Sequence[Host] = ()) -> None:
        """Adds the problem on the hosts that the check ran for, or else on those that the problem names."""
        hosts = hosts or problem.hosts or _hosts_of(problem.blame)
        knobs = {name.upper(): name for name in (*problem.knobs, *_knobs_of(problem.blame))}
        bare = Finding(
            rule_id,
            self._severities.get(rule_id) or problem.severity or rule(rule_id).severity,
            hosts=(),
            affected=(),
            knobs=tuple(knobs.values()),
            message=without_digests(problem.message),
            fix=without_digests(problem.fix or rule(rule_id).fix),
            pool=pool,
            subject=without_digests(problem.subject),
            drift=problem.drift,
        )
        self._drafts.setdefault(bare.diagnosis, _Draft(bare)).add(problem, hosts)

    def findings(self) -> tuple[Finding, ...]:
        return in_report_order(draft.finding() for draft in self._drafts.values())


def in_report_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    def order(finding: Finding) -> tuple[object, ...]:
        first = natural_key(finding.affected[0] if finding.affected else "")
        at = [(place.file, place.line or 0) for place in finding.locations[:1]]
        return -finding.severity, finding.rule, first, at, finding.knobs, finding.message

    return tuple(sorted(findings, key=order))


class _Draft:
    def __init__(self, bare: Finding) -> None:
        self._bare = bare
        self._affected: set[str] = set()
        self._members: set[str] = set()
        self._macros: set[str] = set()
        self._edits: list[TextEdit] = []
        # Rows and locations know whether they are blamed, or only context.
        self._rows: Rows[tuple[bool, str], str | None] = Rows(most_trees=2)
        self._locations: dict[Location, bool] = {}
        self._cited_groups: set[Hashable] = set()

    def add(self, problem: Problem, hosts: Sequence[Host]) -> None:
        self._affected.update(host.name for host in hosts)
        self._members.update(problem.members)
        self._edits += fitted(hosts[0], problem.edits) if hosts else ()
        for cited in problem.blame:
            self._cite(cited, hosts, blamed=True)
        for cited in problem.context:
            self._cite(cited, hosts, blamed=False)

    def finding(self) -> Finding:
        facts = tuple(dict.fromkeys(self._facts()))
        locations = sorted(self._locations, key=lambda at: (not self._locations[at], natural_key(at.host)))
        return replace(
            self._bare,
            hosts=in_natural_order(self._affected.union(*(fact.hosts for fact in facts))),
            affected=in_natural_order(self._affected),
            facts=facts,
            locations=tuple(locations),
            members=in_natural_order(self._members),
            macros=tuple(sorted(self._macros)),
            edits=tuple(dict.fromkeys(self._edits)),
        )

    def _facts(self) -> Iterator[Fact]:
        """The table's rows, with the context before what is blamed."""
        for (_, name), hosts, value, (origin,) in sorted(self._rows, key=lambda row: row[0][0]):
            yield Fact(hosts, name, value, origin)

    def _cite(self, cited: Citation, hosts: Sequence[Host], blamed: bool) -> None:
        if isinstance(cited, Observed):
            names = [host.name for host in cited.hosts or hosts]
            value = cited.value and without_digests(cited.value.strip())
            origin = without_digests(cited.origin)
            self._rows.add((blamed, cited.name), names, value, value, ShownOrigin(origin, origin))
        elif isinstance(cited, Location):
            for host in hosts:
                self._locations.setdefault(quoted(host, cited), blamed)
        elif isinstance(cited, On):
            # Many problems of one finding may cite the same large group.
            group = tuple(cited.hosts), cited.knob, cited.view, blamed
            for host in () if group in self._cited_groups else cited.hosts:
                self._cite_setting(host, host.seen_by(cited.view)[cited.knob], "", blamed)
            self._cited_groups.add(group)
        else:
            setting, marked = (cited.setting, cited.text) if isinstance(cited, Marked) else (cited, "")
            for host in hosts:
                own = setting if host is hosts[0] else _same_on(host, setting)
                self._cite_setting(host, own, marked, blamed)

    def _cite_setting(self, host: Host, setting: Setting, marked: str, blamed: bool) -> None:
        self._add_row(host, setting, marked, blamed)
        for macro in site_macros_behind(host.config, setting) if blamed else ():
            self._add_row(host, macro, "", blamed)

    def _add_row(self, host: Host, setting: Setting, marked: str, blamed: bool) -> None:
        if setting.origin.source.endswith("|") and (line := line_that_runs(host, setting.origin.source)):
            self._locations.setdefault(quoted(host, line), blamed)
        location = locate(host, setting, marked)
        if location is not None:
            self._locations.setdefault(quoted(host, location), blamed)
            if host.name in self._affected and knob(setting.name) is None:
                self._macros.add(setting.name.upper())
        origin = ShownOrigin("", "") if setting.origin == UNSET else shown_origin(host, setting, location)
        raw, expanded = shown_text(setting, setting.raw), shown_text(setting, setting.expanded)
        self._rows.add((blamed, setting.name), (host.name,), raw, expanded, origin)


def _same_on(host: Host, setting: Setting) -> Setting:
    """The same assignment on an equal host, whose own name may be in the expansion."""
    if "$" in setting.raw:
        key = setting.name.upper()
        for view in host.views.values():
            if (own := view.exact(key)) is not None and own.origin == setting.origin:
                return own
    return setting


def _hosts_of(blame: Iterable[Citation]) -> list[Host]:
    return list(
        dict.fromkeys(host for each in blame if isinstance(each, On | Observed) for host in each.hosts)
    )


def _knobs_of(blame: Iterable[Citation]) -> Iterator[str]:
    for cited in blame:
        if isinstance(cited, On):
            yield cited.hosts[0].seen_by(cited.view)[cited.knob].name if cited.hosts else cited.knob
        elif isinstance(cited, Marked):
            yield cited.setting.name
        elif isinstance(cited, Setting):
            yield cited.name
