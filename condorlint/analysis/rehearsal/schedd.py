"""Whether a job gets into the queue, and whether its schedd will start it."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.rehearsal.ads import DaemonConfig, TracedAd, quoted, version_string
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.jobs import Job
from condorlint.analysis.rehearsal.shutdown import shutting_down
from condorlint.analysis.rehearsal.verdicts import Cause, Outcome, Stage, Verdict
from condorlint.analysis.users import refusing_list
from condorlint.condor import classad
from condorlint.condor.classad import Outcome as Truth
from condorlint.condor.job_ad import Reason
from condorlint.condor.knobs import attributes_of
from condorlint.condor.submit.request import UNIVERSES

_QUEUE_LIMITS = ("MAX_JOBS_SUBMITTED", "MAX_JOBS_PER_OWNER", "MAX_JOBS_PER_SUBMISSION")
_ON_THE_SUBMIT_HOST = {
    UNIVERSES["local"]: "START_LOCAL_UNIVERSE",
    UNIVERSES["scheduler"]: "START_SCHEDULER_UNIVERSE",
}
_STATISTICS = ("total", "recent", "jobs", "shadows", "transferqueue", "filetransfer", "monitorself", "owner_")
# More overflows in the schedd, which may then start jobs after all.
_MOST_RESERVED_SWAP = 2**21 - 1
_NOT_BOOLEAN = frozenset({Truth.UNDEFINED, Truth.ERROR, Truth.OTHER})


def submitting(job: Job) -> Iterator[Verdict]:
    """What condor_submit and the schedd's transforms say."""
    submission = job.submission
    if submission.refusal:
        yield _because(job, Outcome.REFUSED, submission.refusal)
    for doubt in submission.doubts:
        yield _because(job, Outcome.UNKNOWN, doubt)


def _because(job: Job, outcome: Outcome, reason: Reason) -> Verdict:
    span = reason.span
    cause = span and Cause(span.setting.name, span.text, sources=job.schedd.sources([span]))
    return Verdict(Stage.SUBMIT, outcome, reason.message, cause)


def admitting(job: Job, ad: TracedAd, now: int) -> Iterator[Verdict | None]:
    """The tests that a new job must pass."""
    schedd = job.schedd
    yield _may_write(schedd, Match(ad).value("Owner"))
    for name in _QUEUE_LIMITS:
        yield _limit(schedd, name, Outcome.REFUSED)
    match = Match(schedd_ad(schedd).changed({"job": ad, "schedd": schedd_ad(schedd)}), ad, now)
    for name in schedd.items("SUBMIT_REQUIREMENT_NAMES"):
        requirement = schedd.policy(f"SUBMIT_REQUIREMENT_{name}") if name.upper() != "NAMES" else None
        if requirement is None:
            continue
        is_warning = schedd.flag(f"SUBMIT_REQUIREMENT_{name}_IS_WARNING") is not False
        # Even a warning refuses the job if it is neither true nor false.
        if not is_warning or match.truths(requirement) <= _NOT_BOOLEAN:
            yield match.demand(requirement, Stage.SCHEDD, Outcome.REFUSED)


def needs_a_slot(ad: TracedAd) -> bool:
    return Match(ad).value("JobUniverse") not in _ON_THE_SUBMIT_HOST


def starting(job: Job, ad: TracedAd, now: int) -> Iterator[Verdict | None]:
    """The limits and policies under which the schedd asks for a slot, or runs the job itself."""
    schedd, universe = job.schedd, Match(ad).value("JobUniverse")
    yield shutting_down(schedd_ad(schedd), Stage.SCHEDD, now)
    if universe == UNIVERSES["scheduler"]:
        yield _limit(schedd, "MAX_RUNNING_SCHEDULER_JOBS_PER_OWNER", Outcome.NEVER_MATCHES, unlimited=-1)
    if isinstance(universe, int) and universe in _ON_THE_SUBMIT_HOST:
        start = schedd.policy(_ON_THE_SUBMIT_HOST[universe])
        yield Match(schedd_ad(schedd), ad, now).demand(start, Stage.SCHEDD)
        return
    yield _limit(schedd, "MAX_JOBS_RUNNING", Outcome.NEVER_MATCHES)
    yield _room_for_a_shadow(schedd)
    curb, own = schedd.policy("CURB_MATCHMAKING"), Match(schedd_ad(schedd), None, now)
    if curb and own.holds(curb):
        yield own.verdict(curb, Stage.SCHEDD, Outcome.NEVER_MATCHES)


