"""How recent jobs have fared on each execute host."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from condorlint.analysis import jobs
from condorlint.analysis.logs import configured_at
from condorlint.condor.schedd_queries import AT_ONCE, FRUITLESS_SHADOWS, MANY_SHADOW_EXCEPTIONS
from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered

_RECENT = 86_400
# One look cannot show a count rising. A job that has stayed this long in one state has stopped failing.
_SETTLED = {jobs.IDLE: 86_400, jobs.RUNNING: 3600}
# A program that fails in more than this share of its runs on working hosts is itself at fault.
_FLAKY = 0.1
# The HoldReasonCode of a job's own policy.
_JOB_POLICY = 3


class Ending(Enum):
    SUCCEEDED = auto()
    FAILED_AT_ONCE = auto()
    HELD = auto()
    RESTARTS = auto()


class Outcome(NamedTuple):
    job: Ad
    submitter: Host
    host: Host
    ending: Ending
    time: float

    @property
    def program(self) -> tuple[str | None, str | None]:
        return self.job.text("Owner"), self.job.text("Cmd")

    @property
    def cluster(self) -> tuple[str, str | None]:
        return self.submitter.name, self.job.expression("ClusterId")


def keeps_restarting(job: Ad, submitter: Host) -> bool:
    """Whether shadow after shadow fails. A job's own retries, and releases from a hold, do not count."""
    shadows, starts, completions, holds, exceptions = (
        job.number(name) or 0
        for name in (
            "NumShadowStarts",
            "NumJobStarts",
            "NumJobCompletions",
            "NumHolds",
            "NumShadowExceptions",
        )
    )
    seconds = job.number("RemoteWallClockTime")
    ends_at_once = seconds is not None and seconds + _seconds_running(job, submitter) <= AT_ONCE * shadows
    fails = (
        exceptions - holds >= MANY_SHADOW_EXCEPTIONS
        or shadows - holds >= FRUITLESS_SHADOWS + 2 * starts
        or (shadows - holds >= FRUITLESS_SHADOWS + completions and ends_at_once)
    )
    return fails and jobs.time_in_state(job, submitter) < _SETTLED.get(int(job.number("JobStatus") or 0), -1)


def _seconds_running(job: Ad, submitter: Host) -> float:
    return jobs.time_in_state(job, submitter) if job.number("JobStatus") == jobs.RUNNING else 0


def last_machine(job: Ad) -> str:
    return (job.text("LastRemoteHost") or "").rpartition("@")[2]


def wrapper_of(host: Host) -> str:
    return host.seen_by("STARTER")["USER_JOB_WRAPPER"].expanded or ""


def changed_at(host: Host) -> float:
    """What failed on an execute host before its last reconfig, or the last edit of its wrapper, is past."""
    wrapper = host.files.get(wrapper_of(host))
    return max(configured_at(host, "STARTD"), (wrapper and wrapper.modified) or 0)


@remembered
def outcomes(pool: Pool) -> list[Outcome]:
    """Those of the last day, on the execute hosts that were read."""
    executors = set(pool.running("STARTD"))
    found = []
    for submitter in pool.running("SCHEDD"):
        for job, ending in _endings(submitter):
            host, time = pool.find(last_machine(job)), job.number("EnteredCurrentStatus") or 0
            if host is not None and host in executors and time > submitter.now - _RECENT:
                found.append(Outcome(job, submitter, host, ending, time))
    return found


def _endings(submitter: Host) -> Iterator[tuple[Ad, Ending]]:
    yield from ((job, Ending.RESTARTS) for job in jobs.jobs_of(submitter) if keeps_restarting(job, submitter))
    for job in (job for schedd in submitter.daemons_of("SCHEDD") for job in schedd.job_outcomes or ()):
        status = job.number("JobStatus")
        seconds = (job.number("EnteredCurrentStatus") or 0) - (job.number("JobCurrentStartDate") or 0)
        # With `on_exit_hold`, a job that fails is held and does not complete.
        is_held_at_exit = job.number("HoldReasonCode") == _JOB_POLICY and bool(job.number("ExitCode"))
        if status == jobs.HELD and not is_held_at_exit:
            yield job, Ending.HELD
        elif status == jobs.COMPLETED and job.number("ExitCode") == 0:
            yield job, Ending.SUCCEEDED
        elif status in (jobs.COMPLETED, jobs.HELD) and seconds <= AT_ONCE:
            yield job, Ending.FAILED_AT_ONCE


@remembered
def last_successes(pool: Pool) -> dict[Host, float]:
    """When a job last succeeded, for each host on which one has."""
    ordered = sorted(outcomes(pool), key=lambda each: each.time)
    return {each.host: each.time for each in ordered if each.ending is Ending.SUCCEEDED}


def standing_failures(pool: Pool, *endings: Ending) -> dict[Host, list[Outcome]]:
    """By host, the failures since it was last changed and since a job last succeeded there."""
    failures: dict[Host, list[Outcome]] = {}
    for each in outcomes(pool):
        if each.ending in endings and each.time > last_successes(pool).get(each.host, 0):
            failures.setdefault(each.host, []).append(each)
    since = {host: changed_at(host) for host in failures}
    return {host: [each for each in own if each.time > since[host]] for host, own in failures.items()}


def compared_with_other_hosts(pool: Pool, failures: Sequence[Outcome]) -> tuple[list[Outcome], list[Outcome]]:
    """Those of one host's failures whose programs are sound, and the successes elsewhere that show it."""
    successes = _successes_elsewhere(pool, failures)
    sound = {each.program for each in successes}
    return [each for each in failures if each.program in sound], successes


def _successes_elsewhere(pool: Pool, failures: Sequence[Outcome]) -> list[Outcome]:
    """Successes of the same owners and executables on other hosts, where those programs hardly ever fail."""
    programs = {each.program for each in failures}
    others = [
        each
        for each in outcomes(pool)
        if each.program in programs
        and each.host is not failures[0].host
        and each.host in last_successes(pool)
    ]
    # Other hosts may have broken at the same time, so those that are seen to work since come first.
    began = min(each.time for each in failures)
    others = [each for each in others if last_successes(pool)[each.host] >= began] or others
    runs = Counter(each.program for each in others)
    failed = Counter(each.program for each in others if each.ending is not Ending.SUCCEEDED)
    return [
        each
        for each in others
        if each.ending is Ending.SUCCEEDED and failed[each.program] <= _FLAKY * runs[each.program]
    ]


def point_to_the_host(pool: Pool, failures: Sequence[Outcome], successes: Sequence[Outcome]) -> bool:
    """One user's bad submission, or the bad end of a good one, may well land on one host."""
    if len({each.job.text("Owner") for each in failures}) > 1:
        return True
    here = (each for each in outcomes(pool) if each.host is failures[0].host)
    only_elsewhere = {each.cluster for each in successes}
    only_elsewhere -= {each.cluster for each in here if each.ending is Ending.SUCCEEDED}
    return any(each.cluster in only_elsewhere for each in failures)
