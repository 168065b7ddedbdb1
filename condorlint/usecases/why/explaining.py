"""Turn a job's rehearsal into plain data, with each clause at its file and line."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from condorlint.analysis.rehearsal import Cause, Job, Outcome, Source, Trial, Verdict, rehearse
from condorlint.engine.locating import locate, quoted
from condorlint.model.explanation import Attribute, Clause, ExplainedJob, OnSlots, StageResult
from condorlint.model.hostnames import in_natural_order, natural_key
from condorlint.model.pool import Pool
from condorlint.model.report import Location
from condorlint.model.secrets import without_digests

_STATUSES = ("idle", "running", "removed", "completed", "held", "transferring output", "suspended")
_RUNS_FIRST = (False, None, True)


def explained_jobs(jobs: Iterable[tuple[Pool, Job]]) -> tuple[ExplainedJob, ...]:
    """Return one answer for all submit hosts from which the job fares alike."""
    hosts: dict[ExplainedJob, list[str]] = {}
    for pool, job in jobs:
        hosts.setdefault(_explained(pool, job), []).extend(host.name for host in job.schedd.hosts)
    return tuple(replace(each, submit_hosts=in_natural_order(names)) for each, names in hosts.items())


def _explained(pool: Pool, job: Job) -> ExplainedJob:
    rehearsal = rehearse(pool, job)
    status = job.ads[0].number("JobStatus") if job.ads else None
    return ExplainedJob(
        name=job.name,
        kind=job.kind.value,
        pool=pool.name,
        submit_hosts=(),
        schedd=job.schedd.daemon,
        status=dict(enumerate(_STATUSES, 1)).get(int(status or 0)),
        verdict=_result(rehearsal.verdict),
        stages=tuple(map(_result, rehearsal.steps)),
        on_slots=_on_slots(rehearsal.trials),
    )


def _on_slots(trials: Sequence[Trial]) -> tuple[OnSlots, ...]:
    alike: dict[Hashable, list[OnSlots]] = {}
    for trial in trials:
        hosts = tuple(host.name for host in trial.slot.hosts)
        each = OnSlots(hosts, trial.slot.title, _result(trial.verdict), tuple(map(_result, trial.steps)))
        alike.setdefault((each.slots, *map(_on_any_host, each.stages)), []).append(each)
    kinds = [
        replace(parts[0], hosts=in_natural_order({host for each in parts for host in each.hosts}))
        for parts in alike.values()
    ]
    kinds.sort(key=lambda each: (_RUNS_FIRST.index(each.verdict.stops), natural_key(each.hosts[0])))
    return tuple(kinds)


def _on_any_host(result: StageResult) -> StageResult:
    if result.clause is None:
        return result
    locations = tuple(replace(at, host="") for at in result.clause.locations)
    return replace(result, clause=replace(result.clause, locations=locations))


def _result(verdict: Verdict) -> StageResult:
    return StageResult(
        stage=str(verdict.stage),
        outcome=verdict.outcome.value,
        stops=None if verdict.outcome is Outcome.UNKNOWN else verdict.stops,
        reason=without_digests(verdict.reason),
        after=verdict.after,
        clause=_clause(verdict.cause) if verdict.cause else None,
    )


def _clause(cause: Cause) -> Clause:
    attributes = tuple(Attribute(each.ad, each.name, without_digests(each.value)) for each in cause.inputs)
    locations = tuple(dict.fromkeys(_locations(cause.sources)))
    return Clause(cause.name, without_digests(cause.clause), cause.value, attributes, locations)


def _locations(sources: Sequence[Source]) -> Iterator[Location]:
    for source in sources:
        host, written = source.hosts[0], source.written_at()
        # What a template supplies is placed at its `use` line.
        if place := written.place or locate(host, written.setting):
            yield quoted(host, place)
