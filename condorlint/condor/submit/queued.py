"""From a job in the queue back to what its user asked for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from condorlint.condor import classad
from condorlint.condor.job_ad import JobAd, JobAttribute
from condorlint.condor.submit.access_point import AccessPoint
from condorlint.condor.submit.draft import NEW_JOB, SMALL_PROGRAM_KB
from condorlint.condor.submit.request import UNIVERSES, JobRequest
from condorlint.condor.submit.submission import condor_submit, submit

# What to fetch of each job, besides the attributes that policies, transforms and these expressions read.
ATTRIBUTES_NEEDED = (
    *("Owner", "JobUniverse", "Requirements", "NumJobStarts", "WantDocker", "WantContainer", "MaxHosts"),
    *("RequestCpus", "RequestMemory", "RequestDisk", "RequestGPUs", "RequireGPUs", "RunAsOwner"),
    *("ShouldTransferFiles", "FileSystemDomain", "ImageSize", "DiskUsage", "TransferInputSizeMB"),
    *("AcctGroup", "AcctGroupUser", "AccountingGroup", "ConcurrencyLimits"),
)
# Written by the daemons, not by the user.
_FROM_DAEMONS = re.compile(
    r"""osuser|servertime|autocluster.*|jobcount|jobids|.*_raw|.*provisioned
      | memoryusage|residentsetsize|proportionalsetsizekb|cpususage|gpus(?:average|memory)?usage
      | remote(?:host|slotid|pool)|last(?:match|rejmatch|remote|vacate|hold|release|job|public).*
      | job(?:current|last)?start.*date|jobruncount|shadowbday|completiondate|exit(?:code|signal)
      | num(?:shadow|jobmatches|holds|vacates).*|(?:hold|release|remove|vacate)reason(?:code|subcode)?
      | machineattr.*\d|match_.*""",
    re.VERBOSE,
)
_GROWS_WHILE_RUNNING = ("imagesize", "diskusage")
# A request gives these in other ways than as +Name.
_NOT_ATTRIBUTES = ("owner", "user", "jobuniverse", "requirements")


def as_submitted(queued: Mapping[str, str]) -> dict[str, str]:
    """A job's attributes without those that its ids, its state and its runs have given it."""
    has_run = queued.get("numjobstarts", "0") != "0"
    return {
        key: text
        for key, text in queued.items()
        if not _changes_in_the_queue(key) and not (has_run and key in _GROWS_WHILE_RUNNING)
    }


@cache
def _changes_in_the_queue(key: str) -> bool:
    return key in NEW_JOB or bool(_FROM_DAEMONS.fullmatch(key))


def as_new(queued: Mapping[str, str]) -> JobAd:
    """The ad of a job in the queue before it has run."""
    sizes = dict.fromkeys(_GROWS_WHILE_RUNNING, str(SMALL_PROGRAM_KB))
    return JobAd.of(sizes | as_submitted(queued)).with_attributes(*NEW_JOB.attributes.values())


def request_behind(queued: Mapping[str, str], point: AccessPoint) -> JobRequest | None:
    """The request that gives this job on the host that queued it, or None for the grid and vm universes."""
    # An ad does not say who wrote what. So whatever the host's configuration would give the job anyway is taken
    # to be the configuration's, and all else the user's, with any clause that an earlier configuration added.
    # A value that a transform has computed from the user's is unknown.
    job = JobAd.of(as_submitted(queued))
    universe = _universe(job)
    if universe is None:
        return None
    owner = job.evaluate("Owner")
    attributes = JobAd(attribute for key, attribute in job.attributes.items() if key not in _NOT_ATTRIBUTES)
    if universe in ("docker", "container") and not {"dockerimage", "containerimage"} & set(job):
        image = "DockerImage" if universe == "docker" else "ContainerImage"
        attributes = attributes.with_attributes(JobAttribute(image, classad.UNKNOWN))
    relies_on_default = universe == "vanilla" and not point.tool["DEFAULT_UNIVERSE"].raw
    commands = {} if relies_on_default else {"universe": universe}
    request = JobRequest(commands, attributes, owner if isinstance(owner, str) else None)
    request = _with_own_transfer_mode(request, job, point)
    return _without_configured_attributes(_with_own_requirements(request, job, point), job, point)


def _with_own_transfer_mode(request: JobRequest, job: JobAd, point: AccessPoint) -> JobRequest:
    mode = job.evaluate("ShouldTransferFiles")
    request = replace(request, attributes=request.attributes.without("ShouldTransferFiles"))
    if not isinstance(mode, str) or submit(request, point).ad.evaluate("ShouldTransferFiles") == mode:
        return request
    return replace(request, commands={**request.commands, "should_transfer_files": mode})


def _universe(job: JobAd) -> str | None:
    number = job.evaluate("JobUniverse")
    if number != UNIVERSES["vanilla"]:
        return next((name for name, each in UNIVERSES.items() if each == number), None)
    if job.evaluate("WantDocker") is True:
        return "docker"
    return "container" if job.evaluate("WantContainer") is True else "vanilla"


def _clauses(ad: JobAd, point: AccessPoint) -> dict[str | None, str]:
    """The clauses of Requirements, by canonical form."""
    texts = (clause.text for clause in ad.clauses("Requirements", point.version))
    return {classad.canonical(text, point.version): text for text in texts}


def _with_own_requirements(request: JobRequest, job: JobAd, point: AccessPoint) -> JobRequest:
    present = _clauses(job, point)
    from_tool = _clauses(condor_submit(request, point).ad, point)
    added = _clauses(submit(request, point).ad, point) or from_tool
    own = " && ".join(f"({text})" for form, text in present.items() if form not in added)
    if present.keys() & from_tool.keys():
        commands = {**request.commands, "requirements": own} if own else request.commands
        return replace(request, commands=commands, clauses_left_out=frozenset(from_tool.keys() - present))
    # condor_submit's clauses are not there: the job came with +Requirements, or from another program.
    whole = JobAttribute.of("Requirements", (own or "true") if present else classad.UNKNOWN)
    return replace(request, attributes=request.attributes.with_attributes(whole))


def _without_configured_attributes(request: JobRequest, job: JobAd, point: AccessPoint) -> JobRequest:
    def comes_out(name: str, ad: JobAd) -> bool:
        new, old = ad.get(name), job[name]
        if not isinstance(new, str) or not isinstance(old, str):
            return False
        return classad.canonical(new, point.version) == classad.canonical(old, point.version)

    # Trying each attribute alone would cost a submission apiece, so only those that configuration writes are.
    written = {
        key
        for attributes in (request.attributes, JobAd())
        for key, each in submit(replace(request, attributes=attributes), point).ad.attributes.items()
        if each.written.spans or key in ("whentotransferoutput", "rank")
    }
    for name in [name for name in request.attributes if name in written and name != "requirements"]:
        without = replace(request, attributes=request.attributes.without(name))
        if comes_out(name, submit(without, point).ad):
            request = without
        elif isinstance((kept := submit(request, point).ad).get(name), str) and not comes_out(name, kept):
            lost = JobAttribute(name, classad.ANYTHING)
            request = replace(request, attributes=request.attributes.with_attributes(lost))
    return request
