"""FILESYSTEM_DOMAIN, which decides whether a job's files are transferred."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis import jobs
from condorlint.analysis.domains import Domain, domain, executor, submit_file_domain
from condorlint.analysis.slots import other_slot_ads
from condorlint.checks import Evidence, On, Problem, Result, Unknown, pool_check
from condorlint.checks.citing import jobs_row, unseen_jobs
from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_KNOB = "FILESYSTEM_DOMAIN"
_TRANSFER = "SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES"
_NEVER, _ALWAYS = ("NO", "FALSE", "NEVER"), ("YES", "TRUE", "ALWAYS")


def _execute_domain(host: Host) -> Domain:
    own = executor(host)
    return own.files if own else domain(host, "STARTER", _KNOB)


def _default_transfer(host: Host) -> str:
    return host.seen_by("SUBMIT")[_TRANSFER].value.upper()


def _needs_own_domain(job: Ad) -> bool:
    """Whether the job requires its own FileSystemDomain, a clause that condor_submit usually adds."""
    requirements = (job.expression("Requirements") or "").lower()
    return (job.text("ShouldTransferFiles") or "").upper() in _NEVER and "my.filesystemdomain" in requirements


@pool_check(
    "filesystem-domain-mismatch",
    role="SCHEDD",
    needs=Evidence.ADVERTISED,
    uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS | Evidence.QUEUE,
)
def no_slot_shares_the_file_system(pool: Pool) -> Iterator[Result]:
    submitters = jobs.local_submitters(pool)
    yield from unseen_jobs(submitters)
    offered: set[str] | None = None
    for host in submitters:
        by_default = _default_transfer(host) in _NEVER
        waiting = [job for job in jobs.slot_jobs(host, jobs.IDLE) if _needs_own_domain(job)]
        if not by_default and not waiting:
            continue
        if offered is None:
            offered = set(pool.group(pool.running("STARTD"), lambda each: _execute_domain(each).name))
            offered |= {(ad.text("FileSystemDomain") or "").lower() for ad in other_slot_ads(pool)}
        own = submit_file_domain(host).name
        stuck = [job for job in waiting if (job.text("FileSystemDomain") or own).lower() not in offered]
        if not stuck and (not by_default or own in offered):
            continue
        if not offered or not (pool.is_whole or pool.collectors):
            yield Unknown("the pool's execute hosts are not all known", [host])
        elif own in offered:
            yield Problem(
                f"Queued jobs disable file transfer and carry a former {_KNOB} that no execute host has, so they "
                "stay idle.",
                blame=[On([host], _KNOB, "SUBMIT")],
                context=[jobs_row("idle jobs", stuck, host)],
                fix="Submit the jobs again, or correct their FileSystemDomain with condor_qedit.",
                subject="queued jobs",
            )
        else:
            yield Problem(
                f"No execute host has this {_KNOB}, so jobs that do not transfer files stay idle.",
                blame=[On([host], _KNOB, "SUBMIT")],
                context=[
                    On(pool.running("STARTD"), _KNOB, "STARTER"),
                    jobs_row("idle jobs", stuck, host) if stuck else On([host], _TRANSFER, "SUBMIT"),
                ],
                subject="submit host",
            )


@pool_check("filesystem-domain-mismatch", role="STARTD", needs=Evidence.ADVERTISED, uses=Evidence.FILE_FACTS)
def execute_host_is_left_out(pool: Pool) -> Iterator[Problem]:
    def choice(host: Host) -> str | None:
        own = _execute_domain(host)
        return None if own.is_default else own.name

    submitted = set(pool.group(pool.running("SCHEDD"), lambda host: submit_file_domain(host).name))
    for peers in pool.group(pool.running("STARTD"), lambda host: (host.os, host.groups)).values():
        by_choice = pool.group(peers, choice)
        defaulting = by_choice.pop(None, [])
        if not defaulting or not by_choice:
            continue
        name, sharing = max(by_choice.items(), key=lambda item: len(item[1]))
        left_out = [host for host in defaulting if host.full_hostname != name]
        if left_out and len(sharing) + (name in submitted) > len(left_out):
            yield Problem(
                f"{_KNOB} is left at the host's own name, while its peers share {name}. Jobs without file "
                "transfer never match here, and other jobs get only the files that they list.",
                blame=[On(left_out, _KNOB, "STARTER")],
                context=[On(sharing, _KNOB, "STARTER")],
                subject="execute host",
            )


@pool_check(
    "shared-filesystem-output-race", role="SCHEDD", needs=Evidence.ADVERTISED, uses=Evidence.FILE_FACTS
)
def shared_filesystem_output_race(pool: Pool) -> Iterator[Result]:
    submitters = pool.group(
        pool.running("SCHEDD"),
        lambda host: None if _default_transfer(host) in _ALWAYS else submit_file_domain(host).name,
    )
    executors = pool.group(pool.running("STARTD"), lambda host: _execute_domain(host).name)
    if not executors and not pool.is_whole:
        yield Unknown("no execute host was read")
    for name, hosts in submitters.items():
        sharing = executors.get(name or "", [])
        exposed = [host for host in hosts if sharing and sharing != [host]]
        if exposed:
            yield Problem(
                "Jobs write their output straight to a shared file system. condor_run, or a script that reads the "
                "output as soon as the job ends, may find it empty while caches catch up.",
                blame=[On(exposed, _KNOB, "SUBMIT")],
                context=[On(exposed, _TRANSFER, "SUBMIT")],
            )
