"""The attributes of real jobs that a pool's policies read, and so all that is fetched of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from condorlint.analysis.equal_hosts import templates_of
from condorlint.analysis.jobs import jobs_of
from condorlint.analysis.rehearsal.ads import daemons_in, names_in
from condorlint.analysis.rehearsal.slot_kinds import slot_kinds
from condorlint.condor.submit import ATTRIBUTES_NEEDED
from condorlint.condor.transforms import attributes_read
from condorlint.model.host import Host
from condorlint.model.pool import Pool

# Never fetched, even where a policy reads them: they may hold anything, secrets too.
_PRIVATE = re.compile(r".*(?:args|arguments|env|environment|claimid|claimids|capability|transferkey)")
_NAME = re.compile(r"[a-z_][a-z0-9_]*", re.ASCII)
_ALWAYS = """
    ClusterId ProcId JobStatus EnteredCurrentStatus User RemoteHost JobCurrentStartDate
    MemoryUsage ResidentSetSize MaxJobRetirementTime GPUsMinCapability GPUsMaxCapability GPUsMinMemory
    SingularityImage ContainerImage
""".split()
_READS_JOBS = re.compile(
    r"""(?:.*\.)?(?:SYSTEM_PERIODIC_(?!.*_(?:REASON|SUBCODE|NAMES)$).*|SUBMIT_REQUIREMENT_(?!NAMES$|.*_REASON$).*
      | START_\w+_UNIVERSE|NEGOTIATOR_JOB_CONSTRAINT|JOB_DEFAULT_REQUEST.*|APPEND_REQ.*
      | .*MODIFY_REQUEST_EXPR_.*|.*CONSUMPTION_.*|SINGULARITY_(?:JOB|IMAGE_EXPR))""",
    re.VERBOSE,
)


def job_attributes(pool: Pool) -> frozenset[str]:
    """The attributes to fetch of each job, in lower case."""
    always = map(str.lower, (*ATTRIBUTES_NEEDED, *_ALWAYS))
    return _fetchable((*always, *_read_by_slots(pool), *_read_by_knobs(pool), *_read_by_jobs(pool)))


def attributes_read_by(host: Host) -> frozenset[str]:
    """What the attributes of the jobs that were fetched from this host refer to, in lower case."""
    ads = (ad for each in host.daemons_of("SCHEDD") for ad in (*(each.job_shapes or ()), *each.past_jobs))
    texts = {text for ad in ads for text in ad.attributes.values()}
    return _fetchable(name for text in texts for name in names_in(text, host.version))


def _fetchable(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name for name in names if _NAME.fullmatch(name) and not _PRIVATE.fullmatch(name))


def _read_by_slots(pool: Pool) -> Iterator[str]:
    for kind in slot_kinds(pool):
        for each in kind.told_apart(frozenset()) if kind.has_settings_by_slot else [kind]:
            yield from each.read_by_policy


def _read_by_knobs(pool: Pool) -> Iterator[str]:
    for groups in templates_of(pool):
        host = groups[0][0]
        for _, setting in host.configured():
            if _READS_JOBS.fullmatch(setting.name.upper()):
                yield from names_in(setting.expanded or "", host.version)
        if host.config["LIMIT_DIRECTORY_ACCESS"].raw:
            yield "iwd"


def _read_by_jobs(pool: Pool) -> Iterator[str]:
    for schedd in daemons_in(pool, "SCHEDD"):
        if schedd.knows(schedd.view["JOB_TRANSFORM_NAMES"]):
            yield from attributes_read(schedd.view, schedd.version)
    for host in pool.running("SCHEDD"):
        for text in {ad.expression("Requirements") or "" for ad in jobs_of(host)}:
            yield from names_in(text, host.version)
