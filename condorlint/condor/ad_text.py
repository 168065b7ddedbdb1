"""The `-long` output of `condor_status`, `condor_q` and `condor_who`."""

from __future__ import annotations

import sys
from collections.abc import Iterator


def parse_ads(text: str) -> Iterator[dict[str, str]]:
    """Each ad's expressions by lower-case attribute name."""
    for block in text.split("\n\n"):
        attributes = {}
        for line in block.split("\n"):
            name, equals, value = line.partition(" = ")
            if equals and name.isidentifier():
                attributes[sys.intern(name.lower())] = sys.intern(value.strip())
        if attributes:
            yield attributes
