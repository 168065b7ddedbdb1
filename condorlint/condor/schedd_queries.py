"""What the probes ask a schedd. They run the queries that they are given, and know nothing of its meaning."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from condorlint.condor.submit import as_submitted
from condorlint.model.ads import Ad


class JobId(NamedTuple):
    """One job, or with no `proc` any job of a cluster."""

    cluster: int
    proc: int | None

    @classmethod
    def parse(cls, text: str) -> JobId | None:
        found = re.fullmatch(r"([0-9]{1,10})(?:\.([0-9]{1,10}))?", text.strip())
        return cls(int(found[1]), int(found[2]) if found[2] else None) if found else None

    @property
    def constraint(self) -> str:
        return f"ClusterId == {self.cluster}" + ("" if self.proc is None else f" && ProcId == {self.proc}")

    def matches(self, job: Ad) -> bool:
        return job.number("ClusterId") == self.cluster and self.proc in (None, job.number("ProcId"))

    def __str__(self) -> str:
        return f"{self.cluster}" if self.proc is None else f"{self.cluster}.{self.proc}"


@dataclass(frozen=True)
class ScheddQuery:
    """A call that prints ads. No part of it may hold a tab or a line break."""

    name: str
    attributes: tuple[str, ...]
    constraint: str = "true"
    # An answer with more ads than this is cut short.
    most: int = 20_000
    # One ad for all jobs that agree in the attributes, with `JobCount` and the first and last of their `JobIds`.
    # The schedd tests the constraint on each job, and again on that ad.
    grouped: bool = False
    tool: str = "condor_q"
    options: tuple[str, ...] = ("-allusers",)

    @property
    def arguments(self) -> tuple[str, ...]:
        return (
            *self.options,
            *(("-group-by",) if self.grouped else ()),
            *("-limit", str(self.most + 1), "-constraint", self.constraint),
            *("-long", "-attributes", ",".join(self.attributes)),
        )


_OF_A_NODE = ("Owner", "JobStatus", "DAGManJobId")
# What rules read of the jobs that need a slot. The rehearsal's queries bring these for a large queue.
DEMANDS = (
    *("JobUniverse", "RunAsOwner", "Requirements", "EncryptExecuteDirectory"),
    *("ShouldTransferFiles", "FileSystemDomain"),
)
JOB_ATTRIBUTES = (
    *("ClusterId", "ProcId", *_OF_A_NODE, *DEMANDS, "EnteredCurrentStatus", "ServerTime"),
    *("NumShadowExceptions", "NumShadowStarts", "NumJobStarts", "LastRemoteHost", "Cmd"),
    *("NumJobCompletions", "NumHolds", "RemoteWallClockTime"),
)
# Where and how a job ended. The queries for the rehearsal bring these too, which spares the schedd more calls.
OUTCOME_ATTRIBUTES = frozenset(
    """
    clusterid procid owner cmd runasowner jobstatus enteredcurrentstatus lastremotehost jobcurrentstartdate
    exitcode holdreasoncode holdreasonsubcode
    """.split()
)

# From these counts on, a job's shadows fail again and again.
MANY_SHADOW_EXCEPTIONS = 3
FRUITLESS_SHADOWS = 5
# A run of at most so many seconds has ended at once.
AT_ONCE = 20

# A schedd's work grows with the attributes that it looks up in each job, so most jobs fail the first test.
# Each is true or false, never undefined, and false on a group's ad that lacks its attributes.
_MAY_MANAGE_A_DAG = (
    "JobUniverse =!= 5"
    " && (JobUniverse =?= 7 || JobUniverse =?= 12 && OtherJobRemoveRequirements =!= undefined)"
)
_FAILS = (
    f"(NumShadowExceptions >= {MANY_SHADOW_EXCEPTIONS} || NumShadowStarts >= {FRUITLESS_SHADOWS}) =?= true"
    f" && ((NumShadowExceptions >= {MANY_SHADOW_EXCEPTIONS}"
    f" || NumShadowStarts >= {FRUITLESS_SHADOWS} + 2 * NumJobStarts"
    f" || NumShadowStarts >= {FRUITLESS_SHADOWS} + NumJobCompletions"
    f" && RemoteWallClockTime <= {AT_ONCE} * NumShadowStarts) && JobStatus <= 2) =?= true"
)
_STANDS_OUT = f"({_MAY_MANAGE_A_DAG} || {_FAILS})"

SMALL_QUEUE = ScheddQuery("jobs", JOB_ATTRIBUTES, most=2000)
# The jobs that are searched for in all of a larger queue. None is in both answers.
LARGE_QUEUE = (
    ScheddQuery("dagman-or-failing-jobs", JOB_ATTRIBUTES, _STANDS_OUT),
    ScheddQuery("dag-nodes", _OF_A_NODE, f"DAGManJobId =!= undefined && !{_STANDS_OUT}", grouped=True),
)

# The queries for the rehearsal, which get the attributes that the pool's policies read.
SHAPES = ScheddQuery("job-shapes", ())
GROUPED_SHAPES = (
    replace(SHAPES, constraint="JobStatus =!= 1"),
    ScheddQuery("idle-jobs", (), "JobStatus =?= 1", grouped=True),
)
SAMPLED_ABOVE = 20_000
# A prime step meets every kind of job in a cluster that takes turns. A hold after a run may be a host's fault.
SAMPLE = ScheddQuery(
    "sampled-jobs", (), "ProcId % 199 == 0 || LastRemoteHost =!= undefined && JobStatus == 5", most=5000
)


def history_query(schedd: str, file: str = "") -> ScheddQuery:
    """The newest jobs of a schedd's history file, which the tool reads with no help from the schedd."""
    return ScheddQuery(
        f"history-{schedd.lower()}", (), most=500, tool="condor_history", options=("-file", file)
    )


def with_attributes(query: ScheddQuery, wanted: Iterable[str]) -> ScheddQuery:
    """A query for the rehearsal. Groups leave out what differs between jobs that were submitted alike."""
    if query.grouped:
        return replace(query, attributes=(*as_submitted(dict.fromkeys(sorted(wanted), "0")), "jobstatus"))
    return replace(query, attributes=tuple(sorted(OUTCOME_ATTRIBUTES.union(wanted))))


def as_parameter(queries: Iterable[ScheddQuery]) -> str:
    """One line a query, as the probes read them."""
    return "\n".join("\t".join((query.name, query.tool, *query.arguments)) for query in queries)
