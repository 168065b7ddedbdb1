"""One cause on many hosts becomes one finding."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from condorlint.checks import Marked, Observed, On, Problem
from condorlint.checks.problems import Citation
from condorlint.condor.macro_chain import site_macros_behind
from condorlint.engine.catalogue import rule
from condorlint.engine.locating import in_any_tree, location_of, place_of
from condorlint.model.host import Host
from condorlint.model.hostnames import in_natural_order, natural_key
from condorlint.model.report import Fact, Finding, Location, Severity
from condorlint.model.secrets import without_digests
from condorlint.model.settings import UNSET, Setting

_MOST_TREES = 2
# By (blamed, name, raw value, origin), then by the value that each host has.
_Rows = dict[tuple[bool, str, str | None, str], dict[str | None, set[str]]]


@dataclass
class _Draft:
    rule: str
    pool: str
    problem: Problem
    knobs: tuple[str, ...]
    affected: set[str] = field(default_factory=set)
    members: set[str] = field(default_factory=set)
    rows: _Rows = field(default_factory=dict)
    locations: dict[Location, bool] = field(default_factory=dict)
    # Each config tree has its own folder. These are its origins without that folder.
    in_any_tree: dict[str, str] = field(default_factory=dict)

    def add(self, cited: Citation, hosts: Sequence[Host], blamed: bool) -> None:
        if isinstance(cited, Observed):
            row = self.rows.setdefault((blamed, cited.name, cited.value, cited.origin), {})
            row.setdefault(cited.value, set()).update(host.name for host in cited.hosts or hosts)
        elif isinstance(cited, Location):
            for host in hosts:
                self.locations.setdefault(location_of(host, cited), blamed)
        elif isinstance(cited, On):
            for host in cited.hosts:
                self._add_setting(host, host.seen_by(cited.view)[cited.knob], "", blamed)
        else:
            setting, marked = (cited.setting, cited.text) if isinstance(cited, Marked) else (cited, "")
            for host in hosts:
                self._add_setting(
                    host, setting if host is hosts[0] else _twin_of(setting, host), marked, blamed
                )

    def _add_setting(self, host: Host, setting: Setting, marked: str, blamed: bool) -> None:
        self._add_row(host, setting, marked, blamed)
        for macro in site_macros_behind(host.config, setting) if blamed else ():
            self._add_row(host, macro, "", blamed)

    def _add_row(self, host: Host, setting: Setting, marked: str, blamed: bool) -> None:
        place = place_of(host, setting, marked)
        if place is not None:
            self.locations.setdefault(location_of(host, place), blamed)
        if setting.origin == UNSET:
            raw, value, origin = None, None, ""
        else:
            raw, value = setting.raw, setting.raw if setting.expanded is None else setting.expanded
            origin = str(setting.origin._replace(line=place.line) if place else setting.origin)
            if (general := in_any_tree(host, origin)) != origin:
                self.in_any_tree[origin] = general
        self.rows.setdefault((blamed, setting.name, raw, origin), {}).setdefault(value, set()).add(host.name)

    def finding(self, severity: Severity | None) -> Finding:
        problem, known = self.problem, rule(self.rule)
        facts = tuple(dict.fromkeys(self._facts()))
        involved = self.affected.union(*(fact.hosts for fact in facts))
        return Finding(
            self.rule,
            severity or problem.severity or known.severity,
            in_natural_order(involved),
            in_natural_order(self.affected),
            self.knobs,
            without_digests(problem.message),
            without_digests(problem.fix or known.fix),
            facts,
            tuple(sorted(self.locations, key=lambda at: (not self.locations[at], natural_key(at.host)))),
            self.pool,
            without_digests(problem.subject),
            problem.drift,
            in_natural_order(self.members),
        )

    def _merged_rows(self) -> _Rows:
        """The same line in many config trees is one row."""
        general = {key: (*key[:3], self.in_any_tree.get(key[3], key[3])) for key in self.rows}
        trees = Counter(general.values())
        merged: _Rows = {}
        for key, values in self.rows.items():
            row = merged.setdefault(general[key] if trees[general[key]] > _MOST_TREES else key, {})
            for value, hosts in values.items():
                row.setdefault(value, set()).update(hosts)
        return merged

    def _facts(self) -> Iterator[Fact]:
        """What the fault is measured against comes first."""
        for (_, name, raw, origin), values in sorted(self._merged_rows().items(), key=lambda row: row[0][0]):
            # A macro such as $(FULL_HOSTNAME) says more than each host's own expansion of it.
            shown = values if len(values) <= 3 else {raw: set().union(*values.values())}
            for value, hosts in shown.items():
                text = value and without_digests(value.strip())
                yield Fact(in_natural_order(hosts), name, text, without_digests(origin))


class Folder:
    def __init__(self) -> None:
        self._drafts: dict[Hashable, _Draft] = {}

    def add(self, rule_id: str, pool: str, problem: Problem, hosts: Sequence[Host] = ()) -> None:
        """`hosts` are those that a host or config check ran for."""
        hosts = hosts or problem.hosts or _hosts_of(problem.blame)
        knobs = tuple({name.upper(): name for name in (*problem.knobs, *_knobs_of(problem.blame))}.values())
        key = (
            rule_id,
            pool,
            problem.severity,
            without_digests(problem.message),
            problem.subject,
            problem.drift,
        )
        draft = self._drafts.setdefault(
            (key, frozenset(map(str.upper, knobs))), _Draft(rule_id, pool, problem, knobs)
        )
        draft.affected.update(host.name for host in hosts)
        draft.members.update(problem.members)
        for cited in problem.blame:
            draft.add(cited, hosts, blamed=True)
        for cited in problem.context:
            draft.add(cited, hosts, blamed=False)

    def findings(self, severities: dict[str, Severity]) -> list[Finding]:
        return [draft.finding(severities.get(draft.rule)) for draft in self._drafts.values()]


def in_report_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    def order(finding: Finding) -> tuple[object, ...]:
        first = natural_key(finding.affected[0] if finding.affected else "")
        at = [(place.file, place.line or 0) for place in finding.locations[:1]]
        return -finding.severity, finding.rule, first, at, finding.knobs, finding.message

    return tuple(sorted(findings, key=order))


def _twin_of(setting: Setting, host: Host) -> Setting:
    """The same assignment on a twin, whose own name may be in the expansion."""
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
            names = (host.seen_by(cited.view)[cited.knob].name for host in cited.hosts[:1])
            yield next(names, cited.knob)
        elif isinstance(cited, Marked):
            yield cited.setting.name
        elif isinstance(cited, Setting):
            yield cited.name
