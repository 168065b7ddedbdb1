"""Find the job that `--job` and `--schedd` mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from condorlint.analysis.jobs import job_id, jobs_of
from condorlint.analysis.rehearsal import Job, declared_jobs, ordinary_jobs, real_job
from condorlint.condor.schedd_queries import JobId
from condorlint.model.errors import InputError
from condorlint.model.host import Host
from condorlint.model.hostnames import fold
from condorlint.model.inventory import Target
from condorlint.model.pool import Pool
from condorlint.model.secrets import without_digests
from condorlint.model.spelling import did_you_mean
from condorlint.usecases.collect import no_match, within_limit

ORDINARY = "ordinary"
_MOST_NAMED = 5


def chosen_jobs(pools: Sequence[Pool], name: str, schedd: str | None) -> list[tuple[Pool, Job]]:
    """Return the job from each schedd that has it, or raise InputError."""
    hosts = _submit_hosts(pools, schedd)
    if wanted := JobId.parse(name):
        by_name = {pool.name: pool for pool in pools}
        jobs = [(by_name[host.pool], job) for host in hosts for job in _real_jobs(host, wanted)]
        if not jobs:
            raise InputError("\n".join((*_not_found(wanted, hosts), *_unread(pools))))
        return jobs
    names = {host.name for host in hosts}
    jobs = [
        (pool, replace(job, schedd=job.schedd._replace(hosts=own)))
        for pool in pools
        for job in _named_jobs(pool, name)
        if (own := tuple(host for host in job.schedd.hosts if host.name in names))
    ]
    if not jobs:
        raise InputError(f"no pool that was read has both a submit host and a host on which {name} is to run")
    return jobs


def _submit_hosts(pools: Sequence[Pool], pattern: str | None) -> list[Host]:
    every = [host for pool in pools for host in pool.running("SCHEDD")]
    if hosts := within_limit(every, pattern):
        return hosts
    problem = "no host that was read runs a schedd"
    if every and pattern:
        targets = [Target(host.name, groups=host.groups) for host in every]
        problem = f"--schedd {no_match(pattern, targets)}\nThe submit hosts are {fold(host.name for host in every)}."
    raise InputError("\n".join((problem, *_unread(pools))))


def _named_jobs(pool: Pool, name: str) -> list[Job]:
    # A policy file comes after the inventory, so its job of the same name wins.
    declared = {each.name.lower(): each for each in pool.policy.jobs}
    if name.lower() in declared:
        return declared_jobs(pool, declared[name.lower()])
    if name.lower() == ORDINARY:
        return ordinary_jobs(pool)
    names = [*(each.name for each in declared.values()), ORDINARY]
    hint = did_you_mean(name, names) or f"; the names are: {', '.join(names)}"
    raise InputError(f"--job {name!r} is neither an id, such as 1187.0, nor a declared job{hint}")


def _real_jobs(host: Host, wanted: JobId) -> Iterator[Job]:
    """Yield the first job that each schedd has with this id, in its queue or else in its history."""
    for daemon in host.daemons_of("SCHEDD"):
        for ads in (daemon.job_shapes or (), daemon.past_jobs):
            if found := [ad for ad in ads if wanted.matches(ad)]:
                yield real_job(host, daemon, [min(found, key=lambda ad: ad.number("ProcId") or 0)])
                break


def _not_found(wanted: JobId, hosts: Sequence[Host]) -> Iterator[str]:
    queues = [(host.name, daemon.job_shapes) for host in hosts for daemon in host.daemons_of("SCHEDD")]
    ads = [ad for _, shapes in queues for ad in shapes or ()]
    if read := {name for name, shapes in queues if shapes is not None}:
        yield f"job {wanted} was not found in the queue or recent history of {fold(read)}"
    else:
        yield f"job {wanted} cannot be looked up"
    if ids := [job_id(ad) for host in hosts for ad in jobs_of(host)]:
        yield f"Queued jobs: {', '.join(ids[:_MOST_NAMED])}{' and more' * (len(ids) > _MOST_NAMED)}."
    is_sample = any(daemon.shapes_are_a_sample for host in hosts for daemon in host.daemons_of("SCHEDD"))
    if is_sample or any((ad.number("JobCount") or 1) > 1 for ad in ads):
        yield "A snapshot holds only some jobs of a large queue; with an inventory, any job can be asked for."
    if unread := {name for name, shapes in queues if shapes is None}:
        yield f"The jobs of {fold(unread)} were not read. That takes a schedd that answers, and no --no-queue."


def _unread(pools: Sequence[Pool]) -> Iterator[str]:
    hosts = [host for pool in pools for host in pool.unread]
    for host in hosts[:_MOST_NAMED]:
        yield without_digests(f"{host.name} could not be read: {'; '.join(host.why_incomplete)}")
    if len(hosts) > _MOST_NAMED:
        yield f"Nor could {len(hosts) - _MOST_NAMED:,} more."
