"""Changes on the way to the target version that the configuration alone cannot prove harmless."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from condorlint.checks import Marked, Observed, Problem, pool_check
from condorlint.checks.versions.crossing import upgrade_check, will_cross
from condorlint.checks.versions.expressions import expression_settings
from condorlint.condor.classad import ExpressionLimitError, canonical
from condorlint.condor.knobs import newer_than_facts, newest_version
from condorlint.condor.macro_chain import macro_chain
from condorlint.condor.versions import dotted
from condorlint.model.host import Host, Version
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_ELVIS_CHANGED_IN = (23, 10, 1)
_ELVIS = re.compile(r"\?:")


class _Notice(NamedTuple):
    subject: str
    release: Version
    role: str | None
    change: str
    advice: str
    # A site that sets one of these has made its own choice.
    settled_by: tuple[str, ...] = ()
    concerns: Callable[[Host], bool] = lambda host: True


def _is_unix(host: Host) -> bool:
    return not host.is_windows


def _has_map_file(host: Host) -> bool:
    names = (setting.name.upper() for _, setting in host.configured() if setting.raw)
    return any("CERTIFICATE_MAPFILE" in name or "CLASSAD_USER_MAP" in name for name in names)


def _uses_claimtobe(host: Host) -> bool:
    return any("CLAIMTOBE" in setting.raw.upper() for _, setting in host.configured())


_NOTICES = (
    _Notice(
        "singularity-home",
        (9, 0, 0),
        "STARTD",
        "Singularity jobs no longer see their home directory",
        "Set SINGULARITY_MOUNT_HOME = True if jobs need it.",
        ("SINGULARITY_MOUNT_HOME",),
        _is_unix,
    ),
    _Notice(
        "gpu-ids",
        (9, 0, 0),
        "STARTD",
        "GPUs are named by UUID, not by index",
        "Review scripts that read AssignedGPUs.",
    ),
    _Notice(
        "pcre2",
        (9, 10, 0),
        None,
        "a map file's pattern is refused if it has a hyphen amid a character class",
        "Move such hyphens to the end of the class, and test the map files.",
        concerns=_has_map_file,
    ),
    _Notice(
        "cuda-attributes",
        (10, 0, 0),
        "SCHEDD",
        "slots describe each GPU on its own, so jobs that ask for CUDA attributes stay idle",
        "Have those jobs use require_gpus.",
    ),
    _Notice(
        "dagman-environment",
        (10, 4, 0),
        "SCHEDD",
        "DAGMan and its scripts get only part of the submitter's environment",
        "List what they need in DAGMAN_MANAGER_JOB_APPEND_GETENV.",
        ("DAGMAN_MANAGER_JOB_APPEND_GETENV",),
    ),
    _Notice(
        "memory-limit",
        (10, 8, 0),
        "STARTD",
        "jobs that use more memory than they asked for are held",
        "Check the jobs' memory requests, or set CGROUP_MEMORY_LIMIT_POLICY.",
        ("CGROUP_MEMORY_LIMIT_POLICY",),
        _is_unix,
    ),
    _Notice(
        "user-records",
        (23, 0, 0),
        "SCHEDD",
        "the queue holds user records, which releases before 10.0.4 and 10.5.0 cannot read",
        "Back up the spool first, in case you have to go back.",
    ),
    _Notice(
        "claimtobe-default",
        (23, 0, 0),
        None,
        "CLAIMTOBE is no longer a default method for queries, so remote tools without a credential may fail",
        "Try condor_q and condor_status from another host.",
        ("SEC_DEFAULT_AUTHENTICATION_METHODS", "SEC_READ_AUTHENTICATION_METHODS"),
    ),
    _Notice(
        "queue-statements",
        (23, 7, 0),
        "SCHEDD",
        "more than one queue statement in a submit file is deprecated",
        "Rewrite those files with one `queue ... from` statement.",
    ),
    _Notice(
        "claimtobe-domain",
        (24, 7, 3),
        None,
        "CLAIMTOBE identities carry the client's domain",
        "Check that the allow lists match those names.",
        ("SEC_CLAIMTOBE_INCLUDE_DOMAIN",),
        _uses_claimtobe,
    ),
    _Notice(
        "python-bindings",
        (25, 0, 0),
        None,
        "the Python modules htcondor and classad are gone",
        "Move scripts to htcondor2 and classad2.",
    ),
)


@pool_check("upgrade-notice")
def upgrade_notice(pool: Pool) -> Iterator[Problem]:
    if pool.target_version and newer_than_facts(pool.target_version):
        newest = "{}.{}".format(*newest_version())
        yield Problem(
            f"This condorlint knows HTCondor up to {newest}, so it cannot say what changes from there to "
            f"{dotted(pool.target_version)}.",
            hosts=pool.hosts,
            fix=f"Read the release notes after {newest}, or upgrade condorlint.",
            subject="unknown target",
        )
    for notice in _NOTICES if pool.target_version else ():
        hosts = [
            host
            for host in (pool.running(notice.role) if notice.role else pool.hosts)
            if will_cross(pool, host, notice.release)
            and not any(
                host.seen_by(notice.role or "MASTER")[name].is_configured for name in notice.settled_by
            )
            and notice.concerns(host)
        ]
        if hosts:
            versions = pool.group(hosts, lambda host: dotted(host.version or (0, 0, 0)))
            yield Problem(
                f"From {dotted(notice.release)}, {notice.change}.",
                blame=[Observed("version", version, hosts=group) for version, group in versions.items()],
                knobs=notice.settled_by[:1],
                fix=notice.advice,
                subject=notice.subject,
            )


@upgrade_check("upgrade-notice", _ELVIS_CHANGED_IN)
def elvis_binds_tighter(host: Host, crossed: bool) -> Iterator[Problem]:
    for view, setting in () if crossed else expression_settings(host, _ELVIS):
        try:
            before, after = (canonical(setting.value, each) for each in (host.version, _ELVIS_CHANGED_IN))
        except ExpressionLimitError:
            continue
        if before is not None and before != after:
            yield Problem(
                f"From 23.10.1, `a ?: b + 1` means `(a ?: b) + 1` and not `a ?: (b + 1)`, which changes how "
                f"{setting.name} is read.",
                blame=[Marked(macro_chain(view, setting, "?:")[-1], "?:")],
                severity=Severity.INFO,
                fix="Put parentheses around each side of ?: to keep its meaning.",
                subject="elvis",
            )
