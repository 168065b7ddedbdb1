"""Ordinary, declared and queued jobs that the configuration lets run nowhere."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from condorlint.analysis.jobs import HELD, IDLE, REMOVED
from condorlint.analysis.rehearsal import (
    Job,
    JobKind,
    Outcome,
    Rehearsal,
    declared_jobs,
    ordinary_jobs,
    real_jobs,
    rehearse,
)
from condorlint.analysis.rehearsal.intent import (
    asks_the_impossible,
    is_by_design,
    is_kept_for_a_resource,
    most_real_jobs_run,
)
from condorlint.analysis.rehearsal.jobs import MOST_SHAPES
from condorlint.checks import Evidence, Result, Unknown, pool_check
from condorlint.checks.citing import sampled_jobs
from condorlint.checks.jobs.obstacles import EFFECTS, how_many, problems
from condorlint.model.grouping import group_by
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_USES = Evidence.SYSTEM | Evidence.ADS | Evidence.COLLECTOR_ADS | Evidence.QUEUE


@pool_check("jobs-cannot-run", role="SCHEDD", needs=Evidence.ADVERTISED, uses=_USES)
def ordinary_jobs_cannot_run(pool: Pool) -> Iterator[Result]:
    for job in ordinary_jobs(pool):
        rehearsal = rehearse(pool, job)
        verdict = rehearsal.verdict
        if rehearsal.may_run:
            yield from _doubt(rehearsal)
        elif verdict.sources and not is_by_design(pool, rehearsal):
            stuck = _stranded(pool).get(verdict.culprit, [])
            message = f"An ordinary job will {EFFECTS[verdict.outcome]}"
            yield from problems(rehearsal, verdict, message, stuck, _severity(pool, rehearsal))


def _severity(pool: Pool, ordinary: Rehearsal) -> Severity | None:
    if is_kept_for_a_resource(ordinary) and not real_jobs(pool):
        return Severity.INFO
    if ordinary.verdict.cause and ordinary.verdict.cause.tests_for_an_attribute:
        # The site asks every job for something. Only its queue can tell whether users know.
        return Severity.INFO if ordinary.job.schedd.facts.job_shapes is None else Severity.WARNING
    return None


def _doubt(rehearsal: Rehearsal) -> Iterator[Unknown]:
    verdict = rehearsal.verdict
    if verdict.outcome is Outcome.UNKNOWN and (verdict.sources or verdict is rehearsal.elsewhere):
        yield Unknown(verdict.reason, rehearsal.job.schedd.hosts, lacks=Evidence.ADS)


@pool_check("declared-job-cannot-run", role="SCHEDD", needs=Evidence.ADVERTISED, uses=_USES)
def declared_job_cannot_run(pool: Pool) -> Iterator[Result]:
    for declared in pool.policy.jobs:
        rehearsals = [rehearse(pool, job) for job in declared_jobs(pool, declared)]
        if possible := [each for each in rehearsals if each.may_run]:
            if all(each.verdict.outcome is Outcome.UNKNOWN for each in possible):
                yield from _doubt(possible[0])
        elif rehearsals:
            verdict = rehearsals[0].verdict
            message = f"The declared job {declared.name} will {EFFECTS[verdict.outcome]}"
            yield from problems(rehearsals[0], verdict, message, subject=declared.name)


@pool_check("queued-jobs-stranded", role="SCHEDD", needs=Evidence.ADVERTISED, uses=_USES)
def queued_jobs_stranded(pool: Pool) -> Iterator[Result]:
    for host in pool.running("SCHEDD"):
        if any(daemon.job_shapes is None for daemon in host.daemons_of("SCHEDD")):
            yield Unknown("the job queue was not read", [host], lacks=Evidence.QUEUE)
    yield from sampled_jobs(pool.hosts)
    if len(real_jobs(pool)) == MOST_SHAPES:
        reason = f"only the {MOST_SHAPES:,} most common shapes of job were rehearsed"
        yield Unknown(reason, pool.running("SCHEDD"))
    for alike in _stranded(pool).values():
        if not (jobs := [job for job in alike if _is_the_sites_doing(rehearse(pool, job))]):
            continue
        rehearsal = rehearse(pool, jobs[0])
        verdict = rehearsal.verdict
        # Where most work gets through, a test that these jobs fail is a limit that does its job.
        is_limit = verdict.cause and verdict.cause.value in ("true", "false") and most_real_jobs_run(pool)
        message = f"{how_many(jobs, 'job')} will {EFFECTS[verdict.outcome]}"
        yield from problems(rehearsal, verdict, message, jobs, Severity.INFO if is_limit else None)


def _is_the_sites_doing(rehearsal: Rehearsal) -> bool:
    return bool(rehearsal.verdict.sources) and not asks_the_impossible(rehearsal)


def _stranded(pool: Pool) -> dict[Hashable, list[Job]]:
    """By cause, the real jobs that can run nowhere, and whose state bears that out."""

    def is_stranded(job: Job) -> bool:
        states = {ad.number("JobStatus") for ad in job.ads}
        if states.isdisjoint((IDLE, HELD, REMOVED)) or (rehearsal := rehearse(pool, job)).may_run:
            return False
        return job.kind is JobKind.QUEUED or rehearsal.verdict.outcome is Outcome.REMOVED

    return group_by(filter(is_stranded, real_jobs(pool)), lambda job: rehearse(pool, job).verdict.culprit)
