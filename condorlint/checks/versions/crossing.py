"""Checks of what a release changes: an error on hosts that have it, a warning where the target brings it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from condorlint.analysis.equal_hosts import equal_hosts
from condorlint.checks import Problem, Result, Unknown, config_check, pool_check
from condorlint.checks.declaration import Check
from condorlint.model.errors import UnknownEvidence
from condorlint.model.host import Host, Version
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

# Gets the host, and whether it already has the release. Like a config check, it sees only configured values.
UpgradeCheck = Callable[[Host, bool], Iterable[Problem]]


def will_cross(pool: Pool, host: Host, release: Version) -> bool:
    return host.version is not None and host.version < release <= (pool.target_version or ())


def upgrade_check(
    rule: str, release: Version, *, role: str | None = None, lint: bool = False
) -> Callable[[UpgradeCheck], list[Check]]:
    def both(function: UpgradeCheck) -> list[Check]:
        @config_check(rule, role=role, lint=lint)
        def crossed(host: Host) -> Iterator[Problem]:
            if host.version is None or host.version >= release:
                for problem in function(host, True):
                    yield replace(problem, severity=problem.severity or Severity.ERROR)

        @pool_check(rule, role=role)
        def ahead(pool: Pool) -> Iterator[Result]:
            for alike in equal_hosts(pool) if pool.target_version else ():
                if not will_cross(pool, alike[0], release) or (role and not alike[0].runs(role)):
                    continue
                try:
                    for problem in function(alike[0], False):
                        yield replace(problem, hosts=alike, severity=problem.severity or Severity.WARNING)
                except UnknownEvidence as missing:
                    yield Unknown(str(missing), alike)

        return [ahead, crossed]

    return both
