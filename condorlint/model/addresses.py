"""Daemon addresses, as `host:port?sock=name` or `<ip:port?...>`."""

from __future__ import annotations

import ipaddress
import re
from functools import lru_cache
from typing import NamedTuple

from condorlint.model.settings import split_list

_ADDRESS = re.compile(r"(?:\[([^\]]+)\]|([^\s:\[\]<>]+))(?::([0-9]{1,5}))?")


class Address(NamedTuple):
    """A daemon's host in lower case, with its port and shared-port socket if they are given."""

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


def host_in(text: str) -> str:
    """The host of an address in lower case, also where the port after it is missing or no number."""
    address = parse_address(text) or parse_address(text.partition(":")[0])
    return address.host if address else text.lower()


@lru_cache(maxsize=1024)
def parse_addresses(text: str) -> tuple[Address, ...]:
    """The members of a list such as COLLECTOR_HOST, taking one that is no address for a host name."""
    return tuple(parse_address(item) or Address(item.lower()) for item in split_list(text))


@lru_cache(maxsize=4096)
def ip_of(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text.strip().strip("[]").partition("%")[0])
    except ValueError:
        return None


def is_private(address: str) -> bool:
    """Whether an IPv4 address, or a pattern such as 10.*, lies in a range that the internet does not route."""
    return re.match(r"10\.|192\.168\.|172\.(?:1[6-9]|2[0-9]|3[01])\.", address) is not None
