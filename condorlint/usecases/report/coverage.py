"""Whether a finding came or went with its cause, or only with what a run could see."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from condorlint.checks.table import compares_hosts, evidence_of
from condorlint.engine.causes import Causes
from condorlint.engine.waivers import STALE
from condorlint.model.evidence import Evidence
from condorlint.model.host import Host
from condorlint.model.notices import OpenFinding
from condorlint.model.pool import Snapshot
from condorlint.model.report import HOST_VS_PEERS, NO_HOST, Fault, Finding, Report, Severity
from condorlint.usecases.check import JudgeOptions, judge

# A fault on one host.
Key = tuple[Fault, str]

# In a large pool some host is always down, and that must not keep every comparison of peers open.
_NEGLIGIBLE_SHARE = 0.1
_NO_ADS = "no ads"


def keys_of(finding: Finding) -> list[Key]:
    fault = finding.fault
    return [(fault, host) for host in finding.affected_or_none]


def severities(findings: Iterable[Finding]) -> dict[Key, Severity]:
    in_order = sorted(findings, key=lambda finding: finding.severity)
    return {key: finding.severity for finding in in_order for key in keys_of(finding)}


class Coverage:
    """What one run could see, with the last good readings standing in for the hosts that it lacks."""

    def __init__(
        self, report: Report, snapshot: Snapshot, judging: JudgeOptions, stand_ins: Sequence[Host] = ()
    ) -> None:
        self._report = report
        self._causes = Causes(report.findings)
        self._judging = judging
        self._rules = judging.rules(snapshot.policy)
        self._listed = {NO_HOST, *report.hosts, *snapshot.omitted}
        self._silent = {*snapshot.omitted, *(host.name for host in snapshot.hosts if host.failure)}
        self._gaps = {host.name: gaps for host in snapshot.hosts if (gaps := _gaps_of(host))}
        self._mute_collectors = [host for host in snapshot.hosts if _is_mute_collector(host)]
        self._completed = _completed(snapshot, stand_ins) if stand_ins else None
        self._with_stand_ins: dict[str, dict[Key, Severity]] = {}

    def is_listed(self, host: str) -> bool:
        return host in self._listed

    def is_judged(self, rule: str) -> bool:
        return rule in self._rules

    def gaps_around(self, finding: Finding) -> tuple[str, ...]:
        hosts = (*finding.hosts, *self._collectors_behind(finding))
        return tuple(sorted({gap for host in hosts for gap in self._gaps.get(host, ())}))

    def in_doubt(self, earlier: OpenFinding, missing: set[Key]) -> set[Key]:
        """Return the missing keys whose absence does not show that the cause is gone."""
        finding = earlier.finding
        if not missing or finding.rule not in self._rules:
            return missing
        if finding.rule == STALE and finding.severity is Severity.INFO and (self._silent or self._gaps):
            # A waiver is called unused only when every host was read.
            return missing
        unknown = self._silent | self._behind_new_gaps(earlier)
        if unjudged := self._report.hosts_not_evaluated(finding.rule):
            unknown |= {NO_HOST, *unjudged}
        if any(
            sum(host in unknown for host in side) >= _NEGLIGIBLE_SHARE * len(side)
            for side in self._sides(finding)
            if side
        ):
            return missing
        unknown |= self._causes.explain(finding)
        doubtful = {key for key in missing if key[1] in unknown}
        if doubtful != missing and (whole := self._if_all_answered(finding.rule)):
            doubtful |= {key for key in missing if whole.get(key, 0) >= finding.severity}
        return doubtful

    def made_by_silence(self, finding: Finding, fresh: set[Key], unconfirmed: Causes) -> set[Key]:
        """Return the fresh keys that appear only because hosts, or the real cause, were not read."""
        if not fresh:
            return fresh
        explained = unconfirmed.explain(finding)
        whole = self._if_all_answered(finding.rule) if finding.drift == HOST_VS_PEERS else None
        return {key for key in fresh if key[1] in explained or (whole is not None and key not in whole)}

    def _behind_new_gaps(self, earlier: OpenFinding) -> set[str]:
        """Return the hosts that have lost evidence of the finding's rule since it was last seen."""
        read, harmless = evidence_of(earlier.finding.rule), set(earlier.seen_despite_gaps)
        return {
            host
            for host, gaps in self._gaps.items()
            if any(hidden & read and gap not in harmless for gap, hidden in gaps.items())
        }

    def _if_all_answered(self, rule: str) -> dict[Key, Severity] | None:
        """Return what a rule that compares hosts finds if the unread ones are still as they were."""
        if self._completed is None or not compares_hosts(rule):
            return None
        if rule not in self._with_stand_ins:
            report = judge(self._completed, replace(self._judging, select=(rule,), ignore=()))
            self._with_stand_ins[rule] = severities(report.findings)
        return self._with_stand_ins[rule]

    def _sides(self, finding: Finding) -> Iterator[Sequence[str]]:
        """Yield the groups of hosts that were compared."""
        if compares_hosts(finding.rule):
            yield finding.affected
            yield from (fact.hosts for fact in finding.facts)
            yield self._collectors_behind(finding)

    def _collectors_behind(self, finding: Finding) -> list[str]:
        """Return the collectors without ads, if the finding may rest on their ads without naming them."""
        hosts = self._mute_collectors if Evidence.COLLECTOR_ADS in evidence_of(finding.rule) else ()
        return [host.name for host in hosts if host.pool == finding.pool]


def _is_mute_collector(host: Host) -> bool:
    collector = host.daemons.get("COLLECTOR")
    return collector is not None and collector.pool_ads is None


def _gaps_of(host: Host) -> dict[str, Evidence]:
    """Return the evidence that each gap hides, by the gap's key in the state."""
    gaps = {gap.key: gap.hides for gap in host.gaps}
    if _is_mute_collector(host):
        gaps[_NO_ADS] = Evidence.COLLECTOR_ADS
    return {f"{host.name} {key}": hidden for key, hidden in gaps.items()}


def _completed(snapshot: Snapshot, stand_ins: Sequence[Host]) -> Snapshot:
    hosts = {host.name: host for host in (*snapshot.hosts, *stand_ins)}
    omitted = {name: pool for name, pool in snapshot.omitted.items() if name not in hosts}
    return replace(snapshot, hosts=tuple(hosts.values()), omitted=omitted)
