"""Moves the findings that a site accepts to `Report.waived`."""

from __future__ import annotations

import fnmatch
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from datetime import date

from condorlint.checks.sources.ignore_comments import comments_over
from condorlint.engine.drafts import in_report_order
from condorlint.files.rule_catalogue import rule
from condorlint.model.hostnames import HostIndex
from condorlint.model.inventory import Waiver
from condorlint.model.pool import Snapshot
from condorlint.model.report import NO_HOST, Fact, Finding, Report, Severity, Waived
from condorlint.model.settings import plain_name

STALE = "waiver-stale"
MOST_PEERS = 20


def waive(report: Report, waivers_of: Callable[[Finding], Mapping[str, Waiver]]) -> Report:
    """The report with each finding waived on the hosts for which the function gives a waiver."""
    kept, waived = [], list(report.waived)
    for finding in report.findings:
        waivers = waivers_of(finding)
        parts = finding.split(waivers.__contains__)
        if False in parts:
            kept.append(parts[False])
        if True in parts:
            covered = _with_few_peers(parts[True]) if len(set(waivers.values())) > 1 else parts[True]
            waived += (Waived(part, waiver) for waiver, part in covered.split(waivers.__getitem__).items())
    return replace(report, findings=tuple(kept), waived=tuple(waived))


def _with_few_peers(finding: Finding) -> Finding:
    """Each waiver's part repeats the hosts that are not at fault, so all of them would make it quadratic."""
    affected = set(finding.affected)
    dropped = set([host for host in finding.hosts if host not in affected][MOST_PEERS:])

    def rest(hosts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(host for host in hosts if host not in dropped)

    return replace(
        finding,
        hosts=rest(finding.hosts),
        facts=tuple(replace(fact, hosts=rest(fact.hosts)) for fact in finding.facts if rest(fact.hosts)),
        locations=tuple(at for at in finding.locations if at.host not in dropped),
    )


def apply_ignore_comments(report: Report, snapshot: Snapshot) -> Report:
    """The report without the findings under a `# condorlint: ignore RULE` comment."""
    hosts = {host.name: host for host in snapshot.hosts}

    def waivers_of(finding: Finding) -> dict[str, Waiver]:
        waivers: dict[str, Waiver] = {}
        for at in finding.locations:
            for comment in comments_over(hosts[at.host].source_text(at.file) or "", at.line or 0):
                if comment.names(finding.rule):
                    place = f"{at.file}:{comment.line}"
                    reason = comment.reason or f"ignored by the comment at {place}"
                    waivers.setdefault(at.host, Waiver(finding.rule, reason, place=place))
        return waivers

    return waive(report, waivers_of)


def apply_waivers(report: Report, snapshot: Snapshot, rules: Collection[str], today: date) -> Report:
    """The report after the inventory's waivers, with a finding for each stale one of the `rules` that ran."""
    if not snapshot.policy.waivers:
        return report
    waivers = _InventoryWaivers(snapshot, today)
    report = waive(report, waivers.of)
    if STALE not in rules:
        return report
    stale = waive(replace(report, findings=tuple(waivers.stale(report, rules))), waivers.of)
    return replace(stale, findings=in_report_order((*report.findings, *stale.findings)))


class _InventoryWaivers:
    def __init__(self, snapshot: Snapshot, today: date) -> None:
        self._snapshot, self._today = snapshot, today
        # Hosts that `--limit` left out still make a short name ambiguous.
        groups = {host.name: host.groups for host in snapshot.hosts}
        index = HostIndex(dict.fromkeys(snapshot.omitted, ()) | groups)
        self._hosts = {
            waiver: tuple(name for name in index.select(waiver.hosts) if name in groups)
            for waiver in snapshot.policy.waivers
        }
        self._used: set[Waiver] = set()
        self._in_force: dict[tuple[str, str], list[Waiver]] = {}
        for waiver, hosts in self._hosts.items():
            for host in () if self._has_expired(waiver) else (NO_HOST, *hosts):
                self._in_force.setdefault((waiver.rule, host), []).append(waiver)

    def of(self, finding: Finding) -> dict[str, Waiver]:
        """The first waiver that covers the finding on each host."""
        first: dict[str, Waiver] = {}
        for host in finding.affected_or_none:
            for waiver in self._in_force.get((finding.rule, host), ()):
                if _names_a_knob_of(waiver, finding):
                    first.setdefault(host, waiver)
                    self._used.add(waiver)
        return first

    def stale(self, report: Report, rules: Collection[str]) -> Iterator[Finding]:
        # Also a host that the waiver does not name may be what its finding is measured against.
        saw_all = not self._snapshot.omitted and not report.incomplete
        for waiver, hosts in self._hosts.items():
            if waiver.rule == STALE:
                continue
            unjudged = report.hosts_not_evaluated(waiver.rule)
            was_evaluated = saw_all and waiver.rule in rules and unjudged.isdisjoint(hosts)
            if self._has_expired(waiver):
                fate = f"expired on {waiver.expires}, and no longer hides anything"
                yield self._finding(waiver, Severity.WARNING, fate)
            elif was_evaluated and waiver not in self._used:
                yield self._finding(waiver, Severity.INFO, "matches no finding, and would hide a new one")

    def _has_expired(self, waiver: Waiver) -> bool:
        return waiver.expires is not None and waiver.expires < self._today

    def _finding(self, waiver: Waiver, severity: Severity, fate: str) -> Finding:
        hosts, chosen = self._hosts[waiver], self._snapshot.policy.severities.get(STALE, "off")
        return Finding(
            STALE,
            severity if chosen == "off" else Severity.named(chosen),
            hosts,
            hosts,
            (waiver.knob,) if waiver.knob else (),
            f"The waiver of {waiver.rule} {fate}.",
            rule(STALE).fix,
            (Fact(hosts, "reason", waiver.reason, waiver.place),),
            subject=f"{waiver.rule} {waiver.hosts}",
        )


def _names_a_knob_of(waiver: Waiver, finding: Finding) -> bool:
    spellings = (name for knob in finding.knobs for name in (knob.upper(), plain_name(knob)))
    return waiver.knob is None or bool(fnmatch.filter(spellings, waiver.knob.upper()))
