"""Daemon addresses, as `host:port?sock=name` or `<ip:port?...>`, and the choice of a network interface."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from condorlint.model.settings import split_list

DEFAULT_PORT = 9618
_ADDRESS = re.compile(r"(?:\[([^\]]+)\]|([^\s:\[\]<>]+))(?::([0-9]{1,5}))?")


class Address(NamedTuple):
    """`host` is in lower case."""

    host: str
    port: int | None = None
    sock: str | None = None


@lru_cache(maxsize=4096)
def parse_address(text: str) -> Address | None:
    place, _, query = text.strip().removeprefix("<").removesuffix(">").partition("?")
    options = {name: value for name, _, value in (each.partition("=") for each in query.split("&")) if value}
    match = _ADDRESS.fullmatch(place)
    if match is None:
        return Address(place.lower()) if ip_of(place) else None
    port = int(match[3]) if match[3] else None
    return Address((match[1] or match[2]).lower().rstrip("."), port, options.get("sock"))


@lru_cache(maxsize=1024)
def parse_addresses(text: str) -> tuple[Address, ...]:
    """The members of a list such as COLLECTOR_HOST. One that is no address is kept whole as a host name."""
    return tuple(parse_address(item) or Address(item.lower()) for item in split_list(text))


@lru_cache(maxsize=4096)
def ip_of(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text.strip().strip("[]").partition("%")[0])
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host.startswith("127.") or host == "::1" or host.partition(".")[0] == "localhost"


def matching_addresses(pattern: str, interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """The addresses that NETWORK_INTERFACE allows, of pairs of interface name and address.

    HTCondor takes a single literal address on trust, so that is returned whether or not the host has it.
    """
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
