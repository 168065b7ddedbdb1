"""The steps from a request to an ad in the queue, in HTCondor's order."""

from __future__ import annotations

from condorlint.condor import classad
from condorlint.condor.job_ad import JobAd, JobAttribute, Reason, Submission
from condorlint.condor.submit.access_point import AccessPoint, Unseen
from condorlint.condor.submit.accounting import set_accounting_group, set_concurrency_limits
from condorlint.condor.submit.draft import Draft, Refused
from condorlint.condor.submit.file_transfer import set_file_transfer
from condorlint.condor.submit.request import JobRequest
from condorlint.condor.submit.requirements import set_requirements
from condorlint.condor.submit.resources import set_requests
from condorlint.condor.submit.universe import set_universe
from condorlint.condor.traced import Span, Traced
from condorlint.condor.transforms import apply_transforms
from condorlint.model.settings import split_list

_NO_POLICY = {
    **dict.fromkeys(("PeriodicHold", "PeriodicRelease", "PeriodicRemove", "OnExitHold"), "false"),
    "OnExitRemove": "true",
}


def submit(request: JobRequest, point: AccessPoint) -> Submission:
    """The job as the schedd's submit requirements see it, or why it does not come that far."""
    sent = condor_submit(request, point)
    if sent.refusal or sent.doubts:
        return sent
    return apply_transforms(_with_owner(sent.ad, request.owner, point), point.schedd, point.version)


def condor_submit(request: JobRequest, point: AccessPoint) -> Submission:
    """The job as the tool sends it to the schedd."""
    draft = Draft(request, point)
    try:
        _build(draft)
    except Refused as refused:
        return Submission(draft.ad, refused.reason)
    except Unseen as unseen:
        doubt = Reason(f"the value of {unseen.setting.name} is not known", Span.whole(unseen.setting))
        return Submission(draft.ad, doubts=(doubt,))
    except classad.ExpressionLimitError as error:
        return Submission(draft.ad, doubts=(Reason(str(error)),))
    return Submission(draft.ad)


def _build(draft: Draft) -> None:
    defaults, forced = _submit_attrs(draft.point)
    for name in defaults:
        with draft.or_unknown(name):
            text = draft.point.knob(name)
            # One that does not parse is left out, with no error.
            if classad.canonical(text.text, draft.point.version) is not None:
                draft.set(name, text)
    set_universe(draft)
    _set_rank(draft)
    set_requests(draft)
    set_concurrency_limits(draft)
    set_accounting_group(draft)
    _set_run_as_owner(draft)
    set_file_transfer(draft)
    _set_defaults(draft)
    for name in forced:
        with draft.or_unknown(name):
            if text := draft.point.knob(name):
                draft.set(name, text)
    for attribute in draft.request.attributes.attributes.values():
        draft.set(attribute.name, attribute.expression)
    set_requirements(draft)


def _submit_attrs(point: AccessPoint) -> tuple[list[str], list[str]]:
    """The attributes that a user's commands override, and those marked + or MY., which override the commands."""
    lists = (point.knob(name).text for name in ("SUBMIT_ATTRS", "SUBMIT_EXPRS", "SYSTEM_SUBMIT_ATTRS"))
    defaults, forced = [], []
    for name in split_list(" ".join(lists)):
        if name.upper().startswith(("+", "MY.")):
            forced.append(name[1:] if name[0] == "+" else name[3:])
        else:
            defaults.append(name)
    return defaults, forced


def _set_rank(draft: Draft) -> None:
    suffixes = ("_VANILLA", "") if draft.universe in ("vanilla", "docker", "container") else ("",)
    with draft.or_unknown("Rank"):
        rank = draft.command("rank") or draft.point.knob(*(f"DEFAULT_RANK{each}" for each in suffixes))
        appended = draft.point.knob(*(f"APPEND_RANK{each}" for each in suffixes))
        whole = "(" + rank + ") + (" + appended + ")" if rank and appended else rank or appended
        draft.set("Rank", whole or "0.0")


def _set_run_as_owner(draft: Draft) -> None:
    if (wanted := draft.switch("run_as_owner")) is not None:
        draft.set("RunAsOwner", str(wanted).lower())
    if draft.point.is_windows and draft.value("RunAsOwner") is True:
        draft.credd = draft.point.knob("CREDD_HOST")
        if not draft.credd:
            raise Refused("run_as_owner needs CREDD_HOST", draft.ad.attributes["runasowner"].written)


def _set_defaults(draft: Draft) -> None:
    if priority := draft.command("priority"):
        draft.set("JobPrio", priority)
    if draft.universe not in ("local", "scheduler") and "JobLeaseDuration" not in draft.ad:
        with draft.or_unknown("JobLeaseDuration"):
            if lease := draft.point.knob("JOB_DEFAULT_LEASE_DURATION"):
                draft.set("JobLeaseDuration", lease)
    # Where these are present, a transform's DEFAULT for them does nothing.
    if not draft.point.since((10, 8, 0)):
        for name, expression in _NO_POLICY.items():
            if name not in draft.ad:
                draft.set(name, expression)


def _with_owner(ad: JobAd, owner: str | None, point: AccessPoint) -> JobAd:
    """The ad with its owner, whom the schedd names before it applies its transforms."""
    domain = point.schedd["UID_DOMAIN"]
    name = JobAttribute.of("Owner", (owner and classad.literal(owner)) or classad.UNKNOWN)
    user = JobAttribute("User", classad.UNKNOWN)
    if owner and domain.expanded and not point.is_windows:
        quoted = str(classad.literal(f"{owner}@{domain.value}"))
        user = JobAttribute.of("User", Traced.expanded(domain).becomes(quoted))
    windows = [JobAttribute("NTDomain", classad.UNKNOWN)] if point.is_windows else []
    return ad.with_attributes(name, user, *windows)
