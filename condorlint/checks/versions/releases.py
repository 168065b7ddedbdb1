"""What follows from the hosts' versions alone."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, Observed, Problem, config_check, pool_check
from condorlint.condor.versions import dotted
from condorlint.model.host import Host, Version
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

# HTCondor went from 10 to 23 when it began to number its series by year.
_SKIPPED_MAJORS = 12


def _series(version: Version) -> int:
    major, minor, _ = version
    if major < 9:
        # Until 8.8 each even minor number began a series.
        return 8 - (8 - major) * 5 - (4 - minor // 2)
    return major - _SKIPPED_MAJORS if major >= 23 else major


@pool_check("version-span", needs=Evidence.ADVERTISED)
def version_span(pool: Pool) -> Iterator[Problem]:
    by_version = {v: hosts for v, hosts in pool.group(pool.hosts, lambda host: host.version).items() if v}
    if not by_version:
        return
    newest = max(by_version)
    if old := _behind(by_version, newest):
        yield Problem(
            f"These hosts are more than one series behind the pool's {dotted(newest)}. HTCondor does not "
            "promise that such versions work together, so their jobs or ads may be refused.",
            blame=old,
            context=[Observed("version", dotted(newest), hosts=by_version[newest])],
        )
    elif pool.target_version and len(pool.hosts) > 1 and (old := _behind(by_version, pool.target_version)):
        yield Problem(
            f"These hosts are more than one series behind the target, {dotted(pool.target_version)}. "
            "While the upgrade is under way, nothing promises that they work with the upgraded hosts.",
            blame=old,
            subject="target",
        )


def _behind(by_version: dict[Version, list[Host]], newest: Version) -> list[Observed]:
    return [
        Observed("version", dotted(version), hosts=hosts)
        for version, hosts in sorted(by_version.items())
        if _series(newest) - _series(version) > 1
    ]


@config_check("dagman-final-node-bug", role="SCHEDD")
def dagman_final_node_bug(host: Host) -> Iterator[Problem]:
    if host.version is None or not (7, 7, 5) <= host.version < (23, 0, 3):
        return
    version = [Observed("version", dotted(host.version))]
    if host.version < (8, 3, 7):
        yield Problem(
            "In this version, removing a DAG that has a FINAL node and retries can submit its ordinary nodes "
            "again, and they outlive the DAG.",
            blame=version,
        )
    else:
        yield Problem(
            "In this version, a removed DAG that has a FINAL node can stay in the queue in state X.",
            blame=version,
            severity=Severity.INFO,
        )
