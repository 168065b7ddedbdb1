"""What only a plan can see: jobs that run today, and would not after the change."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from condorlint.analysis.rehearsal import Job, JobKind
from condorlint.analysis.rehearsal.comparison import Comparison
from condorlint.checks import Evidence, Problem
from condorlint.checks.declaration import Check, Scope
from condorlint.checks.jobs.obstacles import EFFECTS, how_many, problems
from condorlint.model.grouping import group_by
from condorlint.model.pool import Pool

CHANGE_STOPS_JOBS = "change-stops-jobs"


def job_checks(comparisons: Mapping[str, Comparison], changed: Collection[str]) -> list[Check]:
    """The checks for a plan, given each pool's comparison and the names of the hosts that change."""

    def change_stops_jobs(pool: Pool) -> Iterator[Problem]:
        by_cause = group_by(comparisons[pool.name].stopped(), lambda each: each.verdict.culprit)
        hosts = [host for host in pool.hosts if host.name in changed]
        for alike in by_cause.values():
            rehearsal, verdict, usable = alike[0]
            jobs = [each.rehearsal.job for each in alike]
            who = _who(jobs)
            message = f"{who[0].upper()}{who[1:]} can run today, and would {EFFECTS[verdict.outcome]}"
            yield from problems(rehearsal, verdict, message, jobs, otherwise=hosts, on=usable)

    return [Check(CHANGE_STOPS_JOBS, Scope.POOL, change_stops_jobs, needs=Evidence.ADVERTISED)]


def _who(stopped: Sequence[Job]) -> str:
    jobs = group_by(stopped, lambda job: job.kind)
    parts = ["ordinary jobs"] if JobKind.ORDINARY in jobs else []
    parts += dict.fromkeys(f"the declared job {job.name}" for job in jobs.get(JobKind.DECLARED, ()))
    if queued := jobs.get(JobKind.QUEUED):
        parts.append(f"{how_many(queued, 'queued job')} (such as {queued[0].name})")
    if past := jobs.get(JobKind.PAST):
        parts.append(f"jobs like {how_many(past, 'recent job')} (such as {past[0].name})")
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
