"""Trouble that shows in a job queue."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.analysis import jobs
from condorlint.checks import Evidence, Observed, Problem, Result, Unknown, check
from condorlint.checks.citing import jobs_row, listed
from condorlint.condor.schedd_queries import FRUITLESS_SHADOWS, MANY_SHADOW_EXCEPTIONS
from condorlint.condor.versions import dotted
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon
from condorlint.model.host import Host

_NOT_READ = "the job queue was not read"
_PARTLY_READ = "the job queue was read only in part"
_REMOVAL_TAKES = 300
_SEVERAL = 3
# One look cannot show a count rising. A job that has stayed this long in one state has stopped failing.
_SETTLED = {jobs.IDLE: 86_400, jobs.RUNNING: 3600}


def _time_in_state(job: Ad, host: Host) -> float:
    now = job.number("ServerTime") or (host.system.clock if host.system else 0)
    return now - (job.number("EnteredCurrentStatus") or now)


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
            and _time_in_state(manager, host) > _REMOVAL_TAKES
            and len({job.number("ClusterId") for job in nodes[dag]}) > 1
        )

    return {dag: members for dag, members in nodes.items() if is_abandoned(dag)}


def _keeps_failing(job: Ad, host: Host) -> bool:
    shadows = job.number("NumShadowStarts") or 0
    exceptions = job.number("NumShadowExceptions") or 0
    if exceptions < MANY_SHADOW_EXCEPTIONS and shadows < FRUITLESS_SHADOWS + 2 * (
        job.number("NumJobStarts") or 0
    ):
        return False
    settled = _SETTLED.get(int(job.number("JobStatus") or 0))
    return settled is not None and _time_in_state(job, host) < settled


@check("queue-shadow-exceptions", role="SCHEDD", uses=Evidence.QUEUE)
def queue_shadow_exceptions(host: Host) -> Iterator[Result]:
    for schedd in host.daemons_of("SCHEDD"):
        failing = [job for job in schedd.jobs or () if _keeps_failing(job, host)]
        if len(failing) >= _SEVERAL:
            yield _shadows_fail(host, schedd, failing)
        elif schedd.jobs is None or schedd.jobs_truncated:
            yield Unknown(_NOT_READ if schedd.jobs is None else _PARTLY_READ, lacks=Evidence.QUEUE)


def _shadows_fail(host: Host, schedd: Daemon, failing: Sequence[Ad]) -> Problem:
    machines = sorted({slot.rpartition("@")[2] for job in failing if (slot := job.text("LastRemoteHost"))})
    context = [Observed("last tried on", listed(machines), "job queue")] if machines else []
    fix = None
    if len(machines) > 1:
        hint = " They fail on more than one execute host, which points to this submit host."
    else:
        hint = " All were last tried on one execute host, so look there first." if machines else ""
    if schedd.version and host.version and schedd.version != host.version:
        context += [
            Observed("HTCondor", dotted(schedd.version), "running schedd"),
            Observed("HTCondor", dotted(host.version), "installed"),
        ]
        fix = "Run condor_restart: the schedd starts shadows of another version than its own."
    return Problem(
        f"The shadows of several jobs fail again and again, so these jobs get matched but make no progress.{hint}",
        blame=[jobs_row("jobs", failing, host)],
        context=context,
        fix=fix,
    )
