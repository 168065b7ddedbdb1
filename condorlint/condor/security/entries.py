"""The entries of ALLOW_* and DENY_* lists and whom they match, with None where it cannot be told."""

from __future__ import annotations

import ipaddress
import re
import socket
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from condorlint.model.addresses import ip_of, is_private
from condorlint.model.host import Basis, Host

_BEHIND_NAT = ("CCB_ADDRESS", "TCP_FORWARDING_HOST", "PRIVATE_NETWORK_NAME")
_ANY_USER = ("*", "*@*")
_POOL_ALIASES = {"condor": "condor_pool", "condor_pool": "condor"}
_ADDRESS_RANGE = re.compile(r"(?:[0-9]+\.){3}[0-9]+-[0-9.]+|(?:[0-9]+\.){1,2}\*(?:\.[0-9]+){1,2}")
_ADDRESS_PREFIX = re.compile(r"((?:[0-9]{1,3}\.){1,3})\*(?:\.\*){0,2}")
_LIKE_AN_ADDRESS = re.compile(r"[0-9.]+(/[0-9.]+)?")


class Peer(NamedTuple):
    """The connecting host, with the `known_names` that surely belong to one host each and so are no alias."""

    name: str
    address: str | None = None
    other_addresses: tuple[str, ...] = ()
    known_names: frozenset[str] = frozenset()
    # The address comes from the files alone, so the host may have others, or sit behind NAT.
    is_from_files: bool = False


def peer_of(host: Host, known_names: frozenset[str] = frozenset()) -> Peer:
    if host.basis is not Basis.LIVE or host.system is None:
        return Peer(host.full_hostname, _chosen_address(host), (), known_names, is_from_files=True)
    others = tuple([address for _, address in host.system.interfaces or ()])
    return Peer(host.full_hostname, host.config["IP_ADDRESS"].expanded or None, others, known_names)


def _chosen_address(host: Host) -> str | None:
    """The one address that the files give the host, unless they hint that peers see another."""
    view = host.seen_by("MASTER")
    interface = view["NETWORK_INTERFACE"]
    address = ip_of(interface.raw)
    if address is None or address.is_loopback or address.is_unspecified:
        return None
    return None if any(view[knob].is_configured for knob in _BEHIND_NAT) else str(address)


class Entry(NamedTuple):
    text: str
    user: str
    host: str

    @property
    def is_netgroup(self) -> bool:
        return self.text.startswith("+")

    @property
    def flaw(self) -> str | None:
        """Why nothing can match the entry, if that is so."""
        if self.is_netgroup or "$" in self.text or ("@" in self.text and self.text.count("/") > 2):
            return None
        if '"' in self.text:
            return "the quotes are taken as part of the name"
        if self.text.endswith(";"):
            return "only commas and spaces separate entries, so the semicolon is part of the name"
        if re.fullmatch(r"[\w.-]+\\[\w.$*-]+", self.text):
            return "it is taken for a host name, and a Windows account is written user@domain"
        if _ADDRESS_RANGE.fullmatch(self.host) and not _network(self.host):
            return "a network is written as 10.0.0.0/24 or 10.0.0.*, with no range and no number after a star"
        if "@" not in self.user and "*" not in self.user:
            if re.fullmatch(r"[0-9.]+", self.user):
                return "it is not a valid network"
            return "identities have the form user@domain, and its user part has no domain"
        if not self.host:
            return "its host part is empty"
        if re.match(r"\.[a-z]", self.host, re.I):
            return "the hosts of a domain are written with a star before the dot"
        if "@" in self.host:
            return "the user belongs before the slash and the host after it"
        if _LIKE_AN_ADDRESS.fullmatch(self.host) and self.host.count(".") > 2 and not _network(self.host):
            return "it is not a valid address or network"
        if self.host.strip("*").count("*") > 1 and not _network(self.host):
            return "a host name can have only one wildcard inside it"
        return None

    def matches_user(self, user: str | None, pool_alias: bool = False) -> bool | None:
        if self.user in _ANY_USER:
            return True
        return None if user is None else any_of(_fits(each, user.lower()) for each in self.users(pool_alias))

    def users(self, pool_alias: bool) -> list[str]:
        name, at, domain = self.user.lower().partition("@")
        names = (name, _POOL_ALIASES[name]) if pool_alias and name in _POOL_ALIASES else (name,)
        return [each + at + domain for each in names]


