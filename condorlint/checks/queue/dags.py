"""Nodes that have lost their DAG."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.analysis import jobs
from condorlint.checks import Evidence, Observed, Problem, Result, Unknown, check
from condorlint.checks.citing import jobs_row, listed
from condorlint.model.ads import Ad
from condorlint.model.host import Host

_NOT_READ = "the job queue was not read"
_PARTLY_READ = "the job queue was read only in part"
_REMOVAL_TAKES = 300


@check("queue-orphaned-dag-nodes", role="SCHEDD", uses=Evidence.QUEUE)
def queue_orphaned_dag_nodes(host: Host) -> Iterator[Result]:
    for schedd in host.daemons_of("SCHEDD"):
        if schedd.jobs is None or schedd.jobs_truncated:
            yield Unknown(_NOT_READ if schedd.jobs is None else _PARTLY_READ, lacks=Evidence.QUEUE)
        elif orphans := _orphans(host, schedd.jobs):
            dags = [f"{dag:.0f}" for dag in sorted(orphans)]
            yield Problem(
                "Nodes of a DAG are still idle or running, although its DAGMan job is gone or removed. They use "
                "slots for work that nothing waits for.",
                blame=[jobs_row("nodes", (job for nodes in orphans.values() for job in nodes), host)],
                context=[Observed("DAGManJobId", listed(dags), "job queue")],
            )


def _orphans(host: Host, queue: Sequence[Ad]) -> dict[float, list[Ad]]:
    nodes: dict[float, list[Ad]] = {}
    for job in queue:
        if (dag := job.number("DAGManJobId")) and job.number("JobStatus") in (jobs.IDLE, jobs.RUNNING):
            nodes.setdefault(dag, []).append(job)
    clusters = {job.number("ClusterId"): job for job in queue} if nodes else {}

    def is_abandoned(dag: float) -> bool:
        manager = clusters.get(dag)
        # A FINAL node, which is one cluster, rightly runs after the removal.
        return manager is None or (
            manager.number("JobStatus") == jobs.REMOVED
            and jobs.time_in_state(manager, host) > _REMOVAL_TAKES
            and len({job.number("ClusterId") for job in nodes[dag]}) > 1
        )

    return {dag: members for dag, members in nodes.items() if is_abandoned(dag)}
