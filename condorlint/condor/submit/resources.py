"""A job's requests for cores, memory, disk, GPUs and custom resources."""

from __future__ import annotations

import math
import re
from fractions import Fraction

from condorlint.condor import classad
from condorlint.condor.submit.draft import Draft, Refused
from condorlint.condor.traced import Traced

_KB, _MB = 1024, 1024**2
# The bytes in a unit of each request that is a size.
_STANDARD = {"Cpus": None, "GPUs": None, "Disk": _KB, "Memory": _MB}
_SIZE = re.compile(r"(\d{1,18}(?:\.\d{0,18})?)\s*(?:([KMGT])B?)?", re.ASCII | re.IGNORECASE)
_GPU_LIMITS = (
    ("gpus_minimum_capability", "GPUsMinCapability", "Capability", ">=", None),
    ("gpus_maximum_capability", "GPUsMaxCapability", "Capability", "<=", None),
    ("gpus_minimum_memory", "GPUsMinMemory", "GlobalMemoryMb", ">=", _MB),
)


def set_requests(draft: Draft) -> None:
    for resource, unit in _STANDARD.items():
        name = f"Request{resource}"
        with draft.or_unknown(name):
            text = draft.command(f"request_{resource.lower()}")
            if not text and not draft.has(name):
                text = draft.point.knob(f"JOB_DEFAULT_REQUEST{resource}")
            if text and text.text.lower() != "undefined":
                draft.set(name, _in_units(draft, name, text, unit))
    for command, value in draft.request.commands.items():
        resource = command.removeprefix("request_")
        if resource != command and resource not in map(str.lower, _STANDARD):
            draft.set(f"Request{resource}", value)
    if "RequestGPUs" in draft.ad:
        _choose_gpus(draft)


def _in_units(draft: Draft, name: str, text: Traced, unit: int | None) -> Traced:
    """A size such as 1.5 GB as a whole number of units, rounded up, and any other text as it is."""
    size = _SIZE.fullmatch(text.text)
    if not size or not unit:
        return text
    if size[2]:
        scale = 1024 ** ("KMGT".index(size[2].upper()) + 1)
    else:
        scale = unit
        policy = draft.point.knob("SUBMIT_REQUEST_MISSING_UNITS")
        if policy.text.lower() == "error" and draft.point.since((23, 4, 0)):
            raise Refused(f"{name} is {text.text}, and must have a unit such as M or G", policy)
    return text.becomes(str(math.ceil(Fraction(size[1]) * scale / unit)))


def _choose_gpus(draft: Draft) -> None:
    wanted = draft.command("require_gpus")
    references = classad.attributes(draft.parse("RequireGPUs", wanted)) if wanted else []
    tested = {each.name.lower() for each in references}
    limits = []
    for command, name, gpu_property, comparison, unit in _GPU_LIMITS if draft.point.since((23, 5, 2)) else ():
        if limit := draft.command(command):
            draft.set(name, _in_units(draft, name, limit, unit))
            if gpu_property.lower() not in tested:
                limits.append(f"{gpu_property} {comparison} {name}")
    if clauses := [f"({wanted.text})", *limits] if wanted else limits:
        draft.set("RequireGPUs", " && ".join(clauses))
