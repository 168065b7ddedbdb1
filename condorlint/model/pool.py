"""Hosts that are compared with each other, and the snapshot that holds them all."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from condorlint.model.addresses import host_in
from condorlint.model.ads import Ad
from condorlint.model.errors import UnknownEvidence
from condorlint.model.host import Host, Version
from condorlint.model.inventory import Policy

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Snapshot:
    """Hosts in natural order of their names, and the policy of the inventory that they came from."""

    hosts: tuple[Host, ...]
    policy: Policy = field(default_factory=Policy)
    # The inventory's hosts that `--limit` left out, each with its pool.
    omitted: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Pool:
    """What a pool check sees."""

    name: str
    # Hosts whose configuration was read whole, and for a check that needs no more those known by their ads.
    hosts: tuple[Host, ...]
    # The other hosts, which are not compared and may run any daemon.
    unread: tuple[Host, ...] = ()
    # The names of the pool's hosts that `--limit` left out.
    omitted: frozenset[str] = frozenset()
    policy: Policy = field(default_factory=Policy)
    target_version: Version | None = None
    # Under `check --since`: the pool's hosts in the earlier snapshot, by name.
    earlier: Mapping[str, Host] | None = None
    # Where `group` notes the hosts that it had to leave out, with the reason. The engine reports them.
    skipped: dict[Host, str] = field(default_factory=dict)

    @cached_property
    def is_whole(self) -> bool:
        """Whether every host's daemons are known."""
        return not self.unread and not self.omitted and not any(host.is_advertised for host in self.hosts)

    def running(self, subsystem: str) -> tuple[Host, ...]:
        """Hosts whose configuration lists such a daemon."""
        return self._by_role.get(subsystem, ())

    def group(self, hosts: Iterable[Host], key: Callable[[Host], Key]) -> dict[Key, list[Host]]:
        """Hosts by equal key, so that a check compares a few groups and never all pairs."""
        groups: dict[Key, list[Host]] = {}
        for host in hosts:
            try:
                groups.setdefault(key(host), []).append(host)
            except UnknownEvidence as missing:
                self.skipped[host] = str(missing)
        return groups

    def find(self, address: str) -> Host | None:
        """The one host, read or not, that a name or address means, whatever its port or `?sock=` part."""
        return self._by_alias.get(host_in(address))

    @cached_property
    def collectors(self) -> Mapping[Host, tuple[Ad, ...]]:
        """The ads of each host whose collector answered."""
        answers = {host: host.daemons.get("COLLECTOR") for host in (*self.hosts, *self.unread)}
        return {
            host: daemon.pool_ads
            for host, daemon in answers.items()
            if daemon is not None and daemon.pool_ads is not None
        }

    def collector_ads(self, *kinds: str) -> list[Ad]:
        """The ads of these kinds in all collectors that answered."""
        return [ad for ads in self.collectors.values() for ad in ads if ad.kind in kinds]

    def ads_of(self, host: Host, kind: str) -> list[tuple[Host, Ad]]:
        """The collectors' copies of a host's ads of one `Ad.kind`, each with the collector's host."""
        return self._ads_by_machine.get((host.full_hostname, kind), [])

    @cached_property
    def _ads_by_machine(self) -> dict[tuple[str, str], list[tuple[Host, Ad]]]:
        index: dict[tuple[str, str], list[tuple[Host, Ad]]] = {}
        for collector, ads in self.collectors.items():
            for ad in ads:
                index.setdefault((ad.machine, ad.kind), []).append((collector, ad))
        return index

    @cached_property
    def _by_role(self) -> dict[str, tuple[Host, ...]]:
        roles = {role for host in self.hosts for role in host.roles}
        return {role: tuple(host for host in self.hosts if role in host.roles) for role in roles}

    @cached_property
    def _by_alias(self) -> dict[str, Host | None]:
        index: dict[str, Host | None] = {}
        for host in (*self.hosts, *self.unread):
            names = {host.name, host.full_hostname}
            names |= {name.partition(".")[0] for name in names if not name[:1].isdigit()}
            if host.system is not None:
                names.add(host.config["IP_ADDRESS"].expanded or host.name)
            for alias in names:
                index[alias] = None if alias in index else host
        return index


def pools_of(snapshot: Snapshot) -> list[Pool]:
    """Each pool, with the hosts whose values are known set apart from the others."""
    members: dict[str, list[Host]] = {}
    for host in snapshot.hosts:
        members.setdefault(host.pool, []).append(host)
    return [
        Pool(
            name,
            tuple(host for host in hosts if host.has_values),
            tuple(host for host in hosts if not host.has_values),
            frozenset(host for host, pool in snapshot.omitted.items() if pool == name),
            snapshot.policy,
        )
        for name, hosts in members.items()
    ]
