"""Follow findings from run to run, by fault and affected host."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from condorlint.engine.causes import Causes
from condorlint.engine.drafts import in_report_order
from condorlint.model.hostnames import in_natural_order
from condorlint.model.notices import OpenFinding, ResolvedFinding
from condorlint.model.report import Fault, Finding, Report, Severity, Waived
from condorlint.usecases.report.coverage import Coverage, Key, keys_of, severities

_MOST_RESOLVED = 100


@dataclass
class FindingNews:
    open: list[OpenFinding] = field(default_factory=list)
    new: list[Finding] = field(default_factory=list)
    worse: list[Finding] = field(default_factory=list)
    resolved: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)


def follow_findings(
    earlier: Sequence[OpenFinding], report: Report, coverage: Coverage, now: float
) -> FindingNews:
    news = FindingNews()
    present = severities(report.findings)
    waivers = {key: each.waiver for each in report.waived for key in keys_of(each.finding)}
    known = severities(each.finding for each in earlier)
    since = {key: each.since.get(key[1], now) for each in earlier for key in keys_of(each.finding)}

    superseded: set[Key] = set()
    for old, new, has_spread in list(_successions(earlier, report.findings, known, present)):
        superseded.add(old)
        since[new] = since[old]
        if not has_spread:
            known[new] = known[old]

    held: set[Key] = set()
    for each in earlier:
        finding = each.finding
        missing = [key for key in keys_of(finding) if present.get(key, 0) < finding.severity]
        listed = {key for key in missing if coverage.is_listed(key[1])} - superseded
        doubtful = coverage.in_doubt(each, listed - waivers.keys())
        held |= doubtful
        if rest := _part(finding, doubtful):
            times = {key[1]: since[key] for key in keys_of(rest)}
            news.open.append(OpenFinding(rest, times, tuple(times), each.seen_despite_gaps))
        gone = listed - doubtful - present.keys()
        if rest := _part(finding, gone - waivers.keys()):
            news.resolved.append(rest)
        for waiver in dict.fromkeys(waivers[key] for key in sorted(gone & waivers.keys())):
            if rest := _part(finding, {key for key in gone if waivers.get(key) is waiver}):
                news.waived.append(Waived(rest, waiver))

    unconfirmed = Causes(each.finding for each in news.open if coverage.is_judged(each.finding.rule))
    members = {(each.finding.fault, name) for each in earlier for name in each.finding.members}
    for finding in report.findings:
        keys = set(keys_of(finding))
        keys -= coverage.made_by_silence(finding, keys - since.keys(), unconfirmed)
        has_grown = not members.issuperset(product([finding.fault], finding.members))
        if rest := _part(finding, keys if has_grown else keys - known.keys()):
            news.new.append(rest)
        if rest := _part(finding, {key for key in keys if known.get(key, Severity.ERROR) < finding.severity}):
            news.worse.append(rest)
        # Where it only looks milder for lack of evidence, the graver finding stands in its place.
        if rest := _part(finding, keys - held):
            times = {key[1]: since.get(key, now) for key in keys_of(rest)}
            news.open.append(OpenFinding(rest, times, (), coverage.gaps_around(rest)))

    news.open = _rejoined(news.open)
    return news


def lately_resolved(
    earlier: Iterable[ResolvedFinding], news: FindingNews, now: float, oldest: float
) -> tuple[ResolvedFinding, ...]:
    """Return the latest resolution of each fault on each host where it has not come back."""
    fresh = (ResolvedFinding(replace(each, facts=(), locations=()), now) for each in news.resolved)
    told = {key for each in news.open for key in keys_of(each.finding)}
    kept = []
    for each in (*fresh, *earlier):
        keys = set(keys_of(each.finding)) - told
        if each.time >= oldest and (rest := _part(each.finding, keys)):
            kept.append(replace(each, finding=rest))
            told |= keys
    return tuple(kept[:_MOST_RESOLVED])


def _successions(
    earlier: Iterable[OpenFinding],
    findings: Iterable[Finding],
    known: Collection[Key],
    present: Collection[Key],
) -> Iterator[tuple[Key, Key, bool]]:
    """Yield the old and new key of each finding whose knobs changed, and whether it gained one."""
    vanished: dict[Key, list[Fault]] = {}
    for old, host in (key for each in earlier for key in keys_of(each.finding) if key not in present):
        for part in old.by_knob():
            vanished.setdefault((part, host), []).append(old)
    for new, host in (key for each in findings for key in keys_of(each) if vanished and key not in known):
        for old in dict.fromkeys(old for part in new.by_knob() for old in vanished.get((part, host), ())):
            yield (old, host), (new, host), not set(new.knobs) <= set(old.knobs)


def _rejoined(parts: Iterable[OpenFinding]) -> list[OpenFinding]:
    """Return the parts of each cause as one finding, even if some of its hosts were not read."""
    causes: dict[Hashable, OpenFinding] = {}
    for part in parts:
        key = part.finding.diagnosis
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
        members=_union(first.members, second.members),
        facts=tuple(replace(row, hosts=hosts) for row, hosts in rows.items()),
        locations=tuple(
            dict.fromkeys((*first.locations, *(at for at in second.locations if at.host in own)))
        ),
    )
    return OpenFinding(
        finding,
        {**older.since, **newer.since},
        _union(newer.unconfirmed, older.unconfirmed),
        _union(newer.seen_despite_gaps, older.seen_despite_gaps),
    )


def _union(first: Iterable[str], second: Iterable[str]) -> tuple[str, ...]:
    return in_natural_order({*first, *second})


def _part(finding: Finding, keys: Collection[Key]) -> Finding | None:
    return finding.only_on({host for _, host in keys}) if keys else None
