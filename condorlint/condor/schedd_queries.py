"""What the probes ask a schedd. They run each query of SCHEDD_QUERIES, and know nothing of its meaning."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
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


_OF_ANY_GROUP = ("Owner", "JobStatus", "JobUniverse", "RunAsOwner", "DAGManJobId")
_DEMANDS = ("Requirements", "EncryptExecuteDirectory", "ShouldTransferFiles", "FileSystemDomain")
JOB_ATTRIBUTES = (
    *("ClusterId", "ProcId", *_OF_ANY_GROUP, *_DEMANDS, "EnteredCurrentStatus", "ServerTime"),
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

# Each is true or false, never undefined, and false on a group's ad that lacks its attributes.
_MAY_MANAGE_A_DAG = "(JobUniverse =?= 7 || JobUniverse =?= 12 && OtherJobRemoveRequirements =!= undefined)"
_FAILS = (
    f"((NumShadowExceptions >= {MANY_SHADOW_EXCEPTIONS}"
    f" || NumShadowStarts >= {FRUITLESS_SHADOWS} + 2 * NumJobStarts"
    f" || NumShadowStarts >= {FRUITLESS_SHADOWS} + NumJobCompletions"
    f" && RemoteWallClockTime <= {AT_ONCE} * NumShadowStarts) && JobStatus <= 2) =?= true"
)
_DEMANDS_MORE = (
    "(EncryptExecuteDirectory =?= true"
    ' || JobStatus =?= 1 && (ShouldTransferFiles =?= "NO" || RunAsOwner =?= true))'
)
_IS_GROUPED = f"!{_MAY_MANAGE_A_DAG} && !({_FAILS})"

SMALL_QUEUE = ScheddQuery("jobs", JOB_ATTRIBUTES, most=2000)
# Each job is in exactly one of these. Grouping by Requirements costs the schedd most, so few jobs get it.
LARGE_QUEUE = (
    ScheddQuery("dagman-jobs", JOB_ATTRIBUTES, _MAY_MANAGE_A_DAG),
    ScheddQuery("failing-jobs", JOB_ATTRIBUTES, f"!{_MAY_MANAGE_A_DAG} && {_FAILS}"),
    ScheddQuery("plain-jobs", _OF_ANY_GROUP, f"{_IS_GROUPED} && !{_DEMANDS_MORE}", grouped=True),
    ScheddQuery(
        "demanding-jobs", (*_OF_ANY_GROUP, *_DEMANDS), f"{_DEMANDS_MORE} && {_IS_GROUPED}", grouped=True
    ),
)
SCHEDD_QUERIES = (SMALL_QUEUE, *LARGE_QUEUE)

# The queries for the rehearsal, which get the attributes that the pool's policies read.
SHAPES = ScheddQuery("job-shapes", ())
WAITING_SHAPES = ScheddQuery("idle-jobs", (), "JobStatus =?= 1", grouped=True)


def history_query(schedd: str, file: str = "") -> ScheddQuery:
    """The newest jobs of a schedd's history file, which the tool reads with no help from the schedd."""
    return ScheddQuery(
        f"history-{schedd.lower()}", (), most=500, tool="condor_history", options=("-file", file)
    )


def shape_queries(
    attributes: Iterable[str], is_large: bool, histories: Mapping[str, str]
) -> list[ScheddQuery]:
    """`histories` has each schedd's history file."""
    wanted = sorted(attributes)
    every = tuple(sorted(OUTCOME_ATTRIBUTES.union(wanted)))
    queries = [replace(SHAPES, attributes=every, constraint="JobStatus =!= 1" if is_large else "true")]
    if is_large:
        lasting = (*as_submitted(dict.fromkeys(wanted, "0")), "jobstatus")
        queries.append(replace(WAITING_SHAPES, attributes=lasting))
    files = {name: file for name, file in histories.items() if file and file.isprintable()}
    return queries + [replace(history_query(name, file), attributes=every) for name, file in files.items()]


def queries_for_one(job: JobId, attributes: Iterable[str], histories: Mapping[str, str]) -> list[ScheddQuery]:
    return [replace(each, constraint=job.constraint) for each in shape_queries(attributes, False, histories)]


def as_parameter(queries: Iterable[ScheddQuery]) -> str:
    """One line a query, as the probes read them."""
    return "\n".join("\t".join((query.name, query.tool, *query.arguments)) for query in queries)
