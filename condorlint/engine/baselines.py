"""Hides the findings that a baseline knows, and makes a baseline of a report."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from condorlint.condor.macro_chain import with_its_macros
from condorlint.engine.waivers import waive
from condorlint.model.baseline import Baseline, KnownFinding
from condorlint.model.host import Host
from condorlint.model.inventory import Waiver
from condorlint.model.report import NO_HOST, Finding, Report
from condorlint.model.secrets import without_digests

_IN_BASELINE = Waiver("*", "It is in the baseline.")


def apply_baseline(report: Report, baseline: Baseline) -> Report:
    """The report with each finding waived where the baseline has it with these values, and as severe."""
    hosts = _hosts_of(report)
    by_identity: dict[str, list[KnownFinding]] = {}
    for known in baseline:
        by_identity.setdefault(known.identity, []).append(known)

    def waivers_of(finding: Finding) -> dict[str, Waiver]:
        entries = (
            known for known in by_identity.get(finding.identity, ()) if known.severity >= finding.severity
        )
        return {
            name: _IN_BASELINE
            for known in entries
            for name in (NO_HOST, *known.hosts)
            if not known.values or name not in hosts or known.values == _values(hosts[name], finding.knobs)
        }

    return waive(report, waivers_of) if baseline else report


def baseline_of(report: Report, rules: Collection[str], earlier: Baseline = ()) -> Baseline:
    """The report's findings, and what the earlier baseline has for unseen hosts or outside `rules`."""
    hosts = _hosts_of(report)
    found = (known for finding in report.findings for known in _entries(finding, hosts))
    entries = dict.fromkeys((*found, *_unseen(earlier, report, rules)))
    return tuple(sorted(entries, key=lambda known: (known.rule, known.knobs, known.identity, known.hosts)))


def _hosts_of(report: Report) -> dict[str, Host]:
    return {host.name: host for host in report.snapshot.hosts if host.views} if report.snapshot else {}


def _entries(finding: Finding, hosts: Mapping[str, Host]) -> Iterator[KnownFinding]:
    """An entry for each set of values that the finding's hosts have."""
    by_values: dict[str, list[str]] = {}
    for name in finding.affected:
        by_values.setdefault(_values(hosts[name], finding.knobs) if name in hosts else "", []).append(name)
    for values, names in (by_values or {"": []}).items():
        yield KnownFinding(
            finding.identity, finding.rule, finding.severity, finding.knobs, tuple(names), values
        )


def _values(host: Host, knobs: Sequence[str]) -> str:
    """A digest of what the site wrote for the knobs and their macros, without white space and secrets."""
    # Expanded values, defaults and what a program prints can change without an edit.
    written = {
        f"{each.name.upper()}={''.join(without_digests(each.raw).split())}"
        for view in host.views.values()
        for knob in knobs
        for each in with_its_macros(view, view[knob])
        if each.is_configured and not each.origin.source.endswith("|")
    }
    text = "\n".join(sorted(written)).encode("utf-8", "backslashreplace")
    return hashlib.sha256(text).hexdigest()[:16] if knobs else ""


def _unseen(earlier: Baseline, report: Report, rules: Collection[str]) -> Iterator[KnownFinding]:
    unread = report.incomplete_hosts.union(report.snapshot.omitted if report.snapshot else ())
    for known in earlier:
        unknown = report.hosts_not_evaluated(known.rule)
        if known.rule not in rules:
            yield known
        elif hosts := tuple(host for host in known.hosts if host in unread or host in unknown):
            yield replace(known, hosts=hosts)
