"""Which files of a LOCAL_CONFIG_DIR HTCondor reads, and in which order."""

from __future__ import annotations

import re
from collections.abc import Iterable

from condorlint.condor.knobs import knob

USUAL_ROOT = "/etc/condor"
EXCLUSION_KNOB = "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP"


def in_reading_order(names: Iterable[str], exclusion: str | None = None) -> list[str]:
    """The names that pass the exclusion (by default HTCondor's own), in order; a bad one raises re.error."""
    if exclusion is None:
        facts = knob(EXCLUSION_KNOB)
        exclusion = facts.default if facts else None
    read = (name for name in names if not (exclusion and re.search(exclusion, name)))
    return sorted(read, key=lambda name: name.encode("utf-8", "surrogateescape"))


def below_usual_root(path: str) -> str | None:
    """The rest of a path in /etc/condor, or None for any other path."""
    return path[len(USUAL_ROOT) :].lstrip("/") if f"{path}/".startswith(f"{USUAL_ROOT}/") else None
