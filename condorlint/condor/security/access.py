"""ALLOW_* and DENY_* lists: their entries, and whom they let in. None means that it cannot be told."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Container, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from condorlint.condor.security.policy import ADVERTISING, lookup
from condorlint.condor.values import as_flag
from condorlint.model.host import Basis, Host, Version
from condorlint.model.patterns import regex
from condorlint.model.records import record
from condorlint.model.settings import Config, Setting

UNAUTHENTICATED = "unauthenticated@unmapped"
EVERYONE = ("*", "*/*")
_IMPLIED_BY = {"READ": ("WRITE", "NEGOTIATOR", "CONFIG", *ADVERTISING), "WRITE": ("ADMINISTRATOR", "DAEMON")}
_TWIN_USERS = {"condor": "condor_pool", "condor_pool": "condor"}
_ADDRESS_PREFIX = regex(r"((?:[0-9]{1,3}\.){1,3})\*(?:\.\*){0,2}")


class Peer(NamedTuple):
    """The connecting host. `known_names` are names that surely belong to one host each, and so are no alias."""

    name: str
    address: str | None = None
    other_addresses: tuple[str, ...] = ()
    known_names: Container[str] = frozenset()


def peer_of(host: Host, known_names: Container[str] = frozenset()) -> Peer:
    if host.basis is not Basis.LIVE or host.system is None:
        return Peer(host.full_hostname, None, (), known_names)
    others = tuple(address for _, address in host.system.interfaces or ())
    return Peer(host.full_hostname, host.config["IP_ADDRESS"].expanded or None, others, known_names)


class Entry(NamedTuple):
    text: str
    user: str
    host: str

    @property
    def is_netgroup(self) -> bool:
        return self.text.startswith("+")

    @property
    def flaw(self) -> str | None:
        """Why nothing can match it."""
        if self.is_netgroup or "$" in self.text or ("@" in self.text and self.text.count("/") > 2):
            return None
        if '"' in self.text:
            return "the quotes are taken as part of the name"
        if "@" not in self.user and "*" not in self.user:
            if re.fullmatch(r"[0-9.]+", self.user):
                return "it is not a valid network"
            return "identities have the form user@domain, and its user part has no domain"
        if not self.host:
            return "its host part is empty"
        if "@" in self.host:
            return "the user belongs before the slash and the host after it"
        if (
            re.fullmatch(r"[0-9.]+(/[0-9.]+)?", self.host)
            and self.host.count(".") > 2
            and not _network(self.host)
        ):
            return "it is not a valid address or network"
        if self.host.strip("*").count("*") > 1 and not _network(self.host):
            return "a host name can have only one wildcard inside it"
        return None

    def matches(self, user: str | None, peer: Peer | None, twins: bool = False) -> bool | None:
        """With `twins`, condor@X and condor_pool@X stand for each other."""
        if self.is_netgroup:
            return None
        if self.flaw:
            return False
        by_user = self.matches_user(user, twins)
        by_host = by_user is not False and self._matches_host(peer)
        return by_host and by_user if by_host is not None else None

    def matches_user(self, user: str | None, twins: bool = False) -> bool | None:
        if self.user in ("*", "*@*"):
            return True
        if user is None:
            return None
        name, at, domain = self.user.lower().partition("@")
        names = (name, _TWIN_USERS[name]) if twins and name in _TWIN_USERS else (name,)
        return any_of(_fits(each + at + domain, user.lower()) for each in names)

    def _matches_host(self, peer: Peer | None) -> bool | None:
        host = self.host.lower()
        if host == "*":
            return True
        if peer is None:
            return None
        # HTCondor lets one loopback address stand for another.
        miss = None if (peer.address or "").startswith("127.") else False
        if network := _network(host):
            if peer.address is None:
                return None
            if _holds(network, peer.address):
                return True
            if any(_holds(network, other) for other in peer.other_addresses):
                return None
            return miss if network.is_loopback else False
        if "*" in host:
            return None if ":" in host or "." not in peer.name else _fits(host, peer.name)
        return host == peer.name or (miss if host in peer.known_names else None)


@lru_cache(maxsize=4096)
def parse_entry(text: str) -> Entry:
    first, slash, rest = text.partition("/")
    if not slash:
        return Entry(text, text, "*") if "@" in text else Entry(text, "*", text)
    if "/" not in rest and "@" not in first and not text.startswith("*") and _network(text):
        return Entry(text, "*", text)
    return Entry(text, first, rest)


@record()
class Access:
    """The lists of one daemon at one level."""

    allow: Setting
    deny: Setting
    implied_by: tuple[Access, ...] = ()
    # Before 8.9, a level without an allow list is open.
    open_by_default: bool = False
    twins: bool = False

    @cached_property
    def allowed(self) -> tuple[Entry, ...]:
        return tuple(map(parse_entry, self.allow.items))

    @cached_property
    def denied(self) -> tuple[Entry, ...]:
        return tuple(map(parse_entry, self.deny.items))

    def denies(self, user: str | None, peer: Peer | None) -> bool | None:
        return any_of(entry.matches(user, peer, self.twins) for entry in self.denied)

    def permits(self, user: str | None, peer: Peer | None = None) -> bool | None:
        denied = self.denies(user, peer)
        if denied:
            return False
        allowed = (self.open_by_default and not self.allowed) or any_of(
            entry.matches(user, peer, self.twins) for entry in self.allowed
        )
        if not allowed:
            allowed = any_of((allowed, *(above.permits(user, peer) for above in self.implied_by)))
        return None if allowed and denied is None else allowed


def read_access(view: Config, level: str, version: Version) -> Access:
    return Access(
        lookup(view, "ALLOW_{}", level, version, per_daemon=True),
        lookup(view, "DENY_{}", level, version, per_daemon=True),
        tuple(read_access(view, above, version) for above in _IMPLIED_BY.get(level, ())),
        version < (8, 9, 0) and level != "CONFIG",
        version >= (23, 9, 0) and as_flag(view["USE_POOL_USERNAME_EQUIVALENT"], True) is not False,
    )


def any_of(answers: Iterable[bool | None]) -> bool | None:
    result: bool | None = False
    for answer in answers:
        if answer:
            return True
        if answer is None:
            result = None
    return result


def _fits(pattern: str, text: str) -> bool | None:
    start, star, end = pattern.partition("*")
    if not star:
        return pattern == text
    if not text.startswith(start):
        return False
    rest = text[len(start) :]
    if end.endswith("*"):
        return end[:-1] in rest
    # Some releases also accept the end of the pattern in the middle of the name.
    return rest.endswith(end) or (None if end in rest else False)


@lru_cache(maxsize=4096)
def _network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
    if prefix := _ADDRESS_PREFIX.fullmatch(text):
        octets = prefix[1].count(".")
        text = f"{prefix[1]}{'.'.join('0' * (4 - octets))}/{8 * octets}"
    try:
        return ipaddress.ip_network(text.replace("[", "").replace("]", ""), strict=False)
    except ValueError:
        return None


def _holds(network: ipaddress.IPv4Network | ipaddress.IPv6Network, address: str) -> bool:
    single = _network(address)
    return single is not None and single.network_address in network
