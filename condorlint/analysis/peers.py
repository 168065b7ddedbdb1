"""Which hosts should be alike, and in which settings some of them stand out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from condorlint.analysis.host_kinds import SOURCE, Deviation, deviations, source_names
from condorlint.condor.comparison import Delta, Differ
from condorlint.model.host import Host, Version
from condorlint.model.remembering import remembered

_FEWEST_PEERS = 3


class Peers(NamedTuple):
    """Hosts of one pool, OS and set of inventory groups that are meant to run the same daemons."""

    roles: frozenset[str]
    hosts: list[Host]


class Drift(NamedTuple):
    """Hosts of one version that deviate alike, and all their differences from one of the usual hosts."""

    deviation: Deviation
    hosts: list[Host]
    usual: Host
    deltas: tuple[Delta, ...]

    @property
    def roots(self) -> list[Delta]:
        """The knobs that stand out, without those that only follow from them."""
        names = {name for view, name in self.deviation.keys if view != SOURCE}
        own = (each for each in self.deltas if not each.via and not each.by_default)
        return [each for each in own if each.knob.upper() in names]

    @property
    def sources(self) -> Iterator[tuple[str, str, bool]]:
        """Each source that only one side reads: its name among peers, its file, and whether these hosts read it."""
        ours, theirs = source_names(self.hosts[0]), source_names(self.usual)
        for view, name in self.deviation.keys:
            file = ours.get(name) or theirs.get(name)
            if view == SOURCE and file and (file in ours.values()) != (file in theirs.values()):
                yield name, file, name in ours


def peer_groups(hosts: Iterable[Host]) -> list[Peers]:
    """A host that has gained a daemon stays with the rest of its inventory group."""
    members: dict[Hashable, list[Host]] = {}
    for host in hosts:
        members.setdefault((host.pool, host.os, frozenset(host.groups), host.basis), []).append(host)
    usual = {key: _usual_roles(group) for key, group in members.items()}
    served = {
        (host.pool, role)
        for key, group in members.items()
        for host in group
        for role in usual[key] or host.roles
    }
    peers: dict[Hashable, Peers] = {}
    for key, group in members.items():
        for host in group:
            # A daemon that no other host is meant to run has to run somewhere.
            is_spare = all((host.pool, role) in served for role in host.roles)
            roles = usual[key] if usual[key] and host.groups and is_spare else host.roles
            peers.setdefault((key, roles), Peers(roles, [])).hosts.append(host)
    return list(peers.values())


def _usual_roles(group: Sequence[Host]) -> frozenset[str]:
    """The daemons that most members run and none lacks, or none if the group does not stand for a role."""
    counts = Counter(host.roles for host in group)
    roles, count = counts.most_common(1)[0]
    is_shared = len(counts) == 1 or (2 * count > len(group) and all(roles <= each for each in counts))
    return roles if is_shared else frozenset()


def drifts(peers: Peers) -> list[Drift]:
    return _drifts_among(*peers.hosts) if len(peers.hosts) >= _FEWEST_PEERS else []


@remembered
def _drifts_among(*hosts: Host) -> list[Drift]:
    """Kept with the first host, since the HTML report asks again for its map."""
    return list(_confirmed(deviations(hosts)))


def _confirmed(found: Iterable[Deviation]) -> Iterator[Drift]:
    differ = Differ(across_hosts=True)
    for deviation in found:
        # A knob that is set to one version's default looks unset there, so each version is confirmed.
        by_version: dict[Version | None, list[Host]] = {}
        for host in deviation.cluster.hosts:
            by_version.setdefault(host.version, []).append(host)
        for version, hosts in by_version.items():
            others = deviation.usual.hosts
            usual = next((host for host in others if host.version == version), others[0])
            yield Drift(deviation, hosts, usual, differ.compare(usual, hosts[0]))
