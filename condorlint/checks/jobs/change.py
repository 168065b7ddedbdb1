"""What only a plan can see: jobs that run today, and would not after the change."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence

from condorlint.analysis.rehearsal import JobKind
from condorlint.analysis.rehearsal.comparison import Comparison, Stopped
from condorlint.checks import Evidence, Problem
from condorlint.checks.declaration import Check, Scope
from condorlint.checks.jobs.obstacles import EFFECTS, how_many, problems
from condorlint.model.pool import Pool

CHANGE_STOPS_JOBS = "change-stops-jobs"


def job_checks(comparisons: Mapping[str, Comparison], changed: Collection[str]) -> list[Check]:
    """The checks for a plan, given each pool's comparison and the names of the hosts that change."""

    def change_stops_jobs(pool: Pool) -> Iterator[Problem]:
        by_cause: dict[Hashable, list[Stopped]] = {}
        for stopped in comparisons[pool.name].stopped():
            by_cause.setdefault(stopped.verdict.culprit, []).append(stopped)
        hosts = [host for host in pool.hosts if host.name in changed]
        for alike in by_cause.values():
            rehearsal, verdict, usable = alike[0]
            message = f"{_who(alike)} can run today, and would {EFFECTS[verdict.outcome]}"
            jobs = [each.rehearsal.job for each in alike]
            yield from problems(
                rehearsal, verdict, message[0].upper() + message[1:], jobs, otherwise=hosts, on=usable
            )

    return [Check(CHANGE_STOPS_JOBS, Scope.POOL, change_stops_jobs, needs=Evidence.ADVERTISED)]


def _who(stopped: Sequence[Stopped]) -> str:
    jobs = {
        kind: [each.rehearsal.job for each in stopped if each.rehearsal.job.kind is kind] for kind in JobKind
    }
    parts = ["ordinary jobs"] if jobs[JobKind.ORDINARY] else []
    parts += dict.fromkeys(f"the declared job {job.name}" for job in jobs[JobKind.DECLARED])
    for kind, words in ((JobKind.QUEUED, "queued job"), (JobKind.PAST, "recent job")):
        if jobs[kind]:
            count = how_many(jobs[kind], words)
            parts.append(
                f"{'jobs like ' if kind is JobKind.PAST else ''}{count} (such as {jobs[kind][0].name})"
            )
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
