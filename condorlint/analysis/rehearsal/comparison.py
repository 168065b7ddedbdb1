"""What a change of configuration does to the jobs of a pool."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from condorlint.analysis.rehearsal.ads import DaemonConfig
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.intent import is_by_design
from condorlint.analysis.rehearsal.jobs import Job, JobKind, declared_jobs, ordinary_jobs, real_jobs
from condorlint.analysis.rehearsal.rehearsing import Rehearsal, rehearse
from condorlint.analysis.rehearsal.verdicts import Verdict
from condorlint.model.hostnames import in_natural_order
from condorlint.model.job_effects import Capacity, LostCapacity
from condorlint.model.pool import Pool, Snapshot, pools_of


class Stopped(NamedTuple):
    """A job after the change, and what stops it on the hosts where it could run before."""

    rehearsal: Rehearsal
    verdict: Verdict
    hosts: frozenset[str]


class Comparison:
    """A pool before and after a change, in which hosts that do not change are the same objects."""

    def __init__(self, before: Pool, after: Pool) -> None:
        self.before = before
        self.after = after
        self._hosts = {host.name: host for host in after.hosts}

    def stopped(self) -> Iterator[Stopped]:
        """The jobs that can run somewhere today, and nowhere after the change."""
        for old, new in self._ordinary:
            stopped = self._stopped(old, new)
            if stopped and not is_by_design(self.after, stopped.rehearsal):
                yield stopped
        for declared in self.after.policy.jobs:
            present = declared_jobs(self.before, declared)
            possible = [job for job in present if rehearse(self.before, job).may_run]
            jobs = declared_jobs(self.after, declared)
            if possible and jobs and not any(rehearse(self.after, job).may_run for job in jobs):
                yield from filter(None, [self._stopped(possible[0], jobs[0])])
        for job in real_jobs(self.before):
            found = (self._stopped(old, new) for old, new in self._versions(job))
            if stopped := next(filter(None, found), None):
                yield stopped

    def lost_capacity(self) -> LostCapacity | None:
        """What an ordinary job loses, or else the most common real one."""
        real = (pair for job in real_jobs(self.before) for pair in self._versions(job))
        for pairs in (self._ordinary, real):
            for old, new in pairs:
                today, then = rehearse(self.before, old), rehearse(self.after, new)
                if today.may_run and then.may_run and today.trials:
                    return self._loss(_offers(today), _offers(then))
        return None

    def moved(self, job: Job) -> Job | None:
        """A real job on its submit host as that will be."""
        host = self._hosts.get(job.schedd.host.name)
        if host is None or job.schedd.daemon not in host.daemons:
            return None
        return (
            job if host is job.schedd.host else replace(job, schedd=DaemonConfig((host,), job.schedd.daemon))
        )

    @cached_property
    def _ordinary(self) -> list[tuple[Job, Job]]:
        """Each ordinary job before the change, with those from its submit hosts after it."""
        old, new = _ordinary_by_schedd(self.before), _ordinary_by_schedd(self.after)
        return list(dict.fromkeys((job, new[key]) for key, job in old.items() if key in new))

    def _versions(self, job: Job) -> Iterator[tuple[Job, Job]]:
        """A real job before and after: as it stands in the queue, and as its user would submit it again."""
        moved = self.moved(job)
        if moved is None:
            return
        if moved is not job and job.again:
            yield job.again, replace(moved, request=job.again.request)
        if moved is job or job.kind is JobKind.QUEUED:
            yield job, moved

    def _stopped(self, old: Job, new: Job) -> Stopped | None:
        then = rehearse(self.after, new)
        if then.may_run or not (today := rehearse(self.before, old)).may_run:
            return None
        usable = {host.name for trial in today.trials if not trial.verdict.stops for host in trial.slot.hosts}
        return Stopped(then, then.obstacle(usable), frozenset(usable))

    def _loss(self, today: dict[str, Capacity], then: dict[str, Capacity]) -> LostCapacity | None:
        read = today.keys() - {host.name for host in self.after.unread}
        losing = [name for name in read if then.get(name, Capacity()).is_less_than(today[name])]
        if not losing:
            return None
        before, after = (sum(each.values(), Capacity()) for each in (today, then))
        return LostCapacity(self.after.name, in_natural_order(losing), before, after)


def comparisons(before: Snapshot, after: Snapshot) -> dict[str, Comparison]:
    pools = zip(pools_of(before), pools_of(after), strict=True)
    return {old.name: Comparison(old, new) for old, new in pools}


def _ordinary_by_schedd(pool: Pool) -> dict[tuple[str, str], Job]:
    return {(host.name, job.schedd.daemon): job for job in ordinary_jobs(pool) for host in job.schedd.hosts}


def _offers(rehearsal: Rehearsal) -> dict[str, Capacity]:
    """By host, the size of the slots that the job can use."""
    offers: dict[str, Capacity] = {}
    for trial in rehearsal.trials:
        if not trial.verdict.stops and not trial.slot.type.backfill:
            count, match = trial.slot.count, Match(trial.slot.ad)
            cores, memory = (
                None if (each := match.number(name)) is None or count is None else int(each * count)
                for name in ("Cpus", "Memory")
            )
            for host in trial.slot.hosts:
                offer = offers.get(host.name, Capacity(hosts=1))
                offers[host.name] = offer + Capacity(0, cores, memory)
    return offers