class _Hosts:
    """The host parts of some entries, kept in sets because a list may name every host of a pool."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._patterns: set[str] = set()
        # By IP version and number of host bits, the network bits.
        self._networks: dict[tuple[int, int], set[int]] = {}
        self._has_loopback = self._has_private = False
        self._known_names: frozenset[str] | None = None
        self._all_known = False

    def add(self, host: str) -> None:
        if network := _network(host):
            bits = network.max_prefixlen - network.prefixlen
            numbers = self._networks.setdefault((network.version, bits), set())
            numbers.add(int(network.network_address) >> bits)
            self._has_loopback |= network.is_loopback
            self._has_private |= is_private(str(network))
        else:
            (self._patterns if "*" in host else self._names).add(host)

    def hold(self, peer: Peer | None) -> bool | None:
        if "*" in self._patterns:
            return True
        if peer is None:
            return None
        name = peer.name
        named = name in self._names or any_of(
            None if ":" in each or "." not in name else _fits(each, name) for each in self._patterns
        )
        if named or (self._networks and peer.address and self._has(peer.address)):
            return True
        if self._networks and (peer.address is None or any(map(self._has, peer.other_addresses))):
            return None
        if self._networks and peer.is_from_files and is_private(peer.address or "") and not self._has_private:
            return None
        # HTCondor lets one loopback address stand for another.
        if (self._names or self._has_loopback) and (peer.address or "").startswith("127."):
            return None
        if peer.known_names is not self._known_names:
            self._known_names, self._all_known = peer.known_names, self._names <= peer.known_names
        return named if self._all_known else None

    def _has(self, address: str) -> bool:
        version, number = _number(address)
        return any(
            version == own and number >> bits in numbers for (own, bits), numbers in self._networks.items()
        )


class EntryIndex:
    """A list's entries by their user part."""

    def __init__(self, entries: Sequence[Entry], pool_alias: bool) -> None:
        self._has_netgroup = any(entry.is_netgroup for entry in entries)
        self._exact: dict[str, _Hosts] = {}
        self._patterns: dict[str, _Hosts] = {}
        self._of_anyone = _Hosts()
        for entry in entries:
            if entry.is_netgroup or entry.flaw:
                continue
            self._of_anyone.add(entry.host.lower())
            for user in ["*"] if entry.user in _ANY_USER else entry.users(pool_alias):
                table = self._patterns if "*" in user else self._exact
                table.setdefault(user, _Hosts()).add(entry.host.lower())

    def matches(self, user: str | None, peer: Peer | None) -> bool | None:
        result = None if self._has_netgroup else False
        if user is None:
            if "*" in self._patterns and self._patterns["*"].hold(peer):
                return True
            return result if self._of_anyone.hold(peer) is False else None
        user = user.lower()
        if user in self._exact:
            held = self._exact[user].hold(peer)
            if held:
                return True
            result = result if held is False else None
        for pattern, hosts in self._patterns.items():
            fits = _fits(pattern, user)
            held = fits is not False and hosts.hold(peer)
            if fits and held:
                return True
            result = result if held is False else None
        return result


@lru_cache(maxsize=4096)
def parse_entry(text: str) -> Entry:
    first, slash, rest = text.partition("/")
    if not slash:
        return Entry(text, text, "*") if "@" in text else Entry(text, "*", text)
    if "/" not in rest and "@" not in first and not text.startswith("*") and _network(text):
        return Entry(text, "*", text)
    return Entry(text, first, rest)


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


def _number(address: str) -> tuple[int, int]:
    """The IP version and the address as a number, far quicker than `ipaddress` gives them."""
    version, family = (6, socket.AF_INET6) if ":" in address else (4, socket.AF_INET)
    try:
        return version, int.from_bytes(socket.inet_pton(family, address.strip("[]")), "big")
    except (OSError, ValueError):
        return 0, 0


def admits_everyone(entry: str) -> bool:
    """Whether the entry stands for every user on every host."""
    user, _, host = entry.partition("/")
    return user in _ANY_USER and host in ("", "*")
