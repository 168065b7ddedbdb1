"""Runs the checks on a snapshot."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from condorlint.analysis.equal_hosts import group_by_template, group_equal
from condorlint.checks import Evidence, Result, Unknown
from condorlint.checks.declaration import Check, Scope
from condorlint.engine.causes import without_echoes
from condorlint.engine.folding import Folder, in_report_order
from condorlint.model.errors import UnknownEvidence
from condorlint.model.host import Basis, Host, Version
from condorlint.model.hostnames import in_natural_order
from condorlint.model.pool import Pool, Snapshot
from condorlint.model.report import Incomplete, NotEvaluated, Report, Severity
from condorlint.model.secrets import without_digests


def run_checks(
    snapshot: Snapshot,
    checks: Sequence[Check],
    target_version: Version | None = None,
    earlier: Snapshot | None = None,
) -> Report:
    run = _Run()
    for name in dict.fromkeys(host.pool for host in snapshot.hosts):
        omitted = frozenset(host for host, pool in snapshot.omitted.items() if pool == name)
        hosts = tuple(host for host in snapshot.hosts if host.pool == name)
        before = {host.name: host for host in earlier.hosts if host.pool == name} if earlier else None
        run.pool(Pool(name, hosts, (), omitted, snapshot.policy, target_version, before), checks)
    chosen = snapshot.policy.severities
    severities = {rule: Severity.named(name) for rule, name in chosen.items() if name != "off"}
    return Report(
        hosts=tuple(host.name for host in snapshot.hosts),
        findings=in_report_order(without_echoes(run.folder.findings(severities))),
        incomplete=tuple(
            Incomplete(host.name, without_digests(reason))
            for host in snapshot.hosts
            for reason in host.why_incomplete
        ),
        not_evaluated=tuple(
            NotEvaluated(rule, in_natural_order(hosts), reason)
            for (rule, reason), hosts in sorted(run.unknown.items())
        ),
        snapshot=snapshot,
    )


def _lack(host: Host, need: Evidence) -> str | None:
    if host.failure:
        return "the host could not be read"
    if Evidence.SOURCES in need:
        return None
    if not host.has_whole_config:
        return "the host's configuration could not be read whole"
    if need & Evidence.LIVE and host.basis is not Basis.LIVE:
        return "a config tree has no daemons, hardware or file facts"
    return None


class _Run:
    def __init__(self) -> None:
        self.folder = Folder()
        self.unknown: dict[tuple[str, str], set[str]] = {}

    def pool(self, whole: Pool, checks: Sequence[Check]) -> None:
        kin = group_by_template(group_equal(host for host in whole.hosts if not host.failure))
        for need in dict.fromkeys(check.needs for check in checks):
            lacking = {host: reason for host in whole.hosts if (reason := _lack(host, need))}
            able = tuple(host for host in whole.hosts if host not in lacking)
            pool = replace(whole, hosts=able, unread=tuple(lacking), skipped={})
            for check in (each for each in checks if each.needs is need):
                for host, reason in lacking.items():
                    if check.role is None or host.runs(check.role) or not host.views:
                        self._note_unknown(check, reason, (host,))
                if check.scope is Scope.POOL:
                    self._run_on_pool(check, pool)
                elif check.scope is Scope.CONFIG:
                    for family in kin:
                        first = family[0][0]
                        if first not in lacking and (check.role is None or first.runs(check.role)):
                            self._run_on_kin(check, pool, family)
                else:
                    for host in pool.running(check.role) if check.role else able:
                        self._run(check, pool, host, (host,))

    def _run_on_pool(self, check: Check, pool: Pool) -> None:
        if pool.running(check.role) if check.role else pool.hosts:
            self._run(check, pool, pool, ())
        while pool.skipped:
            host, reason = pool.skipped.popitem()
            self._note_unknown(check, reason, (host,))

    def _run_on_kin(self, check: Check, pool: Pool, family: Sequence[Sequence[Host]]) -> None:
        """Kin are quiet together. What is said of one may hold its name, so the others then get their own run."""
        for twins in family:
            if not self._run(check, pool, twins[0], twins) and twins is family[0]:
                return

    def _run(self, check: Check, pool: Pool, subject: Host | Pool, hosts: Sequence[Host]) -> bool:
        """Whether the check had anything to say."""
        result: Result | None = None
        try:
            for result in check.function(subject):
                if isinstance(result, Unknown):
                    self._note_unknown(check, result.reason, hosts or result.hosts or pool.hosts)
                else:
                    self.folder.add(check.rule, pool.name, result, hosts)
        except UnknownEvidence as missing:
            self._note_unknown(check, str(missing), hosts or pool.hosts)
            return True
        return result is not None

    def _note_unknown(self, check: Check, reason: str, hosts: Iterable[Host]) -> None:
        self.unknown.setdefault((check.rule, reason), set()).update(host.name for host in hosts)
