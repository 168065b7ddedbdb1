"""Runs the checks on a snapshot."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from condorlint.analysis.equal_hosts import templates_of
from condorlint.checks import Evidence, Result, Unknown
from condorlint.checks.declaration import Check, Scope
from condorlint.condor.classad import ExpressionLimitError
from condorlint.engine.drafts import Drafts
from condorlint.model.errors import InputError, UnknownEvidence
from condorlint.model.grouping import group_by
from condorlint.model.host import Basis, Host, Version
from condorlint.model.hostnames import in_natural_order
from condorlint.model.pool import Pool, Snapshot
from condorlint.model.report import Incomplete, NotEvaluated, Obstacle, Report, Severity
from condorlint.model.secrets import without_digests

_LOG = logging.getLogger(__name__)
_NO_LOGIN = Unknown("the host has no login, and its ads do not show this", lacks=Evidence.CONFIG)


def run_checks(
    snapshot: Snapshot,
    checks: Sequence[Check],
    target_version: Version | None = None,
    earlier: Snapshot | None = None,
) -> Report:
    """All that the checks find, before any finding is waived or put down to another."""
    chosen = snapshot.policy.severities
    run = _Run(Drafts({rule: Severity.named(name) for rule, name in chosen.items() if name != "off"}))
    for name, hosts in group_by(snapshot.hosts, lambda host: host.pool).items():
        omitted = frozenset(host for host, pool in snapshot.omitted.items() if pool == name)
        before = {host.name: host for host in earlier.hosts if host.pool == name} if earlier else None
        run.check_pool(Pool(name, tuple(hosts), (), omitted, snapshot.policy, target_version, before), checks)
    # Most rules leave out the same hosts.
    in_order = cache(in_natural_order)
    return Report(
        hosts=tuple(host.name for host in snapshot.hosts),
        findings=run.drafts.findings(),
        incomplete=tuple(
            Incomplete(host.name, without_digests(reason))
            for host in snapshot.hosts
            for reason in host.why_incomplete
        ),
        not_evaluated=tuple(
            NotEvaluated(rule, in_order(frozenset(hosts)), reason, obstacle)
            for (rule, reason, obstacle), hosts in sorted(run.not_evaluated.items())
        ),
        snapshot=snapshot,
    )


def _why_unfit(host: Host, needs: Evidence) -> Unknown | None:
    """Why a check with these needs cannot run on the host at all."""
    if host.failure:
        return Unknown("the host could not be read")
    if host.is_advertised:
        return None if needs == Evidence.ADVERTISED else _NO_LOGIN
    if Evidence.SOURCES not in needs and not host.has_whole_config:
        return Unknown("the host's configuration could not be read whole")
    if _cannot_have(host.basis, needs):
        return Unknown("a config tree has no daemons, hardware or file facts", lacks=needs)
    return None


def _cannot_have(basis: Basis, evidence: Evidence) -> bool:
    if basis is Basis.ADVERTISED:
        return bool(evidence & ~Evidence.ADVERTISED)
    return basis is not Basis.LIVE and bool(evidence & Evidence.LIVE)


def _concerned(check: Check, hosts: Iterable[Host]) -> list[Host]:
    """The hosts that have the check's role, or may have it."""
    return [host for host in hosts if check.role is None or host.runs(check.role) or not host.views]


class _Run:
    def __init__(self, drafts: Drafts) -> None:
        self.drafts = drafts
        self.not_evaluated: dict[tuple[str, str, Obstacle], set[str]] = {}

    def check_pool(self, whole: Pool, checks: Sequence[Check]) -> None:
        # Checks that see the same hosts get the same pool, and so share what is remembered of it.
        @cache
        def pool_without(unread: tuple[Host, ...]) -> Pool:
            left_out = set(unread)
            fit = tuple(host for host in whole.hosts if host not in left_out)
            return replace(whole, hosts=fit, unread=unread, skipped={})

        judged_by_ads = {check.rule for check in checks if check.needs == Evidence.ADVERTISED}
        for needs, alike in group_by(checks, lambda check: check.needs).items():
            unknown: dict[Unknown, list[Host]] = {}
            unfit = {host: why for host in whole.hosts if (why := _why_unfit(host, needs))}
            for host, why in unfit.items():
                unknown.setdefault(why, []).append(host)
            pool = pool_without(tuple(unfit))
            # Past a gap the check still runs on what there is, but its silence proves nothing.
            for host in pool.hosts:
                for gap in (each for each in host.gaps if each.hides & needs & Evidence.LIVE):
                    unknown.setdefault(Unknown(without_digests(gap.reason)), []).append(host)
            for check in alike:
                for why, hosts in unknown.items():
                    if why is not _NO_LOGIN or check.rule not in judged_by_ads:
                        self._note_unknown(check, why, _concerned(check, hosts))
                if check.scope is Scope.POOL:
                    self._run_on_pool(check, pool)
                elif check.scope is Scope.CONFIG:
                    for groups in templates_of(pool):
                        if check.role is None or groups[0][0].runs(check.role):
                            self._run_on_equal_hosts(check, pool, groups)
                else:
                    for host in pool.running(check.role) if check.role else pool.hosts:
                        self._run(check, pool, host, (host,))

    def _run_on_pool(self, check: Check, pool: Pool) -> None:
        if pool.running(check.role) if check.role else pool.hosts:
            self._run(check, pool, pool, ())
        while pool.skipped:
            host, reason = pool.skipped.popitem()
            self._note_unknown(check, Unknown(reason), (host,))

    def _run_on_equal_hosts(self, check: Check, pool: Pool, groups: Sequence[Sequence[Host]]) -> None:
        # Silence holds for all. What is said may hold a host's name, so each group then gets its own run.
        if self._run(check, pool, groups[0][0], groups[0]):
            for hosts in groups[1:]:
                self._run(check, pool, hosts[0], hosts)

    def _run(self, check: Check, pool: Pool, subject: Host | Pool, hosts: Sequence[Host]) -> bool:
        """Whether the check had anything to say."""
        result: Result | None = None
        try:
            for result in check.function(subject):
                if isinstance(result, Unknown):
                    self._note_unknown(check, result, hosts or result.hosts or pool.hosts)
                else:
                    self.drafts.add(check.rule, pool.name, result, hosts)
            return result is not None
        except UnknownEvidence as missing:
            self._note_unknown(check, Unknown(str(missing)), hosts or pool.hosts)
        except ExpressionLimitError:
            self._note_unknown(
                check, Unknown("an expression is past condorlint's limits"), hosts or pool.hosts
            )
        except InputError:
            raise
        except Exception as error:
            self._note_crash(check, error, hosts or pool.hosts)
        return True

    def _note_unknown(self, check: Check, unknown: Unknown, hosts: Iterable[Host]) -> None:
        for basis, alike in groupby(hosts, lambda host: host.basis):
            obstacle = Obstacle.DOES_NOT_APPLY if _cannot_have(basis, unknown.lacks) else Obstacle.UNSEEN
            names = self.not_evaluated.setdefault((check.rule, unknown.reason, obstacle), set())
            names.update(host.name for host in alike)

    def _note_crash(self, check: Check, error: Exception, hosts: Iterable[Host]) -> None:
        key = check.rule, f"a bug in condorlint stopped the check ({type(error).__name__})", Obstacle.CRASH
        if key not in self.not_evaluated:
            _LOG.error(
                "condorlint: a bug stopped %s; please report it with these lines", check.rule, exc_info=error
            )
        self.not_evaluated.setdefault(key, set()).update(host.name for host in hosts)
