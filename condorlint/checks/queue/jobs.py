"""Queued jobs and the slots on offer, for the rules of any family that look at them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from condorlint.checks import Evidence, Observed, Unknown
from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.pool import Pool

IDLE, RUNNING, REMOVED = 1, 2, 3
# Scheduler, grid and local universe jobs never ask for a slot.
_WITHOUT_SLOT = (7, 9, 12)
_SHOWN = 5


def jobs_of(host: Host) -> Iterator[Ad]:
    for schedd in host.daemons_of("SCHEDD"):
        yield from schedd.jobs or ()


def slot_jobs(host: Host, *states: int) -> Iterator[Ad]:
    """The jobs that need an execute host, in these states or in any."""
    for job in jobs_of(host):
        if job.number("JobUniverse") not in _WITHOUT_SLOT and (
            not states or job.number("JobStatus") in states
        ):
            yield job


def unseen_jobs(hosts: Iterable[Host]) -> Iterator[Unknown]:
    """For a rule that also judges configuration: the running queues that it saw only in part, or not at all."""
    for host in hosts:
        for schedd in host.answering("SCHEDD"):
            if schedd.jobs is None:
                yield Unknown("the job queue was not read", [host], lacks=Evidence.QUEUE)
            elif schedd.jobs_truncated:
                yield Unknown("the job queue was read only in part", [host])


def job_id(job: Ad) -> str:
    return f"{job.expression('ClusterId')}.{job.expression('ProcId')}"


def listed(names: Sequence[str], total: int | None = None) -> str:
    """`total` counts also those that have no name here."""
    shown = names[:_SHOWN]
    more = (total or len(names)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def jobs_row(title: str, jobs: Iterable[Ad], host: Host) -> Observed:
    ordered = sorted(jobs, key=lambda job: (job.number("ClusterId") or 0, job.number("ProcId") or 0))
    total = sum(int(job.number("JobCount") or 1) for job in ordered)
    return Observed(title, listed([job_id(job) for job in ordered], total), "job queue", [host])


def slot_ads(host: Host) -> list[Ad]:
    return [ad for startd in host.daemons_of("STARTD") for ad in startd.ads or ()]


def other_slot_ads(pool: Pool) -> list[Ad]:
    """The collectors' word on startds that did not give their own ads, in the inventory or not."""
    asked = {host.full_hostname for host in pool.running("STARTD") if slot_ads(host)}
    return [
        ad
        for ads in pool.collectors.values()
        for ad in ads
        if ad.kind == "machine" and (ad.text("Machine") or "").lower() not in asked
    ]


def on_offer(pool: Pool, read: Callable[[Ad], str | None]) -> set[str | None]:
    """What every known slot has for one attribute. It is the whole pool's only if a collector answered."""
    own = (ad for host in pool.running("STARTD") for ad in slot_ads(host))
    return {*map(read, own), *map(read, other_slot_ads(pool))}


def flocks(host: Host) -> bool:
    """Its jobs may also run in pools of which we know nothing."""
    return bool(host.seen_by("SCHEDD")["FLOCK_TO"].raw.strip())
