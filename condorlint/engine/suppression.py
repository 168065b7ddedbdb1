"""Findings under a `# condorlint: ignore RULE` comment move to `waived`."""

from __future__ import annotations

from dataclasses import replace

from condorlint.checks.sources.ignore_comments import comments_over
from condorlint.model.host import Host
from condorlint.model.inventory import Waiver
from condorlint.model.report import Finding, Location, Report, Waived


def apply_ignore_comments(report: Report) -> Report:
    hosts = {host.name: host for host in report.snapshot.hosts} if report.snapshot else {}
    kept: list[Finding] = []
    waived = list(report.waived)
    for finding in report.findings:
        affected = set(finding.affected)
        waivers = {
            at.host: waiver
            for at in finding.locations
            if at.host in affected
            and at.host in hosts
            and (waiver := _waiver(finding.rule, at, hosts[at.host]))
        }
        if not waivers:
            kept.append(finding)
            continue
        if rest := finding.only_on(affected - waivers.keys()):
            kept.append(rest)
        for waiver in dict.fromkeys(waivers.values()):
            if part := finding.only_on({host for host, own in waivers.items() if own == waiver}):
                waived.append(Waived(part, waiver))
    return replace(report, findings=tuple(kept), waived=tuple(waived))


def _waiver(rule: str, at: Location, host: Host) -> Waiver | None:
    for comment in comments_over(host.source_text(at.file) or "", at.line or 0):
        if comment.names(rule):
            place = f"{at.file}:{comment.line}"
            return Waiver(rule, comment.reason or f"ignored by the comment at {place}", place=place)
    return None
