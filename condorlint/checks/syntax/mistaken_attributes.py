"""Attributes that a transform or a cron job gives under another name, or in another ad, than is asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import WORD
from condorlint.analysis.site_attributes import Provided
from condorlint.analysis.tracing import written_at
from condorlint.checks import Evidence, Problem, pool_check
from condorlint.checks.syntax.faults import ValueFault, judge_configurations
from condorlint.checks.syntax.named_attributes import (
    is_macro,
    job_references,
    knob_references,
    transform_references,
)
from condorlint.checks.syntax.transforms import expects_attribute, transforms_in_use
from condorlint.condor.knobs import (
    ALWAYS_IN_MACHINE,
    attributes_of,
    is_attribute,
    newer_than_facts,
    suggest_attribute,
)
from condorlint.condor.knobs.attributes import attribute_of_command
from condorlint.condor.transforms import ASSIGNMENTS, Keyword
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_NAMED_LIKE_A_JOBS = re.compile(r"^(?:want|need|req|use)|job|user", re.I)


@pool_check("attribute-typo", uses=Evidence.ADS, lint=True)
def attribute_mistaken(pool: Pool) -> Iterator[Problem]:
    for faults in (_typos_in_assignments, _machine_as_job, _without_cron_prefix):
        yield from judge_configurations(pool, faults)


def _typos_in_assignments(host: Host, provided: Provided) -> Iterator[ValueFault]:
    """Attributes that a transform sets, copies or deletes, and that are a slip from one of a job's."""
    references = (*knob_references(host), *transform_references(host))
    for used in () if newer_than_facts(host.version) else transforms_in_use(host):
        value = used.as_written
        # A slip that the transform's own tests repeat is no use of the attribute.
        read = {each.name.lower() for reader, each in references if reader.name != used.name}
        words = WORD.findall(value.text.lower().replace(".", " "))
        for statement in used.transform.statements:
            name, span = statement.name, statement.line.span
            if statement.keyword in (Keyword.MACRO, Keyword.EVALMACRO) or name.lower() in read or not span:
                continue
            meant = (suggest_attribute(name) or "") if name.isidentifier() else ""
            # A site makes names of its own by adding to a standard one, and may have a resource such as Disks.
            is_plural = name.lower() == f"{meant.lower()}s" and not meant.startswith("Request")
            is_own = meant.lower() in name.lower() and not is_plural
            is_slip = meant.lower() in attributes_of("job") and not is_own and meant.lower() not in words
            # Users may write +request_memory, so a transform may well rename or delete that.
            is_set_in_vain = statement.keyword in ASSIGNMENTS and words.count(name.lower()) == 1
            if is_slip or (meant and is_set_in_vain and attribute_of_command(name)):
                written = written_at(host, value, span.start + statement.line.text.find(name), len(name))
                message = f"changes {name}, which HTCondor does not read; {meant} is probably meant."
                yield ValueFault(value, written, message, f"Write {meant}.", subject=name.lower())


def _machine_as_job(host: Host, provided: Provided) -> Iterator[ValueFault]:
    only_of_machines = attributes_of(ALWAYS_IN_MACHINE) - attributes_of("job")
    for used in transforms_in_use(host):
        for _, name, offset in job_references(used):
            # Users give their jobs short names of their own, such as Memory.
            is_a_machines = name.lower() in only_of_machines and re.search("[a-z][A-Z]", name)
            if is_a_machines and name not in provided and not expects_attribute(host, used, name):
                message = f"reads MY.{name}, but there MY is the job, and only a machine has {name}."
                written = written_at(host, used.as_written, offset, len(name))
                yield ValueFault(
                    used.as_written, written, message, f"Write TARGET.{name}.", subject=name.lower()
                )


def _without_cron_prefix(host: Host, provided: Provided) -> Iterator[ValueFault]:
    """Attributes that are named after a cron job, where nothing reads one with that job's prefix."""
    view = host.seen_by("STARTD")
    for job in view["STARTD_CRON_JOBLIST"].known_items if host.runs("STARTD") else ():
        setting = view[f"STARTD_CRON_{job}_PREFIX"]
        prefix = (setting.expanded or "").strip()
        if len(job) < 4 or not prefix.isidentifier():
            continue
        if any(each.name.upper().startswith(prefix.upper()) for _, each in knob_references(host)):
            continue
        for value, (scope, name, offset) in knob_references(host):
            is_known = is_attribute(name) or name in provided or is_macro(host, value, name)
            is_a_jobs = scope == "TARGET" or _NAMED_LIKE_A_JOBS.search(name)
            if job.upper() in name.upper() and not is_known and not is_a_jobs:
                message = f"names {name}, but the cron job {job} puts {prefix} before all that it publishes."
                written = written_at(host, value, offset, len(name))
                yield ValueFault(value, written, message, f"Write {prefix}{name}.", also=(setting.name,))
