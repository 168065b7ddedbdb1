"""The standard attributes of job, machine and daemon ads."""

from __future__ import annotations

import re
from functools import cache

from condorlint.condor.knobs.tables import table
from condorlint.model.spelling import near_words

ALWAYS_IN_JOB = "every-job"
ALWAYS_IN_MACHINE = "every-machine"
ALWAYS_IN_TOKEN = "every-token"
WHILE_CLAIMED = "claimed"
_TABLES = ("generated/attributes", "curated/attributes")
# HTCondor makes these from another attribute's name.
_DERIVED = re.compile(
    r"(?:slot\d+(?:_\d+)?_|match_exp_|match_|child|recent|orig_?)(\w+)|machineattr(\w+?)\d+"
)
_REQUEST = re.compile(r"request(?:ed)?(mem|ram|cores)|(memory|cpus|disk|gpus)request(?:ed)?")
_RESOURCES = {"mem": "memory", "ram": "memory", "cores": "cpus"}


@cache
def attributes_of(ad: str) -> frozenset[str]:
    """The lower-case attributes of "job", "machine", "daemon", "group", "token", or one of the sets above."""
    return frozenset(name.lower() for source in _TABLES for name in table(source).keys_with(ad))


def attribute_spelling(name: str) -> str | None:
    return next(filter(None, (table(source).row(name.upper())[0] for source in _TABLES)), None)


def _is_listed(name: str) -> bool:
    return any(name.upper() in table(source).keys for source in _TABLES)


def is_attribute(name: str) -> bool:
    """Whether HTCondor uses the name in any ad, including those that `attributes_of` cannot place."""
    if _is_listed(name):
        return True
    derived = _DERIVED.fullmatch(name.lower())
    return derived is not None and _is_listed(derived[1] or derived[2])


def _reworded(name: str) -> str | None:
    """The request attribute that the name rewords, such as RequestMemory for MemoryRequest."""
    match = _REQUEST.fullmatch(name.lower().replace("_", ""))
    resource = match and (match[1] or match[2])
    return resource and attribute_spelling("request" + _RESOURCES.get(resource, resource))


def attribute_of_command(name: str) -> str | None:
    """The job's attribute that a submit command such as request_memory gives."""
    squeezed = name.lower().replace("_", "")
    if "_" in name and squeezed in attributes_of("job"):
        return attribute_spelling(squeezed)
    return table("curated/submit_commands").row(name.upper())[1] or None


def suggest_attribute(name: str) -> str | None:
    """The job or machine attribute that an unknown name is a slip for."""
    key = name.lower()
    # Grid pilots advertise HAS_SINGULARITY and the like beside the standard attributes.
    if is_attribute(key) or len(key) < 4 or name.startswith("HAS_"):
        return None
    squeezed = key.replace("_", "")
    standard = attributes_of("job") | attributes_of("machine")
    if squeezed in standard:
        return attribute_spelling(squeezed)
    if meant := _reworded(name) or attribute_of_command(name):
        return meant
    found = near_words(key, standard, 1)
    if not found and len(key) >= 12:
        found = near_words(key, attributes_of("daemon"), 1)
    if len(key) < 6:
        # Short names lie close to each other by chance; a changed letter is then another word.
        undoubled = {key[:at] + key[at + 1 :] for at in range(1, len(key)) if key[at] == key[at - 1]}
        found = [other for other in found if sorted(other) == sorted(key) or other in (key + "s", *undoubled)]
    if not found and len(key) >= 10:
        # Sites add attributes in the style of the standard ones, so the start and end must hold.
        found = [
            other for other in near_words(key, standard, 2) if other[:3] == key[:3] and other[-3:] == key[-3:]
        ]
    # GPUs and TPUs are resources of their own.
    found = [other for other in found if other[:-4] != key[:-4] or not key.endswith("pus")]
    common = attributes_of(ALWAYS_IN_JOB) | attributes_of(ALWAYS_IN_MACHINE)
    return attribute_spelling(max(found, key=common.__contains__)) if found else None
