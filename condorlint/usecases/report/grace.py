"""Hold back the findings that a reboot causes, until they have lasted longer than `--grace`."""

from __future__ import annotations

from dataclasses import replace

from condorlint.analysis.collectors import is_standby_capable
from condorlint.checks.table import evidence_of
from condorlint.model.evidence import Evidence
from condorlint.model.host import Host
from condorlint.model.pool import Snapshot
from condorlint.model.report import Report
from condorlint.storage.state import State, Waiting

_FROM_DAEMONS = Evidence.RUNNING_VALUES | Evidence.ADS | Evidence.COLLECTOR_ADS
# After the central manager's reboot all daemons run, and their ads take a while to come back.
_UNHEARD = "daemon-not-advertised"


def hold_back(
    report: Report, snapshot: Snapshot, state: State, now: float, grace: float
) -> tuple[Report, tuple[Waiting, ...]]:
    """Return the report without the new findings about stopped daemons, and since when each has waited."""
    down = {host.name for host in snapshot.hosts if _has_daemon_down(host)}
    announced = {(each.finding.fault, host) for each in state.findings for host in each.finding.affected}
    since = {(each.rule, each.host): each.since for each in state.waiting}
    # A host that is now unread keeps its time, so that one that reboots again and again is announced.
    unread = {host.name for host in snapshot.hosts if host.failure}
    waiting = [each for each in state.waiting if each.host in unread]
    findings = []
    for finding in report.findings:
        held = set()
        involves_down = evidence_of(finding.rule) & _FROM_DAEMONS and not down.isdisjoint(finding.hosts)
        if involves_down or finding.rule == _UNHEARD:
            for host in finding.affected:
                first_seen = min(since.get((finding.rule, host), now), now)
                if (finding.fault, host) not in announced and now - first_seen < grace:
                    held.add(host)
                    waiting.append(Waiting(finding.rule, host, first_seen))
        if rest := finding.only_on(set(finding.affected) - held) if held else finding:
            findings.append(rest)
    return replace(report, findings=tuple(findings)), tuple(dict.fromkeys(waiting))


def _has_daemon_down(host: Host) -> bool:
    return any(daemon.is_down and not is_standby_capable(host, name) for name, daemon in host.daemons.items())
