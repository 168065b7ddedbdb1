"""Jobs that are held, fail at once, or start again and again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from condorlint.analysis.job_outcomes import (
    Ending,
    Outcome,
    changed_at,
    compared_with_other_hosts,
    keeps_restarting,
    last_machine,
    last_successes,
    point_to_the_host,
    standing_failures,
    wrapper_of,
)
from condorlint.analysis.jobs import IDLE
from condorlint.analysis.logs import configured_at, last_job_error
from condorlint.checks import Evidence, Observed, Problem, Result, Unknown, pool_check
from condorlint.checks.citing import host_names, jobs_row, listed, sampled_jobs
from condorlint.checks.problems import SYMPTOM_ROW, UNPROVEN
from condorlint.checks.queue.symptom_problems import quoted, symptom_problem
from condorlint.condor.symptoms import Symptom, symptoms
from condorlint.condor.versions import dotted
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_SEVERAL, _MANY = 3, 5
# What a shell answers when it cannot run or find a program.
_CANNOT_RUN = (126, 127)


def _unread_outcomes(pool: Pool) -> Iterator[Unknown]:
    for host in pool.running("SCHEDD"):
        if any(schedd.job_outcomes is None for schedd in host.daemons_of("SCHEDD")):
            yield Unknown("the job queue was not read", [host], lacks=Evidence.QUEUE)


def _count(text: str, host: Host) -> Observed:
    return Observed(SYMPTOM_ROW, text, "job queue and history", [host])


def _elsewhere(successes: Sequence[Outcome], host: Host) -> Observed:
    where = host_names({each.host for each in successes})
    return _count(f"{len(successes):,} of the same owner and executable succeeded on {where}", host)


def _starter_says(host: Host) -> list[Observed]:
    return [quoted(line, host) for line in last_job_error(host, "STARTD", changed_at(host))]


@pool_check("black-hole", needs=Evidence.ADVERTISED, uses=Evidence.QUEUE)
def black_hole(pool: Pool) -> Iterator[Result]:
    yield from _unread_outcomes(pool)
    standing = standing_failures(pool, Ending.FAILED_AT_ONCE, Ending.RESTARTS)
    for host, own in standing.items():
        if len(own) < _SEVERAL:
            continue
        failures, successes = compared_with_other_hosts(pool, own)
        if _is_the_hosts_fault(pool, host, failures, successes):
            evidence = [*_how_they_fail(host, failures), _elsewhere(successes, host), *_starter_says(host)]
            yield symptom_problem(pool, symptoms()["black-hole"], host, evidence, standing)


def _is_the_hosts_fault(
    pool: Pool, host: Host, failures: Sequence[Outcome], successes: Sequence[Outcome]
) -> bool:
    ended = [each.job for each in failures if each.ending is Ending.FAILED_AT_ONCE]
    never_ran = all(job.number("ExitCode") in _CANNOT_RUN for job in ended)
    if len(failures) < (_SEVERAL if never_ran else _MANY):
        return False
    # Such an exit code may as well come from the job's own script.
    if never_ran and (not ended or _has_another_wrapper(host, {each.host for each in successes})):
        return True
    return point_to_the_host(pool, failures, successes)


def _has_another_wrapper(host: Host, working: set[Host]) -> bool:
    def wrapper(each: Host) -> tuple[str, int | None]:
        file = each.files.get(wrapper_of(each))
        return wrapper_of(each), file.size if file else None

    return bool(wrapper_of(host)) and wrapper(host) not in map(wrapper, working)


def _how_they_fail(host: Host, failures: Sequence[Outcome]) -> Iterator[Observed]:
    ended = [each.job for each in failures if each.ending is Ending.FAILED_AT_ONCE]
    if ended:
        codes = sorted({job.expression("ExitCode") or "a signal" for job in ended})
        yield _count(f"{len(ended):,} jobs ended here at once with {listed(codes)}", host)
    if restarting := len(failures) - len(ended):
        yield _count(f"{restarting:,} jobs are matched here again and again", host)


@pool_check("jobs-held-on-host", needs=Evidence.ADVERTISED, uses=Evidence.QUEUE)
def jobs_held_on_host(pool: Pool) -> Iterator[Result]:
    yield from _unread_outcomes(pool)
    yield from sampled_jobs(pool.hosts)
    standing = standing_failures(pool, Ending.HELD)
    for host, failures in standing.items():
        by_symptom: dict[Symptom, list[Outcome]] = {}
        for each in failures:
            codes = each.job.expression("HoldReasonCode"), each.job.expression("HoldReasonSubCode")
            if symptom := next((row for row in symptoms().values() if row.in_hold(*codes)), None):
                by_symptom.setdefault(symptom, []).append(each)
        for symptom, held in by_symptom.items():
            if len(held) < _SEVERAL:
                continue
            count = _count(symptom.meaning.replace("Jobs", f"{len(held):,} jobs", 1).rstrip("."), host)
            evidence = [count, *_starter_says(host)]
            sound, successes = compared_with_other_hosts(pool, held)
            if len(sound) >= _SEVERAL and point_to_the_host(pool, sound, successes):
                yield symptom_problem(pool, symptom, host, [*evidence, _elsewhere(successes, host)], standing)
            elif not all(each.job.is_true("RunAsOwner") and host.is_windows for each in held):
                yield Problem(symptom.meaning, evidence, subject=f"{symptom.name} {UNPROVEN}")


@pool_check("queue-shadow-exceptions", role="SCHEDD", uses=Evidence.QUEUE)
def queue_shadow_exceptions(pool: Pool) -> Iterator[Result]:
    for host in pool.running("SCHEDD"):
        for schedd in host.daemons_of("SCHEDD"):
            failing = [
                job for job in schedd.jobs or () if keeps_restarting(job, host) and not _is_past(pool, job)
            ]
            if len(failing) >= _SEVERAL:
                yield _shadows_fail(pool, host, schedd, failing)
                continue
            if failing:
                yield replace(_shadows_fail(pool, host, schedd, failing), subject=UNPROVEN)
            if schedd.jobs is None or schedd.jobs_truncated:
                how = "not read" if schedd.jobs is None else "read only in part"
                yield Unknown(f"the job queue was {how}", [host], lacks=Evidence.QUEUE)


def _is_past(pool: Pool, job: Ad) -> bool:
    """Whether the job has waited since before its last host was changed, or since another job succeeded there."""
    host = pool.find(last_machine(job))
    if host is None or job.number("JobStatus") != IDLE:
        return False
    return (job.number("EnteredCurrentStatus") or 0) < max(
        changed_at(host), last_successes(pool).get(host, 0)
    )


def _shadows_fail(pool: Pool, host: Host, schedd: Daemon, failing: Sequence[Ad]) -> Problem:
    machines = sorted(set(map(last_machine, failing)) - {""})
    executors = [found for machine in machines if (found := pool.find(machine))]
    context = (
        [Observed("last tried on", listed(machines), "job queue", executors or [host])] if machines else []
    )
    said = [quoted(line, host) for line in last_job_error(host, "SCHEDD", configured_at(host, schedd.name))]
    said += _starter_says(executors[0]) if len(executors) == 1 else ()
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
    count = Observed(SYMPTOM_ROW, f"{len(failing):,} jobs start again and again", "job queue", [host])
    return Problem(
        symptoms()["shadow-exception"].meaning + hint,
        blame=[jobs_row("jobs", failing, host), count, *said],
        context=context,
        fix=fix,
    )
