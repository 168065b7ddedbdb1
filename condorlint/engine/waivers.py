"""Findings that the inventory accepts. Incomplete collection is no finding, so it cannot be waived."""

from __future__ import annotations

import fnmatch
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date

from condorlint.engine.catalogue import rule
from condorlint.engine.folding import in_report_order
from condorlint.model.hostnames import matches
from condorlint.model.inventory import Waiver
from condorlint.model.pool import Snapshot
from condorlint.model.report import Fact, Finding, Report, Severity, Waived

STALE = "waiver-stale"


def set_aside(
    report: Report, waiver: Waiver, accepted_hosts: Callable[[Finding], Collection[str] | None]
) -> Report:
    """Moves each finding to `waived` on the hosts that the function gives. None leaves the finding alone."""
    kept, waived = [], list(report.waived)
    for finding in report.findings:
        hosts = accepted_hosts(finding)
        part = None if hosts is None else finding.only_on(hosts)
        if hosts is None or part is None:
            kept.append(finding)
            continue
        waived.append(Waived(part, waiver))
        if part is not finding and (rest := finding.only_on(set(finding.affected).difference(hosts))):
            kept.append(rest)
    return replace(report, findings=tuple(kept), waived=tuple(waived))


def apply_waivers(report: Report, snapshot: Snapshot, rules: Collection[str], today: date) -> Report:
    """`rules` are those that ran."""
    found, stale = report.findings, []
    waivers = snapshot.policy.waivers
    for waiver in (each for each in waivers if each.rule != STALE):
        hosts = _hosts_of(waiver, snapshot)
        if waiver.expires is not None and waiver.expires < today:
            message = (
                f"The waiver of {waiver.rule} expired on {waiver.expires}, and no longer hides anything."
            )
            stale.append(_stale(waiver, hosts, Severity.WARNING, message, snapshot))
            continue
        report = set_aside(report, waiver, _acceptance(waiver, hosts))
        used = any(_covers(waiver, each) and not set(each.affected).isdisjoint(hosts) for each in found)
        if not used and waiver.rule in rules and _was_evaluated(waiver, hosts, report, snapshot):
            message = f"The waiver of {waiver.rule} matches no finding, and would hide a new one."
            stale.append(_stale(waiver, hosts, Severity.INFO, message, snapshot))
    if STALE in rules:
        report = replace(report, findings=in_report_order((*report.findings, *stale)))
    for waiver in (each for each in waivers if each.rule == STALE and (each.expires or today) >= today):
        report = set_aside(report, waiver, _acceptance(waiver, _hosts_of(waiver, snapshot)))
    return report


def _hosts_of(waiver: Waiver, snapshot: Snapshot) -> tuple[str, ...]:
    return tuple(host.name for host in snapshot.hosts if matches(waiver.hosts, host.name, host.groups))


def _acceptance(waiver: Waiver, hosts: Iterable[str]) -> Callable[[Finding], Collection[str] | None]:
    names = frozenset(hosts)
    return lambda finding: names if _covers(waiver, finding) else None


def _covers(waiver: Waiver, finding: Finding) -> bool:
    if waiver.rule != finding.rule:
        return False
    return waiver.knob is None or bool(fnmatch.filter(_spellings(finding), waiver.knob.upper()))


def _spellings(finding: Finding) -> Iterator[str]:
    for knob in map(str.upper, finding.knobs):
        yield from (knob, knob.rpartition(".")[2])


def _was_evaluated(waiver: Waiver, hosts: Collection[str], report: Report, snapshot: Snapshot) -> bool:
    """Also a host that the waiver does not name may be what its finding is measured against."""
    unknown = (entry.hosts for entry in report.not_evaluated if entry.rule == waiver.rule)
    return (
        not snapshot.omitted
        and not report.incomplete
        and all(set(each).isdisjoint(hosts) for each in unknown)
    )


def _stale(
    waiver: Waiver, hosts: tuple[str, ...], severity: Severity, message: str, snapshot: Snapshot
) -> Finding:
    chosen = snapshot.policy.severities.get(STALE, "off")
    return Finding(
        STALE,
        severity if chosen == "off" else Severity.named(chosen),
        hosts,
        hosts,
        (waiver.knob,) if waiver.knob else (),
        message,
        rule(STALE).fix,
        (Fact(hosts, "reason", waiver.reason, waiver.place),),
        subject=f"{waiver.rule} {waiver.hosts}",
    )
