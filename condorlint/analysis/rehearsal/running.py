"""What the schedd's and the startd's policies do to a job that behaves, as it waits and runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from condorlint.analysis.rehearsal.ads import DaemonConfig, TracedAd, Written
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.jobs import Job
from condorlint.analysis.rehearsal.verdicts import FIRST_MINUTES, Cause, Outcome, Stage, Verdict
from condorlint.analysis.rehearsal.week import clock
from condorlint.condor import classad
from condorlint.condor.job_ad import JobAd
from condorlint.condor.submit.request import UNIVERSES
from condorlint.condor.transforms import apply_transforms

EARLY_AGES = (2, 60, FIRST_MINUTES)
LATER_AGES = (3600, 86_400, 7 * 86_400)
# The schedd and shadow load SYSTEM_PERIODIC_VACATE too, and never evaluate it (up to 25.14).
PERIODIC_ACTIONS = {"Hold": Outcome.HELD, "Remove": Outcome.REMOVED}
_COUNTS_OF_TRIES = frozenset({"numjobstarts", "numshadowstarts", "jobruncount", "numholds", "numsystemholds"})
_BUSY = "0.9"
_SMALL_USE_KB = "4000"
_STARTED = {
    "jobstatus": "2",
    "lastjobstatus": "1",
    "jobstate": '"Running"',
    **dict.fromkeys(("numjobstarts", "numshadowstarts", "numjobmatches", "jobruncount", "currenthosts"), "1"),
    **dict.fromkeys(("residentsetsize", "residentsetsize_raw", "imagesize", "imagesize_raw"), _SMALL_USE_KB),
    "memoryusage": "(ResidentSetSize + 1023) / 1024",
    "diskusage_raw": "DiskUsage",
    # The starter reports at once, and then only every five minutes.
    "remoteusercpu": f"time() - JobCurrentStartDate > {FIRST_MINUTES} ? {_BUSY} * (time() - JobCurrentStartDate) : 0.0",
    "cpususage": classad.ANYTHING,
    **dict.fromkeys(("bytessent", "bytesrecvd"), classad.ANY_NUMBER),
    **{f"{name}provisioned": classad.ANY_NUMBER for name in ("cpus", "memory", "disk", "gpus")},
    **dict.fromkeys(("remotehost", "machineattrmachine0"), classad.UNKNOWN),
}
_START_TIMES = (
    *("enteredcurrentstatus", "jobstartdate", "jobcurrentstartdate", "jobcurrentstartexecutingdate"),
    *("shadowbday", "lastmatchtime"),
)
_COPIED_TO_THE_SLOT = ("jobuniverse", "imagesize", "residentsetsize", "memoryusage", "diskusage")
_LOADS = ("loadavg", "condorloadavg", "totalloadavg", "totalcondorloadavg", "cpususage")
_TRANSFER_LIMITS = {
    "MAX_TRANSFER_INPUT_MB": "MaxTransferInputMB",
    "MAX_TRANSFER_OUTPUT_MB": "MaxTransferOutputMB",
}
_TRANSFERS = """
    ShouldTransferFiles == "YES" || ShouldTransferFiles == "IF_NEEDED" && MY.FileSystemDomain != TARGET.FileSystemDomain
