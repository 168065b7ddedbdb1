"""Hides the findings that a baseline knows, and makes a baseline of a report."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from condorlint.engine.waivers import waive
from condorlint.model.baseline import Baseline, KnownFinding
from condorlint.model.inventory import Waiver
from condorlint.model.report import NO_HOST, Finding, Report

_IN_BASELINE = Waiver("*", "It is in the baseline.")


def apply_baseline(report: Report, baseline: Baseline) -> Report:
    """The report with each finding waived where the baseline has it as at least as severe."""
    by_identity: dict[str, list[KnownFinding]] = {}
    for known in baseline:
        by_identity.setdefault(known.identity, []).append(known)

    def waivers_of(finding: Finding) -> dict[str, Waiver]:
        entries = (
            known for known in by_identity.get(finding.identity, ()) if known.severity >= finding.severity
        )
        return {host: _IN_BASELINE for known in entries for host in (NO_HOST, *known.hosts)}

    return waive(report, waivers_of) if baseline else report


def baseline_of(report: Report, rules: Collection[str], earlier: Baseline = ()) -> Baseline:
    """The report's findings, and what the earlier baseline has for unseen hosts or outside `rules`."""
    found = (
        KnownFinding(finding.identity, finding.rule, finding.severity, finding.knobs, finding.affected)
        for finding in report.findings
    )
    entries = dict.fromkeys((*found, *_unseen(earlier, report, rules)))
    return tuple(sorted(entries, key=lambda known: (known.rule, known.knobs, known.identity, known.hosts)))


def _unseen(earlier: Baseline, report: Report, rules: Collection[str]) -> Iterator[KnownFinding]:
    unread = report.incomplete_hosts.union(report.snapshot.omitted if report.snapshot else ())
    for known in earlier:
        unknown = report.hosts_not_evaluated(known.rule)
        if known.rule not in rules:
            yield known
        elif hosts := tuple(host for host in known.hosts if host in unread or host in unknown):
            yield replace(known, hosts=hosts)
