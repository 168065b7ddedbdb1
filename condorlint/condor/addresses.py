"""HTCondor's port, and its choice among a host's network interfaces."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from condorlint.model.addresses import ip_of

DEFAULT_PORT = 9618


def is_loopback(host: str) -> bool:
    return host.startswith("127.") or host == "::1" or host.partition(".")[0] == "localhost"


def matching_addresses(pattern: str, interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """The addresses that NETWORK_INTERFACE allows, of pairs of interface name and address."""
    # HTCondor takes a single literal address on trust, whether or not the host has it.
    literal = ip_of(pattern)
    if literal is not None:
        return [str(literal)]
    matcher = _matcher(pattern)
    return [address for name, address in interfaces if matcher.fullmatch(name) or matcher.fullmatch(address)]


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> re.Pattern[str]:
    items = [item.strip() for item in (pattern.strip() or "*").split(",")]
    # No more than two stars are wildcards, which also bounds the search.
    return re.compile(
        "|".join(".*".join(map(re.escape, item.split("*", 2))) for item in items), re.IGNORECASE
    )
