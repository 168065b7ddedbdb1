"""Among hosts that should be alike: which stand out, and which are simply another kind of machine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from condorlint.condor.comparison import Entry, profile
from condorlint.condor.own_names import OwnNames
from condorlint.model.host import Host

# In the place of a view, for the name of a config source.
SOURCE = "<source>"
Key = tuple[str, str]

# Only the largest clusters serve as a measure, which keeps the work linear.
_MOST_MEASURES = 60
# Hosts that share this many differences were set up that way. Other hardware counts as two.
_DIFFERENCES_OF_A_KIND = 3
# Where no value has a majority, a stray is this many times rarer than the hosts that it resembles.
_RARITY = 10


@dataclass(eq=False)
class Cluster:
    """Hosts with equal profiles."""

    entries: frozenset[Entry]
    hosts: list[Host]
    values: dict[Key, str] = field(init=False)

    def __post_init__(self) -> None:
        self.values = {(view, name): value for view, name, value in self.entries}

    def differences(self, other: Cluster) -> set[Key]:
        return {entry[:2] for entry in self.entries ^ other.entries}


class Deviation(NamedTuple):
    cluster: Cluster
    keys: list[Key]
    # A cluster with the usual values.
    usual: Cluster
    # The values belong to a kind of machine, so they are probably meant.
    is_of_a_kind: bool


def source_names(host: Host) -> dict[str, str]:
    """The host's sources, by a name that is equal on its peers."""
    root, mask = host.config["CONFIG_ROOT"].expanded or "\0", OwnNames(host.config).mask
    # HTCondor lists a template that it applied by itself as a source. That only follows from other settings.
    own = (source.name for source in host.sources if not source.name.upper().startswith("AUTO_USE_"))
    names = {mask(name.replace(root, "$(CONFIG_ROOT)")): name for name in own}
    return {key.lower(): name for key, name in names.items()} if host.is_windows else names


def deviations(peers: Sequence[Host]) -> Iterator[Deviation]:
    clusters = _clusters(peers)
    if len(clusters) == 1:
        return
    majority = _majorities(clusters, len(peers))
    nearest = {cluster: _nearest(cluster, clusters) for cluster in clusters}
    kinds = [cluster for cluster in clusters if _is_kind(cluster, nearest[cluster], majority)]
    meant = {(key, value) for kind in kinds for key in majority for value in [kind.values.get(key)]}
    # Within a kind, a value is drift even if another kind has it, or most hosts do.
    strays: dict[Cluster, list[Cluster]] = {kind: [] for kind in kinds}
    labels = _labels(kinds)
    others = []
    for cluster, near in nearest.items():
        if near in strays and cluster not in strays and _strays_from_kind(cluster, near, labels):
            strays[near].append(cluster)
        else:
            others.append(cluster)
    for cluster in others:
        found: dict[tuple[Cluster, bool], list[Key]] = {}
        for key, usual in majority.items():
            if (value := cluster.values.get(key)) != usual.values.get(key):
                found.setdefault((usual, (key, value) in meant), []).append(key)
        near = nearest[cluster]
        if near is not None and _is_stray(cluster, near):
            for key in sorted(cluster.differences(near) - majority.keys()):
                found.setdefault((near, False), []).append(key)
        members = [host for each in (cluster, *strays.get(cluster, ())) for host in each.hosts]
        for (usual, is_of_a_kind), keys in found.items():
            yield Deviation(Cluster(cluster.entries, members), keys, usual, is_of_a_kind)
        for stray in strays.get(cluster, ()):
            yield Deviation(stray, sorted(stray.differences(cluster)), cluster, False)


def _clusters(peers: Sequence[Host]) -> list[Cluster]:
    """The clusters, largest first, ignoring knobs for which most hosts have a value of their own."""
    equal: dict[tuple[frozenset[Entry], frozenset[str]], list[Host]] = {}
    for host in peers:
        equal.setdefault((profile(host), frozenset(source_names(host))), []).append(host)
    alike = {
        entries.union([(SOURCE, name, "") for name in sources]): hosts
        for (entries, sources), hosts in equal.items()
    }
    counts: Counter[Entry] = Counter()
    for entries, hosts in alike.items():
        counts.update(dict.fromkeys(entries, len(hosts)))
    singles = Counter(entry[:2] for entry, count in counts.items() if count == 1)
    personal = {entry for entry in counts if 2 * singles[entry[:2]] > len(peers)}
    merged: dict[frozenset[Entry], list[Host]] = {}
    for entries, hosts in alike.items():
        merged.setdefault(entries - personal, []).extend(hosts)
    return sorted((Cluster(*pair) for pair in merged.items()), key=lambda cluster: -len(cluster.hosts))


def _majorities(clusters: list[Cluster], total: int) -> dict[Key, Cluster]:
    """The largest cluster of the majority, for each key that varies and has a majority, set or unset."""
    votes: dict[Key, Counter[str | None]] = {}
    for cluster in clusters:
        for key, value in cluster.values.items():
            votes.setdefault(key, Counter())[value] += len(cluster.hosts)
    found = {}
    for key, counts in sorted(votes.items()):
        counts[None] = total - counts.total()
        usual, count = counts.most_common(1)[0]
        if total < 2 * count < 2 * total:
            found[key] = next(cluster for cluster in clusters if cluster.values.get(key) == usual)
    return found


def _nearest(cluster: Cluster, clusters: list[Cluster]) -> Cluster | None:
    larger = (other for other in clusters[:_MOST_MEASURES] if len(other.hosts) > len(cluster.hosts))
    return min(larger, key=lambda other: len(cluster.differences(other)), default=None)


def _is_kind(cluster: Cluster, near: Cluster | None, majority: dict[Key, Cluster]) -> bool:
    size = len(cluster.hosts)
    if size < 2 or near is None:
        return size >= 2
    differences = cluster.differences(near)
    if size >= 3 and 2 * size > len(near.hosts):
        return True
    if size >= 3 and not _is_stray(cluster, near) and not differences <= majority.keys():
        return True
    other_hardware = _hardware(cluster).isdisjoint(_hardware(near))
    return len(differences) + 2 * other_hardware >= _DIFFERENCES_OF_A_KIND


def _is_stray(cluster: Cluster, near: Cluster) -> bool:
    is_rare = _RARITY * len(cluster.hosts) <= len(near.hosts)
    return is_rare and len(cluster.differences(near)) == 1


def _strays_from_kind(cluster: Cluster, kind: Cluster, labels: set[Key]) -> bool:
    """Whether the hosts are strays, which in a small kind takes a single host with the kind's hardware."""
    if _is_stray(cluster, kind):
        return True
    differences = cluster.differences(kind)
    is_single = len(cluster.hosts) == len(differences) == 1
    return is_single and differences.isdisjoint(labels) and _hardware(cluster) <= _hardware(kind)


def _labels(kinds: list[Cluster]) -> set[Key]:
    """The keys that alone tell two kinds apart, as a rack's name does, so that the site varies them freely."""
    differences = (one.differences(other) for one, other in combinations(kinds[:_MOST_MEASURES], 2))
    return {key for keys in differences if len(keys) == 1 for key in keys}


def _hardware(cluster: Cluster) -> set[tuple[str, ...]]:
    sample = cluster.hosts[:: len(cluster.hosts) // 50 + 1]
    return {tuple(host.config[name].raw for name in ("ARCH", "DETECTED_CPUS", "NUM_CPUS")) for host in sample}
