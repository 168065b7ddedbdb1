"""The words that the text and the page of `why` share."""

from __future__ import annotations

from condorlint.model.explanation import Attribute, ExplainedJob, StageResult
from condorlint.render.times import age

_FATES = {
    "refused": "is refused",
    "never matches": "never matches",
    "held": "is put on hold",
    "removed": "is removed",
    "evicted": "is evicted",
    "suspended": "is suspended",
}
_IF_IT_CAN_RUN = {
    "idle": "It probably waits for a busy slot, or for its user's turn. `condor_userprio` shows the order.",
    "held": "The configuration does not explain the hold. `condor_q -hold` gives its reason.",
}


def headline(job: ExplainedJob) -> str:
    subject = "an ordinary job" if job.kind == "ordinary" else f"job {job.name}"
    verdict = job.verdict
    if verdict.stops is None:
        return f"It is not known whether {subject} can run"
    subject = subject[0].upper() + subject[1:]
    if verdict.stops:
        return f"{subject} {_FATES[verdict.outcome]}"
    if verdict.outcome in _FATES:
        return f"{subject} can run, and {_FATES[verdict.outcome]} within {age(verdict.after)}"
    return f"{subject} can run"


def origin(job: ExplainedJob, hosts: str) -> str:
    """Return where the job is, given its submit hosts as they are to be shown."""
    where = hosts if job.schedd == "SCHEDD" else f"{hosts} ({job.schedd})"
    return f"{job.status.capitalize()} on {where}" if job.status else f"If submitted on {where}"


def advice(job: ExplainedJob) -> str:
    verdict = job.verdict
    if verdict.stops and verdict.clause and not verdict.clause.locations:
        return "No line of the site's files is to blame: look at what the job asks for."
    return _IF_IT_CAN_RUN.get(job.status or "", "") if verdict.stops is False else ""


def outcome(result: StageResult) -> str:
    if result.outcome == "runs":
        return "runs" if result.stage == "running" else "passes"
    return f"{result.outcome} within {age(result.after)}" if result.stops is False else result.outcome


def sentence(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:]}." if reason else ""


def attribute(each: Attribute) -> tuple[str, str]:
    absent = "in no ad" if each.value == "undefined" else "not read"
    return f"{each.name} = {each.value}", f"{each.ad} ad" if each.ad else absent
