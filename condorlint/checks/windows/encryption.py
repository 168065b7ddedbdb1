"""Encrypted execute directories that fail jobs, or that are not encrypted at all."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis import jobs, run_as_owner
from condorlint.analysis.run_as_owner import ALLOW, allows_run_as_owner
from condorlint.analysis.slots import on_offer, slot_ads
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, check, pool_check
from condorlint.checks.citing import jobs_row, unseen_jobs
from condorlint.checks.windows.local_credd import windows_hosts
from condorlint.condor.values import as_flag
from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_ENCRYPT = "ENCRYPT_EXECUTE_DIRECTORY"
_DISABLE = "DISABLE_EXECUTE_DIRECTORY_ENCRYPTION"
_JOB_ASKS = "EncryptExecuteDirectory"
_SLOT_OFFERS = "HasEncryptExecuteDirectory"
_HOLDS = "some are held with errno 13 (permission denied) on their output or executable"
_WITH_LVM = (23, 10, 1)


def _cannot_start_encrypted(host: Host) -> bool:
    return host.version is not None and (host.version < (8, 8, 10) or (8, 9, 0) <= host.version < (8, 9, 8))


def _exposure(host: Host) -> Severity | None:
    if not as_flag(host.seen_by("STARTER")[_ENCRYPT]):
        return None
    if allows_run_as_owner(host) is False:
        return Severity.ERROR if _cannot_start_encrypted(host) else Severity.WARNING
    return None if run_as_owner.demands_run_as_owner(host.seen_by("STARTD")["START"].value) else Severity.INFO


@pool_check("encrypt-execute-without-runas-owner", role="STARTD")
def encrypt_execute_without_runas_owner(pool: Pool) -> Iterator[Problem]:
    submitters = pool.running("SCHEDD")
    for severity, hosts in pool.group(windows_hosts(pool, "STARTD"), _exposure).items():
        encrypt, allow = On(hosts, _ENCRYPT, "STARTER"), On(hosts, ALLOW, "STARTER")
        if severity is Severity.INFO:
            if set(pool.group(submitters, run_as_owner.forces_run_as_owner)) != {True}:
                yield Problem(
                    "Running as owner is allowed, but jobs must ask for it. Those that do not get an encrypted "
                    f"directory under a slot account, where {_HOLDS}.",
                    blame=[encrypt],
                    context=[allow],
                    severity=severity,
                    fix="Add run_as_owner = true to the jobs, and have START require TARGET.RunAsOwner =?= True.",
                )
        elif severity is not None:
            effect = f"{_HOLDS}. A job that asks for run_as_owner gets the slot account too"
            if severity is Severity.ERROR:
                effect = "in this version jobs fail to start that way"
            yield Problem(
                f"Every job gets an encrypted directory under a slot account, and {effect}.",
                blame=[encrypt, allow],
                severity=severity,
            )


def _may_run_on_windows(job: Ad, submitter: Host) -> bool:
    requirements = (job.expression("Requirements") or "").upper()
    return '"WINDOWS' in requirements or (submitter.is_windows and '"LINUX"' not in requirements)


@pool_check("encrypt-execute-without-runas-owner", role="SCHEDD", uses=Evidence.QUEUE)
def jobs_encrypt_without_runas_owner(pool: Pool) -> Iterator[Result]:
    executors = windows_hosts(pool, "STARTD")
    if not executors:
        return
    severity = Severity.ERROR if any(map(_cannot_start_encrypted, executors)) else None
    effect = "they fail to start on the oldest versions in this pool" if severity else _HOLDS
    yield from unseen_jobs(pool.running("SCHEDD"))
    for host in pool.running("SCHEDD"):
        if host.is_windows and run_as_owner.submit_attribute(host, _JOB_ASKS):
            if not run_as_owner.forces_run_as_owner(host):
                yield Problem(
                    "SUBMIT_ATTRS makes every job ask for an encrypted directory, but not to run as its owner. On "
                    f"Windows they get a slot account, and {effect}.",
                    blame=[On([host], _JOB_ASKS, "SUBMIT")],
                    context=[On([host], "SUBMIT_ATTRS", "SUBMIT")],
                    severity=severity,
                )
            continue
        exposed = [
            job
            for job in jobs.slot_jobs(host)
            if job.is_true(_JOB_ASKS) and not job.is_true("RunAsOwner") and _may_run_on_windows(job, host)
        ]
        if exposed:
            yield Problem(
                "Queued jobs ask for an encrypted directory, but not to run as their owner. On Windows they get a "
                f"slot account, and {effect}.",
                context=[jobs_row("jobs", exposed, host)],
                hosts=[host],
                severity=severity,
                fix="Add run_as_owner = true to these jobs, or take out encrypt_execute_directory.",
                subject="queued jobs",
            )


@check("encrypt-execute-ineffective", role="STARTD", uses=Evidence.ADS)
def encrypt_execute_ineffective(host: Host) -> Iterator[Result]:
    view = host.seen_by("STARTER" if host.is_windows else "STARTD")
    encrypt = view[_ENCRYPT]
    if not as_flag(encrypt) or host.version is None:
        return
    is_disabled = host.version >= _WITH_LVM and as_flag(view[_DISABLE])
    if host.is_windows:
        if is_disabled:
            yield Problem(
                f"Windows still encrypts every execute directory, yet {_DISABLE} makes the starter turn away the "
                "jobs that ask for encryption.",
                blame=[encrypt, view[_DISABLE]],
                severity=Severity.WARNING,
                fix="Keep only one of the two knobs.",
            )
        return
    ads, limits = slot_ads(host), view["STARTD_ENFORCE_DISK_LIMITS"]
    if host.os != "linux" or host.version < (8, 3, 3) or any(ad.is_true(_SLOT_OFFERS) for ad in ads):
        return
    effect = "Job files are stored unencrypted, with no error"
    if is_disabled:
        yield Problem(
            f"{effect}: {_DISABLE} overrides {_ENCRYPT}.",
            blame=[encrypt, view[_DISABLE]],
            fix="Keep only one of the two knobs.",
        )
    elif host.version >= _WITH_LVM and as_flag(limits) is False:
        yield Problem(
            f"{effect}: on Linux only the volumes of {limits.name} can be encrypted.", [encrypt, limits]
        )
    elif ads:
        fix = "Install the eCryptfs tools, and run HTCondor as root."
        yield Problem(
            "The startd does not offer encrypted directories, so job files are not protected here, and jobs that "
            "ask for encryption never match.",
            blame=[encrypt],
            context=[Observed(_SLOT_OFFERS, ads[0].expression(_SLOT_OFFERS), "slot ad")],
            fix=None if host.version >= _WITH_LVM else fix,
        )
    else:
        yield Unknown("the startd's slot ads were not read", lacks=Evidence.ADS)


@pool_check("encrypt-execute-ineffective", role="SCHEDD", uses=Evidence.COLLECTOR_ADS | Evidence.QUEUE)
def jobs_ask_for_encryption_in_vain(pool: Pool) -> Iterator[Result]:
    submitters = jobs.local_submitters(pool)
    yield from unseen_jobs(submitters)
    asking = {
        host: idle
        for host in submitters
        if (idle := [job for job in jobs.slot_jobs(host, jobs.IDLE) if job.is_true(_JOB_ASKS)])
    }
    if not asking or "true" in on_offer(pool, lambda ad: (ad.expression(_SLOT_OFFERS) or "").lower()):
        return
    if not pool.collectors:
        yield Unknown("no collector listed the pool's slots", list(asking), lacks=Evidence.COLLECTOR_ADS)
        return
    yield Problem(
        "Queued jobs ask for an encrypted execute directory, which no slot offers, so they stay idle.",
        context=[jobs_row("idle jobs", idle, host) for host, idle in asking.items()],
        hosts=list(asking),
        severity=Severity.WARNING,
        subject="queued jobs",
    )
