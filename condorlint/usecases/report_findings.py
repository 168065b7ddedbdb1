"""Follows findings from run to run, by identity and affected host."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from condorlint.checks.registry import Need, Scope, load_checks
from condorlint.engine.causes import without_echoes
from condorlint.engine.folding import in_report_order
from condorlint.engine.waivers import STALE
from condorlint.model.hostnames import natural_key
from condorlint.model.notices import NO_HOST, OpenFinding
from condorlint.model.pool import Snapshot
from condorlint.model.report import Finding, Report, Severity, Waived

Key = tuple[str, str]

# In a large pool some host is always down, and that must not keep every comparison of peers open.
_NEGLIGIBLE_SHARE = 0.1


@dataclass
class FindingNews:
    open: list[OpenFinding] = field(default_factory=list)
    new: list[Finding] = field(default_factory=list)
    worse: list[Finding] = field(default_factory=list)
    resolved: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)


def follow_findings(
    earlier: Sequence[OpenFinding], report: Report, snapshot: Snapshot, rules: Collection[str], now: float
) -> FindingNews:
    """`rules` are those that were run."""
    evidence = _Evidence(report, snapshot, rules)
    news = FindingNews()
    present = _severities(report.findings)
    waivers = {key: each.waiver for each in report.waived for key in _keys(each.finding)}
    known = _severities(each.finding for each in earlier)
    since = {key: each.since.get(key[1], now) for each in earlier for key in _keys(each.finding)}

    held: set[Key] = set()
    for each in earlier:
        finding = each.finding
        missing = [key for key in _keys(finding) if present.get(key, 0) < finding.severity]
        listed = {key for key in missing if evidence.is_listed(key[1])}
        doubtful = evidence.in_doubt(each, listed - waivers.keys())
        held |= doubtful
        if rest := _part(finding, doubtful):
            times = {key[1]: since[key] for key in _keys(rest)}
            news.open.append(OpenFinding(rest, times, tuple(times), each.seen_despite_gaps))
        gone = listed - doubtful - present.keys()
        if rest := _part(finding, gone - waivers.keys()):
            news.resolved.append(rest)
        for waiver in dict.fromkeys(waivers[key] for key in sorted(gone & waivers.keys())):
            if rest := _part(finding, {key for key in gone if waivers.get(key) is waiver}):
                news.waived.append(Waived(rest, waiver))

    for finding in report.findings:
        keys = _keys(finding)
        if rest := _part(finding, {key for key in keys if key not in known}):
            news.new.append(rest)
        if rest := _part(finding, {key for key in keys if known.get(key, Severity.ERROR) < finding.severity}):
            news.worse.append(rest)
        # Where it only looks milder for lack of evidence, the graver finding stands in its place.
        if rest := _part(finding, set(keys) - held):
            times = {key[1]: since.get(key, now) for key in _keys(rest)}
            news.open.append(OpenFinding(rest, times, (), evidence.with_gaps(rest.hosts)))

    news.open = _rejoined(news.open)
    return news


def _rejoined(parts: Iterable[OpenFinding]) -> list[OpenFinding]:
    """One cause stays one finding while some of its hosts are silent."""
    causes: dict[Hashable, OpenFinding] = {}
    for part in parts:
        key = part.finding.identity, part.finding.severity, part.finding.message, part.finding.drift
        causes[key] = _joined(part, causes[key]) if key in causes else part
    by_finding = {id(each.finding): each for each in causes.values()}
    return [by_finding[id(each)] for each in in_report_order(each.finding for each in causes.values())]


def _joined(newer: OpenFinding, older: OpenFinding) -> OpenFinding:
    first, second = newer.finding, older.finding
    own = set(second.affected)
    rows = {replace(fact, hosts=()): fact.hosts for fact in first.facts}
    for fact in second.facts:
        if hosts := own.intersection(fact.hosts):
            row = replace(fact, hosts=())
            rows[row] = _union(rows.get(row, ()), hosts)
    finding = replace(
        first,
        hosts=_union(first.hosts, own),
        affected=_union(first.affected, own),
        facts=tuple(replace(row, hosts=hosts) for row, hosts in rows.items()),
        locations=tuple(
            dict.fromkeys((*first.locations, *(at for at in second.locations if at.host in own)))
        ),
    )
    return OpenFinding(
        finding,
        {**older.since, **newer.since},
        _union(newer.unconfirmed, older.unconfirmed),
        _union(newer.seen_despite_gaps, own.intersection(older.seen_despite_gaps)),
    )


def _union(first: Iterable[str], second: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({*first, *second}, key=natural_key))


class _Evidence:
    """What this run could and could not see."""

    def __init__(self, report: Report, snapshot: Snapshot, rules: Collection[str]) -> None:
        self._checks = checks = load_checks()
        self._findings = report.findings
        self._rules = rules
        self._comparing = {check.rule for check in checks if check.scope is Scope.POOL}
        self._live = {check.rule for check in checks if check.needs is Need.LIVE}
        self._listed = {NO_HOST, *report.hosts, *snapshot.omitted}
        self._silent = {*snapshot.omitted, *(host.name for host in snapshot.hosts if host.failure)}
        self._gapped = {host.name for host in snapshot.hosts if host.gaps}
        self._unjudged: dict[str, set[str]] = {}
        for entry in report.not_evaluated:
            self._unjudged.setdefault(entry.rule, {NO_HOST}).update(entry.hosts)

    def is_listed(self, host: str) -> bool:
        return host in self._listed

    def with_gaps(self, hosts: Iterable[str]) -> tuple[str, ...]:
        return tuple(host for host in hosts if host in self._gapped)

    def in_doubt(self, earlier: OpenFinding, missing: set[Key]) -> set[Key]:
        """Where the absence of a finding does not show that its cause is gone."""
        finding = earlier.finding
        if not missing or finding.rule not in self._rules:
            return missing
        if finding.rule == STALE and finding.severity is Severity.INFO and (self._silent or self._gapped):
            # A waiver is called unused only when every host was read.
            return missing
        unknown = self._silent | self._unjudged.get(finding.rule, set())
        if finding.rule in self._live:
            unknown |= self._gapped.difference(earlier.seen_despite_gaps)
        if any(
            sum(host in unknown for host in side) >= _NEGLIGIBLE_SHARE * len(side)
            for side in self._sides(finding)
            if side
        ):
            return missing
        unknown |= self._outranked(finding)
        return {key for key in missing if key[1] in unknown}

    def _outranked(self, finding: Finding) -> set[str]:
        """The hosts on which it would now give way to another rule's finding."""
        if not any(check.yields_to for check in self._checks if check.rule == finding.rule):
            return set()
        others = (each for each in self._findings if each.rule != finding.rule)
        first = next(without_echoes((finding, *others), self._checks), None)
        return set(finding.affected).difference(
            first.affected if first and first.rule == finding.rule else ()
        )

    def _sides(self, finding: Finding) -> Iterator[Sequence[str]]:
        """The groups of hosts that were compared."""
        if finding.rule in self._comparing:
            yield finding.affected
            yield from (fact.hosts for fact in finding.facts)


def _keys(finding: Finding) -> list[Key]:
    identity = finding.identity
    return [(identity, host) for host in finding.affected or (NO_HOST,)]


def _severities(findings: Iterable[Finding]) -> dict[Key, Severity]:
    in_order = sorted(findings, key=lambda finding: finding.severity)
    return {key: finding.severity for finding in in_order for key in _keys(finding)}


def _part(finding: Finding, keys: Collection[Key]) -> Finding | None:
    return finding.only_on({host for _, host in keys}) if keys else None
