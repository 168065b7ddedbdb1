"""The jobs that are rehearsed: ordinary, declared and real ones."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from condorlint.analysis.jobs import COMPLETED, RUNNING, job_id
from condorlint.analysis.rehearsal.ads import DaemonConfig, TracedAd, Written, daemons_in
from condorlint.condor import classad
from condorlint.condor.job_ad import JobAd, Submission
from condorlint.condor.submit import (
    AccessPoint,
    JobRequest,
    as_new,
    as_submitted,
    parse_request,
    request_behind,
    submit,
)
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon
from condorlint.model.grouping import group_by
from condorlint.model.host import Host
from condorlint.model.hostnames import HostIndex
from condorlint.model.inventory import DeclaredJob
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered

MOST_SHAPES = 2000
_WAITING_OR_RUNNING = (1, 2, 5, 6, 7)
# The negotiator adds these to a job for the length of a match.
_FROM_THE_NEGOTIATOR = ("submitter", "submittor", "negotiatormatchexpr")


class JobKind(str, Enum):
    ORDINARY = "ordinary"
    DECLARED = "declared"
    QUEUED = "queued"
    # It has completed, or was removed.
    PAST = "past"


@dataclass(frozen=True, eq=False)
class Job:
    """One job, or all real jobs of one shape."""

    kind: JobKind
    # The declared name, or the id of the first real job.
    name: str
    schedd: DaemonConfig
    # What is submitted. None for a real job, which is taken as it stands in the queue.
    request: JobRequest | None = None
    # The real jobs, and the lower-case attributes that were fetched of them.
    ads: Sequence[Ad] = ()
    fetched: frozenset[str] | None = None
    # The names of the hosts that count, or None for all.
    runs_on: frozenset[str] | None = None

    @cached_property
    def count(self) -> int:
        return sum(int(ad.number("JobCount") or 1) for ad in self.ads)

    @cached_property
    def submission(self) -> Submission:
        if self.request is None:
            return Submission(as_new(self.ads[0].attributes))
        return submit(self.request, self._access_point)

    @cached_property
    def ad(self) -> TracedAd:
        ad = TracedAd("job", self.schedd, self._hides)
        for key, attribute in self.submission.ad.attributes.items():
            ad.write(key, Written(self.schedd, attribute.name, attribute.written, attribute.is_known))
            ad[key] = attribute.expression
        return ad

    @cached_property
    def again(self) -> Job | None:
        """A real job as its user would submit it once more, if that can be told."""
        request = request_behind(self.ads[0].attributes, self._access_point)
        return None if request is None else replace(self, request=request)

    @property
    def _access_point(self) -> AccessPoint:
        return AccessPoint.of(self.schedd.host, self.schedd.daemon)

    def _hides(self, name: str) -> bool:
        is_unfetched = self.fetched is not None and name not in self.fetched
        return (is_unfetched and bool(as_submitted({name: ""}))) or name.startswith(_FROM_THE_NEGOTIATOR)


@remembered
def ordinary_jobs(pool: Pool) -> list[Job]:
    """A small job that asks for nothing, from each group of equal submit hosts."""
    return [Job(JobKind.ORDINARY, "ordinary", schedd, JobRequest()) for schedd in daemons_in(pool, "SCHEDD")]


def from_known_users(pool: Pool, ordinary: Job) -> list[Job]:
    """The ordinary job with each Owner and Iwd that has run a job from its hosts, and last from a new user."""
    hosts = set(ordinary.schedd.hosts)
    users = dict.fromkeys(
        (ad.text("Owner"), ad.expression("Iwd") or classad.UNKNOWN)
        for job in real_jobs(pool)
        if job.schedd.host in hosts
        for ad in job.ads
        if ad.number("JobStatus") in (RUNNING, COMPLETED)
    )
    # A policy that shuts out just the few who were seen is meant for them.
    newcomer = [("newuser", folder) for _, folder in list(users)[:1]]
    return [
        replace(ordinary, request=JobRequest(attributes=JobAd.of({"Iwd": folder}), owner=owner))
        for owner, folder in (*users, *newcomer)
    ]


@remembered
def declared_jobs(pool: Pool, declared: DeclaredJob) -> list[Job]:
    """The job from each group of equal submit hosts, or none if it is meant for the hosts of another pool."""
    index = HostIndex({host.name: host.groups for host in (*pool.hosts, *pool.unread)})
    names = None if declared.runs_on == "all" else frozenset(index.select(declared.runs_on))
    if names is not None and not names:
        return []
    request = parse_request(declared.submit, declared.owner)
    schedds = daemons_in(pool, "SCHEDD")
    return [Job(JobKind.DECLARED, declared.name, each, request, runs_on=names) for each in schedds]


@remembered
def real_jobs(pool: Pool) -> list[Job]:
    """A job for each of the MOST_SHAPES most common shapes in the queues and in recent history."""
    jobs = [job for host in pool.running("SCHEDD") for job in _shapes_of(host)]
    return sorted(jobs, key=lambda job: -job.count)[:MOST_SHAPES]


def real_job(host: Host, daemon: Daemon, ads: Sequence[Ad]) -> Job:
    """The job that stands for some of a schedd's `job_shapes` or `past_jobs`."""
    kind = JobKind.QUEUED if _is_queued(ads[0]) else JobKind.PAST
    schedd = DaemonConfig((host,), daemon.name)
    return Job(kind, job_id(ads[0]), schedd, ads=ads, fetched=daemon.shape_attributes)


@remembered
def _shapes_of(host: Host) -> list[Job]:
    jobs = []
    for daemon in host.daemons_of("SCHEDD"):
        shapes = group_by((*(daemon.job_shapes or ()), *daemon.past_jobs), _shape)
        jobs += [real_job(host, daemon, ads) for ads in shapes.values()]
    return jobs


def _shape(ad: Ad) -> Hashable:
    return _is_queued(ad), frozenset(as_submitted(ad.attributes).items())


def _is_queued(ad: Ad) -> bool:
    return ad.number("JobStatus") in _WAITING_OR_RUNNING
