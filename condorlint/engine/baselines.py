"""Hiding the findings that a baseline knows, and making a baseline of a report."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from condorlint.engine.waivers import set_aside
from condorlint.model.baseline import Baseline, KnownFinding
from condorlint.model.inventory import Waiver
from condorlint.model.report import Finding, Report

_IN_BASELINE = Waiver("*", "It is in the baseline.")


def apply_baseline(report: Report, baseline: Baseline) -> Report:
    """A known finding shows again on a new host, or when it has grown more severe."""
    by_identity: dict[str, list[KnownFinding]] = {}
    for known in baseline:
        by_identity.setdefault(known.identity, []).append(known)

    def known_hosts(finding: Finding) -> Collection[str] | None:
        entries = [
            known for known in by_identity.get(finding.identity, ()) if known.severity >= finding.severity
        ]
        return {host for known in entries for host in known.hosts} if entries else None

    return set_aside(report, _IN_BASELINE, known_hosts)


def baseline_of(report: Report, rules: Collection[str], earlier: Baseline = ()) -> Baseline:
    """`rules` are those that ran. What this run could not see stays as the earlier baseline has it."""
    found = (
        KnownFinding(finding.identity, finding.rule, finding.severity, finding.knobs, finding.affected)
        for finding in report.findings
    )
    entries = dict.fromkeys((*found, *_unseen(earlier, report, rules)))
    return tuple(sorted(entries, key=lambda known: (known.rule, known.knobs, known.identity, known.hosts)))


def _unseen(earlier: Baseline, report: Report, rules: Collection[str]) -> Iterator[KnownFinding]:
    unread = report.incomplete_hosts.union(report.snapshot.omitted if report.snapshot else ())
    for known in earlier:
        unknown = unread.union(*(entry.hosts for entry in report.not_evaluated if entry.rule == known.rule))
        if known.rule not in rules:
            yield known
        elif hosts := tuple(host for host in known.hosts if host in unknown):
            yield replace(known, hosts=hosts)