def accepting_slot(job: TracedAd, slot: TracedAd, now: int) -> Verdict | None:
    """START_VANILLA_UNIVERSE, which finds an attribute only behind JOB., SLOT., OWNER. or SCHEDD."""
    policy = job.author.policy("START_VANILLA_UNIVERSE")
    if policy is None:
        return None
    scopes = TracedAd("", job.author)
    owner = TracedAd("owner", job.author)
    owner.update(name=classad.UNKNOWN, jobsrunning="0", jobsheld="0", jobsidle=classad.ANY_NUMBER)
    scopes.update(job=job, slot=slot, owner=owner, schedd=schedd_ad(job.author))
    return Match(scopes, None, now).demand(policy, Stage.SCHEDD)


def schedd_ad(schedd: DaemonConfig) -> TracedAd:
    """The schedd's ad while none of its jobs runs."""
    runs_programs = bool(schedd.items("SCHEDD_CRON_JOBLIST"))

    def hides(name: str) -> bool:
        if name in attributes_of("daemon"):
            return True
        return (runs_programs or name.startswith(_STATISTICS)) and name not in attributes_of("job")

    ad = TracedAd("schedd", schedd, hides)
    ad.update(dict.fromkeys(("totalrunningjobs", "totallocaljobsrunning", "totalschedulerjobsrunning"), "0"))
    ad.update(dict.fromkeys(("daemoncoredutycycle", "recentdaemoncoredutycycle"), "0.01"))
    ad["mytype"] = '"Scheduler"'
    ad["condorversion"] = version_string(schedd)
    ad["machine"] = quoted(schedd.host.full_hostname) if len(schedd.hosts) == 1 else classad.UNKNOWN
    ad["name"] = classad.UNKNOWN if schedd.setting("SCHEDD_NAME") else ad["machine"]
    for name in (*schedd.items("SCHEDD_ATTRS"), *schedd.items("SCHEDD_EXPRS")):
        if written := schedd.policy(name):
            ad.write(name, written)
    return ad


def _limit(schedd: DaemonConfig, name: str, outcome: Outcome, unlimited: int | None = None) -> Verdict | None:
    setting = schedd.setting(name)
    limit = schedd.number(setting)
    if setting is None or limit is None or limit >= 1 or limit == unlimited:
        return None
    return Verdict(Stage.SCHEDD, outcome, f"{setting.name} comes to {int(limit)}", schedd.blame(setting))


def _room_for_a_shadow(schedd: DaemonConfig) -> Verdict | None:
    """The verdict if a shadow's estimated size does not fit in the memory and swap that are not reserved."""
    reserve, estimate = schedd.view["RESERVED_SWAP"], schedd.view["SHADOW_SIZE_ESTIMATE"]
    reserved_mb, shadow_kb = schedd.number(reserve), schedd.number(estimate)
    sizes = [(host.system.virtual_memory_mb if host.system else None) or 0 for host in schedd.hosts]
    if not reserved_mb or not shadow_kb or not all(sizes) or reserved_mb > _MOST_RESERVED_SWAP:
        return None
    if reserved_mb + shadow_kb / 1024 <= max(sizes):
        return None
    reason = f"RESERVED_SWAP leaves no room for a shadow in {max(sizes):,} MB of memory and swap"
    return Verdict(Stage.SCHEDD, Outcome.NEVER_MATCHES, reason, schedd.blame(reserve, estimate))


def _may_write(schedd: DaemonConfig, owner: classad.Value) -> Verdict | None:
    """Whether a user who is logged in on the submit host passes the schedd's WRITE lists."""
    user = owner if isinstance(owner, str) else None
    setting = refusing_list(schedd.host, schedd.daemon, user)
    if setting is None:
        return None
    message = f"{setting.name} shuts out {user or 'the users of the submit host'}"
    return Verdict(Stage.SCHEDD, Outcome.REFUSED, message, schedd.blame(setting))
