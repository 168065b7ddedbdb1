"""The jobs in a submit host's queue."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.pool import Pool

IDLE, RUNNING, REMOVED, COMPLETED, HELD = 1, 2, 3, 4, 5
# Scheduler, grid and local universe jobs never ask for a slot.
_WITHOUT_SLOT = (7, 9, 12)


def jobs_of(host: Host) -> Iterator[Ad]:
    for schedd in host.daemons_of("SCHEDD"):
        yield from schedd.jobs or ()


def slot_jobs(host: Host, *states: int) -> Iterator[Ad]:
    """The jobs that need an execute host, in these states or in any."""
    for schedd in host.daemons_of("SCHEDD"):
        for job in (schedd.job_shapes if schedd.has_large_queue else schedd.jobs) or ():
            is_in_state = not states or job.number("JobStatus") in states
            if is_in_state and job.number("JobUniverse") not in _WITHOUT_SLOT:
                yield job


def job_id(job: Ad) -> str:
    return f"{job.expression('ClusterId')}.{job.expression('ProcId')}"


def time_in_state(job: Ad, submitter: Host) -> float:
    now = job.number("ServerTime") or (submitter.system.clock if submitter.system else 0)
    return now - (job.number("EnteredCurrentStatus") or now)


def flocks(host: Host) -> bool:
    """Whether the host's jobs may also run in other pools."""
    return bool(host.seen_by("SCHEDD")["FLOCK_TO"].raw.strip())


def local_submitters(pool: Pool) -> list[Host]:
    """The submit hosts whose jobs can run only in this pool."""
    return [host for host in pool.running("SCHEDD") if not flocks(host)]