"""
# The hold codes of output and input transfer, with errno 13.
_TRANSFER_DENIED = ((12, 13), (13, 13))
# What the starter does with attributes that condor_submit has not checked, since a transform or SUBMIT_ATTRS set them.
_AT_THE_START = (
    (
        "WantDocker",
        "WantDocker && DockerImage is undefined && ContainerImage is undefined",
        Outcome.EVICTED,
        "WantDocker is set without an image, so the starter fails",
    ),
    (
        "DeferralTime",
        "DeferralTime + (DeferralWindow ?: 0) < time()",
        Outcome.HELD,
        "DeferralTime is a moment in the past",
    ),
    (
        "DeferralTime",
        "DeferralTime > time() + 3600",
        Outcome.SUSPENDED,
        "DeferralTime makes the job wait on its slot for more than an hour",
    ),
)
_EXITED = {"exitcode": "0", "exitbysignal": "false"}


def queued_at(job: TracedAd, now: int) -> TracedAd:
    return job.changed({"qdate": str(now), "enteredcurrentstatus": str(now), "servertime": "time()"})


def periodic_policies(job: TracedAd) -> list[tuple[Written, Outcome]]:
    """The job's own policies and the schedd's, in the order in which the schedd tries them."""
    found = []
    for action, outcome in PERIODIC_ACTIONS.items():
        has_own = job.get(f"periodic{action.lower()}", "false") != "false"
        own = [job.written(f"Periodic{action}")] if has_own else []
        found += [(policy, outcome) for policy in (*own, *system_policies(job.author, action))]
    return found


def system_policies(schedd: DaemonConfig, action: str) -> list[Written]:
    knob = f"SYSTEM_PERIODIC_{action.upper()}"
    named = (f"{knob}_{name}" for name in schedd.items(f"{knob}_NAMES") if name.upper() != "NAMES")
    return [policy for name in (*named, knob) if (policy := schedd.policy(name))]


def waiting(job: TracedAd, now: int) -> Iterator[Verdict | None]:
    for policy, outcome in periodic_policies(job):
        for age in EARLY_AGES[:2]:
            yield Match(job, None, now + age).trigger(policy, Stage.SCHEDD, outcome, age)


def started(job: TracedAd, now: int) -> TracedAd:
    return job.changed(_STARTED | dict.fromkeys(_START_TIMES, str(now)))


def under_the_schedd(job: TracedAd, now: int) -> Iterator[Verdict | None]:
    """The periodic and on-exit policies, which see the job alone."""
    running = started(job, now)
    policies = periodic_policies(running)
    for age in (*EARLY_AGES, *LATER_AGES):
        match = Match(running, None, now + age)
        for policy, outcome in policies:
            yield _unless_retried(match.trigger(policy, Stage.RUNNING, outcome, age), job.author)
        for name in ("AllowedJobDuration", "AllowedExecuteDuration"):
            limit = match.number(name) if name.lower() in job else None
            if limit is not None and age > limit:
                cause = match.cause(job.written(name))
                yield Verdict(Stage.RUNNING, Outcome.HELD, f"{name} is {limit:g} seconds", cause, age)
    yield from _at_exit(running.changed(_EXITED), now)


def _unless_retried(verdict: Verdict | None, schedd: DaemonConfig) -> Verdict | None:
    """The verdict, or a doubt if it rests on the count of tries and the job gets another."""
    if verdict is None or not verdict.reads & _COUNTS_OF_TRIES:
        return verdict
    is_released = verdict.outcome is Outcome.HELD and system_policies(schedd, "Release")
    is_retried = is_released or verdict.outcome is Outcome.EVICTED
    return replace(verdict, outcome=Outcome.UNKNOWN) if is_retried else verdict


def _at_exit(job: TracedAd, now: int) -> Iterator[Verdict | None]:
    """The verdicts on a job that succeeds, whether after minutes or after hours."""
    matches = [Match(job, None, now + age) for age in (FIRST_MINUTES, LATER_AGES[1])]
    if "onexithold" in job and all(match.holds(job.written("OnExitHold")) for match in matches):
        yield matches[0].verdict(job.written("OnExitHold"), Stage.RUNNING, Outcome.HELD)
    if "onexitremove" in job and all(match.value("OnExitRemove") in (False, 0) for match in matches):
        verdict = matches[0].verdict(job.written("OnExitRemove"), Stage.RUNNING, Outcome.EVICTED)
        if not verdict.reads & _COUNTS_OF_TRIES:
            yield verdict.noted(", so a job that succeeds runs again")


def starting(job: TracedAd, now: int) -> Iterator[Verdict]:
    """What keeps the starter from running a job, by an attribute that the site gave it."""
    match = Match(job, None, now)
    for name, test, outcome, reason in _AT_THE_START:
        if name.lower() in job and job.written(name).sources and match.value(test) is True:
            written = job.written(name)
            cause = Cause(name, written.text.text, sources=written.sources)
            yield Verdict(Stage.RUNNING, outcome, reason, cause)


def in_a_container(job: TracedAd, slot: TracedAd) -> Iterator[Verdict]:
    """The verdict on a job that the starter must put into a container, and finds no image for."""
    startd = slot.author
    wanted, image = startd.policy("SINGULARITY_JOB"), startd.policy("SINGULARITY_IMAGE_EXPR")
    if wanted is None or not wanted.sources:
        return
    match = Match(slot, _as_the_startd_has_it(job, startd))
    images = (match.value(each) for each in (image or "SingularityImage", "TARGET.ContainerImage"))
    if match.holds(wanted) and all(each is classad.UNDEFINED for each in images):
        verdict = match.verdict(wanted, Stage.RUNNING, Outcome.EVICTED)
        yield verdict.noted(" and SINGULARITY_IMAGE_EXPR gives no image, so the starter fails")


def transferring(job: TracedAd, slot: TracedAd) -> Iterator[Verdict]:
    """The schedd's limits on the size of a job's files, where 0 allows no byte."""
    schedd, match = job.author, Match(job, slot)
    for knob, own in _TRANSFER_LIMITS.items():
        setting = schedd.setting(knob)
        limit = schedd.number(setting) if setting is not None and setting.is_configured else None
        if setting is None or limit is None or limit < 0 or own.lower() in job:
            continue
        size = match.number("TransferInputSizeMB") if knob == "MAX_TRANSFER_INPUT_MB" else 0
        if (limit < 1 or (size or 0) > limit) and match.value(_TRANSFERS) is True:
            reason = f"the job's files are more than the {int(limit)} MB of {setting.name}"
            yield Verdict(Stage.RUNNING, Outcome.HELD, reason, schedd.blame(setting))


def outside_the_folders(job: Job) -> Verdict | None:
    """The verdict on a real job whose Iwd is in no folder that its shadow may use."""
    schedd, folder = job.schedd, job.ads[0].text("Iwd") if job.ads else None
    setting = schedd.setting("LIMIT_DIRECTORY_ACCESS")
    if not folder or not setting or schedd.host.is_windows or not schedd.knows(setting):
        return None
    allowed = (*setting.items, schedd.view["SPOOL"].value)
    if any(fnmatchcase(f"{folder}/", f"{each.rstrip('/')}/*") for each in allowed):
        return None
    # The shadow follows links, which are not collected, so only a hold makes it certain.
    holds = ((ad.number("HoldReasonCode"), ad.number("HoldReasonSubCode")) for ad in job.ads)
    outcome = Outcome.HELD if any(each in _TRANSFER_DENIED for each in holds) else Outcome.UNKNOWN
    reason = f"{setting.name} has no folder that holds the job's Iwd, unless through a link"
    return Verdict(Stage.RUNNING, outcome, reason, replace(schedd.blame(setting), value="false"))


def under_the_startd(job: TracedAd, slot: TracedAd, now: int, minute: int) -> Iterator[Verdict | None]:
    """The slot's policy, for a job that starts at this minute of the week."""
    names = ("preempt", "suspend", "preempt_vanilla", "suspend_vanilla")
    if all(str(slot.get(name, "false")).lower() == "false" for name in names):
        return
    running = started(_as_the_startd_has_it(job, slot.author), now)
    for age in (*EARLY_AGES, *LATER_AGES):
        busy = busy_slot(slot, running, now, age).changed(clock(minute + age // 60))
        yield _unless_retried(startd_policy(Match(busy, running, now + age), age), job.author)


def _as_the_startd_has_it(job: TracedAd, startd: DaemonConfig) -> TracedAd:
    """The job after the startd's own transforms, which come when the match is made."""
    if startd.setting("JOB_EXECUTION_TRANSFORM_NAMES") is None:
        return job
    result = apply_transforms(JobAd.of(job), startd.view, startd.version, "JOB_EXECUTION_TRANSFORM")
    return job.changed(dict.fromkeys(job, classad.ANYTHING) if result.doubts else result.ad)


def busy_slot(slot: TracedAd, job: TracedAd, since: int, age: int) -> TracedAd:
    copied = {name: f"TARGET.{name}" for name in _COPIED_TO_THE_SLOT if name not in slot and name in job}
    times = dict.fromkeys(("jobstart", "enteredcurrentstate", "enteredcurrentactivity"), str(since))
    ages = dict.fromkeys(("totaljobruntime", "totalclaimruntime"), str(age))
    loads = dict.fromkeys(_LOADS, _BUSY if age > EARLY_AGES[0] else "0.0")
    own = {name: load for name, load in loads.items() if name not in slot or not slot.written(name).sources}
    return slot.changed(copied | times | ages | own | {"activity": '"Busy"', "jobid": classad.UNKNOWN})


def startd_policy(match: Match, age: int) -> Verdict | None:
    """What a busy slot does to its job now."""
    wants_suspend = match.holds(_for_universe(match, "WANT_SUSPEND"))
    verdicts = []
    if wants_suspend is not False:
        verdicts.append(_suspension(match, age))
    if wants_suspend is not True:
        verdicts.append(_preemption(match, age))
    verdict = next(filter(None, verdicts), None)
    return replace(verdict, outcome=Outcome.UNKNOWN) if verdict and not all(verdicts) else verdict


def _for_universe(match: Match, name: str) -> Written:
    special = f"{name}_VANILLA"
    applies = special.lower() in match.my and match.value("TARGET.JobUniverse") == UNIVERSES["vanilla"]
    is_usable = applies and match.value(special) not in (classad.UNDEFINED, classad.ERROR)
    return match.my.written(special if is_usable else name)


def _suspension(match: Match, age: int) -> Verdict | None:
    verdict = match.trigger(_for_universe(match, "SUSPEND"), Stage.RUNNING, Outcome.SUSPENDED, age)
    if verdict is None:
        return None
    # A suspended job meets PREEMPT before CONTINUE.
    suspended = {"activity": '"Suspended"', "enteredcurrentactivity": "time()"}
    eviction = _preemption(match._replace(my=match.my.changed(suspended)), age)
    if verdict.stops and eviction and eviction.stops and eviction.cause:
        sources = (*eviction.sources, *verdict.sources)
        reason = f"{verdict.reason}, and then {eviction.reason}"
        return replace(eviction, reason=reason, cause=replace(eviction.cause, sources=sources))
    if match.holds(_for_universe(match, "CONTINUE")):
        return Verdict(Stage.RUNNING, reason=f"{verdict.reason}, and CONTINUE resumes the job each time")
    return verdict


def _preemption(match: Match, age: int) -> Verdict | None:
    verdict = match.trigger(_for_universe(match, "PREEMPT"), Stage.RUNNING, Outcome.EVICTED, age)
    if verdict is None or verdict.outcome is Outcome.UNKNOWN:
        return verdict
    limits = [match.value(f"{side}.MaxJobRetirementTime") for side in ("MY", "TARGET")]
    vacating = match.value("MY.MachineMaxVacateTime")
    if limits[0] is classad.UNKNOWN or not isinstance(vacating, int | float):
        return replace(verdict, outcome=Outcome.UNKNOWN)
    promised, accepted = (each if isinstance(each, int | float) else None for each in limits)
    retirement = min(promised or 0, (promised or 0) if accepted is None else accepted)
    # The startd begins to vacate so that the job is gone when its retirement ends.
    after = max(age, int(retirement - vacating))
    is_held = match.holds(match.my.written("WANT_HOLD"))
    if is_held and verdict.cause:
        sources = (*verdict.sources, *match.cause(match.my.written("WANT_HOLD")).sources)
        verdict = replace(verdict, outcome=Outcome.HELD, cause=replace(verdict.cause, sources=sources))
    return replace(verdict, after=after)
