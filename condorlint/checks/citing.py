"""How checks of any family name lists, hosts and jobs in what they report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from condorlint.analysis.jobs import job_id
from condorlint.checks import Evidence, Observed, Unknown
from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.hostnames import fold

_SHOWN = 5


def listed(names: Sequence[str], total: int | None = None) -> str:
    """The first few names, and how many more there are of them or of a larger `total`."""
    shown = names[:_SHOWN]
    more = (total or len(names)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def host_names(hosts: Iterable[Host]) -> str:
    return fold(host.name for host in hosts)


def jobs_row(title: str, jobs: Iterable[Ad], host: Host) -> Observed:
    ordered = sorted(jobs, key=lambda job: (job.number("ClusterId") or 0, job.number("ProcId") or 0))
    total = sum(int(job.number("JobCount") or 1) for job in ordered)
    return Observed(title, listed([job_id(job) for job in ordered], total), "job queue", [host])


def unseen_jobs(hosts: Iterable[Host]) -> Iterator[Unknown]:
    """A note for each running queue that was read only in part, or not at all."""
    for host in hosts:
        for schedd in host.answering("SCHEDD"):
            if schedd.jobs is None:
                yield Unknown("the job queue was not read", [host], lacks=Evidence.QUEUE)
            elif schedd.jobs_truncated or (schedd.has_large_queue and schedd.job_shapes is None):
                yield Unknown("the job queue was read only in part", [host])
        yield from sampled_jobs([host])


def sampled_jobs(hosts: Iterable[Host]) -> Iterator[Unknown]:
    """A note for each queue of which the second visit brought only some jobs."""
    for host in hosts:
        if any(schedd.shapes_are_a_sample for schedd in host.daemons_of("SCHEDD")):
            yield Unknown("the job queue is so large that only a sample of it was read", [host])
