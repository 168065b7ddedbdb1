"""Whether a finding came or went with its cause, or only with what a run could see."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from condorlint.checks.declaration import Scope
from condorlint.checks.table import CHECKS, YIELDS_TO
from condorlint.engine.causes import without_echoes
from condorlint.engine.waivers import STALE
from condorlint.model.host import Host
from condorlint.model.notices import NO_HOST, OpenFinding
from condorlint.model.pool import Snapshot
from condorlint.model.report import HOST_VS_PEERS, Finding, Report, Severity
from condorlint.usecases.check import JudgeOptions, judge

# A finding's identity and one of its affected hosts.
Key = tuple[str, str]

# In a large pool some host is always down, and that must not keep every comparison of peers open.
_NEGLIGIBLE_SHARE = 0.1
_NO_ADS = "no ads"


def keys_of(finding: Finding) -> list[Key]:
    identity = finding.identity
    return [(identity, host) for host in finding.affected or (NO_HOST,)]


def severities(findings: Iterable[Finding]) -> dict[Key, Severity]:
    in_order = sorted(findings, key=lambda finding: finding.severity)
    return {key: finding.severity for finding in in_order for key in keys_of(finding)}


class Evidence:
    """`stand_ins` are the last good readings of the hosts that this run lacks."""

    def __init__(
        self, report: Report, snapshot: Snapshot, judging: JudgeOptions, stand_ins: Sequence[Host] = ()
    ) -> None:
        self._findings = report.findings
        self._judging = judging
        self._rules = judging.rules(snapshot.policy)
        self._comparing = {check.rule for check in CHECKS if check.scope is Scope.POOL}
        self._beyond_config = {check.rule for check in CHECKS if check.scope is not Scope.CONFIG}
        self._listed = {NO_HOST, *report.hosts, *snapshot.omitted}
        self._silent = {*snapshot.omitted, *(host.name for host in snapshot.hosts if host.failure)}
        self._gaps = {host.name: gaps for host in snapshot.hosts if (gaps := _gaps_of(host))}
        self._mute_collectors = [host for host in snapshot.hosts if _is_mute_collector(host)]
        self._unjudged: dict[str, set[str]] = {}
        for entry in report.not_evaluated:
            self._unjudged.setdefault(entry.rule, {NO_HOST}).update(entry.hosts)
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
        """Where the absence of a finding does not show that its cause is gone."""
        finding = earlier.finding
        if not missing or finding.rule not in self._rules:
            return missing
        if finding.rule == STALE and finding.severity is Severity.INFO and (self._silent or self._gaps):
            # A waiver is called unused only when every host was read.
            return missing
        unknown = self._silent | self._unjudged.get(finding.rule, set())
        if finding.rule in self._beyond_config:
            harmless = set(earlier.seen_despite_gaps)
            unknown |= {host for host, gaps in self._gaps.items() if not gaps <= harmless}
        if any(
            sum(host in unknown for host in side) >= _NEGLIGIBLE_SHARE * len(side)
            for side in self._sides(finding)
            if side
        ):
            return missing
        unknown |= self._giving_way(finding, self._findings)
        doubtful = {key for key in missing if key[1] in unknown}
        if doubtful != missing and (whole := self._if_all_answered(finding.rule)):
            doubtful |= {key for key in missing if whole.get(key, 0) >= finding.severity}
        return doubtful

    def made_by_silence(self, finding: Finding, fresh: set[Key], held: Sequence[Finding]) -> set[Key]:
        """Where it appears only because a majority has lost votes, or its cause is out of sight."""
        if not fresh:
            return fresh
        echoes = self._giving_way(finding, held)
        whole = self._if_all_answered(finding.rule) if finding.drift == HOST_VS_PEERS else None
        return {key for key in fresh if key[1] in echoes or (whole is not None and key not in whole)}

    def _if_all_answered(self, rule: str) -> dict[Key, Severity] | None:
        """What a rule that compares hosts finds if the unread ones are still as they were."""
        if self._completed is None or rule not in self._comparing:
            return None
        if rule not in self._with_stand_ins:
            report = judge(self._completed, replace(self._judging, select=(rule,), ignore=()))
            self._with_stand_ins[rule] = severities(report.findings)
        return self._with_stand_ins[rule]

    def _giving_way(self, finding: Finding, findings: Collection[Finding]) -> set[str]:
        """The hosts on which one of the other rules' findings is its cause."""
        if not findings or finding.rule not in YIELDS_TO:
            return set()
        others = (each for each in findings if each.rule != finding.rule)
        first = next(without_echoes((finding, *others)), None)
        return set(finding.affected).difference(
            first.affected if first and first.rule == finding.rule else ()
        )

    def _sides(self, finding: Finding) -> Iterator[Sequence[str]]:
        """The groups of hosts that were compared."""
        if finding.rule in self._comparing:
            yield finding.affected
            yield from (fact.hosts for fact in finding.facts)
            yield self._collectors_behind(finding)

    def _collectors_behind(self, finding: Finding) -> list[str]:
        """Any rule that sees the whole pool may rest on their ads, without naming them."""
        hosts = self._mute_collectors if finding.rule in self._comparing else ()
        return [host.name for host in hosts if host.pool == finding.pool]


def _is_mute_collector(host: Host) -> bool:
    collector = host.daemons.get("COLLECTOR")
    return collector is not None and collector.pool_ads is None


def _gaps_of(host: Host) -> set[str]:
    kinds = (*(gap.key for gap in host.gaps), *([_NO_ADS] if _is_mute_collector(host) else ()))
    return {f"{host.name} {kind}" for kind in kinds}


def _completed(snapshot: Snapshot, stand_ins: Sequence[Host]) -> Snapshot:
    hosts = {host.name: host for host in (*snapshot.hosts, *stand_ins)}
    omitted = {name: pool for name, pool in snapshot.omitted.items() if name not in hosts}
    return replace(snapshot, hosts=tuple(hosts.values()), omitted=omitted)
