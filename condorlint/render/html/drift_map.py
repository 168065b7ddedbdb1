"""The drift map: a table of groups of equal hosts and the knobs in which they differ."""

from __future__ import annotations

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from condorlint.analysis.host_kinds import SOURCE, Key, source_names
from condorlint.analysis.peers import Peers, drifts, peer_groups
from condorlint.condor.comparison import profile
from condorlint.condor.comparison_values import meaning
from condorlint.condor.own_names import OwnNames
from condorlint.condor.versions import dotted
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.inventory import DEFAULT_POOL
from condorlint.model.secrets import known_to_differ, without_digests
from condorlint.model.settings import UNSET

_MOST_ROWS = 150
# More are shown where they hold drift.
_MOST_COLUMNS = 24
_MOST_SPELT_OUT = 3
_ROLES = {
    "COLLECTOR": "central managers",
    "NEGOTIATOR": "central managers",
    "SCHEDD": "access points",
    "STARTD": "execute hosts",
}
_SYSTEMS = {"linux": "Linux", "macos": "macOS", "windows": "Windows"}
_VERSION = (TOOL_VIEW, "HTCondor version")


class Cell(NamedTuple):
    knob: str
    # What peer-drift makes of it: "odd" for drift, "other" for a kind of machine of its own, else "".
    mark: str
    # Empty for the most common value, unless it is marked.
    letter: str
    text: str
    # The value that it is set against.
    usual: str


class Row(NamedTuple):
    hosts: tuple[str, ...]
    cells: list[Cell]
    spelt_out: list[Cell]


@dataclass(frozen=True)
class DriftMap:
    title: str
    hosts: tuple[str, ...]
    # The full counts, since `rows` and `columns` are cut short for a large pool.
    groups: int
    knobs: int
    columns: list[str]
    rows: list[Row]


class _Mark(NamedTuple):
    is_drift: bool
    usual: Host


_Marks = dict[Key, _Mark]


@dataclass
class _Group:
    """Hosts with equal values and equal marks."""

    hosts: list[Host]
    values: dict[Key, str]
    marks: _Marks

    @property
    def drifting(self) -> list[Key]:
        return sorted(key for key, mark in self.marks.items() if mark.is_drift)


def drift_maps(hosts: Sequence[Host]) -> list[DriftMap]:
    """Return a map for each pool, system and role, since hosts of different roles are meant to differ."""
    by_title: dict[str, list[Peers]] = {}
    for peers in peer_groups(host for host in hosts if host.has_values):
        by_title.setdefault(_title(peers), []).append(peers)
    maps = [_map(title, members) for title, members in by_title.items()]
    return sorted(maps, key=lambda each: (-len(each.hosts), each.title)) if len(hosts) > 1 else []


def _title(peers: Peers) -> str:
    host, names = peers.hosts[0], dict.fromkeys(name for role, name in _ROLES.items() if role in peers.roles)
    system = f" on {_SYSTEMS.get(host.os, host.os)}" if host.os else ""
    pool = "" if host.pool == DEFAULT_POOL else f" (pool {host.pool})"
    return (" and ".join(names) or "other hosts").capitalize() + system + pool


def _map(title: str, members: Sequence[Peers]) -> DriftMap:
    hosts = [host for peers in members for host in peers.hosts]
    largest, *others = groups = _groups(hosts, _marks(members))
    others.sort(key=lambda group: (not group.drifting, group.drifting))
    shown = [largest, *others][:_MOST_ROWS]
    drifting = {key for group in shown for key in group.drifting}
    columns = [_Column(key, groups) for key in largest.values]
    columns = [each for each in columns if each.key in drifting or len(each.ranks) > 1]
    columns.sort(key=lambda each: (each.key not in drifting, each.rarest))
    kept = columns[: max(_MOST_COLUMNS, len(drifting))]
    rows = [_row(group, kept) for group in shown]
    names = tuple(host.name for host in hosts)
    return DriftMap(title, names, len(groups), len(columns), [each.name for each in kept], rows)


def _marks(members: Sequence[Peers]) -> dict[Host, _Marks]:
    marks: dict[Host, _Marks] = {}
    for drift in (each for peers in members for each in drifts(peers)):
        keys = [(delta.view, delta.knob.upper()) for delta in drift.roots]
        keys += ((SOURCE, name) for name, _, _ in drift.sources)
        found = dict.fromkeys(keys, _Mark(not drift.deviation.is_of_a_kind, drift.usual))
        for host in drift.hosts:
            marks.setdefault(host, {}).update(found)
    return marks


def _groups(hosts: Sequence[Host], marks: dict[Host, _Marks]) -> list[_Group]:
    """Return the hosts by their effective values, so that writing out a default makes no difference."""
    alike: dict[object, list[Host]] = {}
    entries = set()
    for host in hosts:
        entries.add(own := profile(host))
        alike.setdefault((own, host.version, frozenset(marks.get(host, {}).items())), []).append(host)
    varying = {entry[:2] for entry in frozenset.union(*entries) - frozenset.intersection(*entries)}
    # What only a further daemon reads follows from DAEMON_LIST.
    shared_views = set.intersection(*(set(same[0].views) for same in alike.values()))
    varying = {key for key in varying if key[0] in shared_views}
    samples = [(same[0], OwnNames(same[0].config).mask) for same in alike.values()]
    columns = {
        key: _comparable([meaning(key[1], mask(_raw(host, key) or "")) for host, mask in samples])
        for key in sorted(varying.union([_VERSION], *marks.values()))
    }
    groups: dict[object, _Group] = {}
    for index, same in enumerate(alike.values()):
        group = _Group([], {key: column[index] for key, column in columns.items()}, marks.get(same[0], {}))
        looks = frozenset((key, mark.is_drift) for key, mark in group.marks.items())
        groups.setdefault((*group.values.values(), looks), group).hosts.extend(same)
    return sorted(groups.values(), key=lambda group: -len(group.hosts))


def _comparable(values: list[str]) -> list[str]:
    """Return the values with those secrets made equal that are not known to differ."""
    first: dict[str, str] = {}
    for value in values:
        alike = first.setdefault(without_digests(value), value)
        if alike != value and not known_to_differ(alike, value):
            return list(map(without_digests, values))
    return values


class _Column:
    def __init__(self, key: Key, groups: Sequence[_Group]) -> None:
        counts: Counter[str] = Counter()
        for group in groups:
            counts[group.values[key]] += len(group.hosts)
        self.key = key
        self.name = key[1] if key[0] in (TOOL_VIEW, SOURCE) else f"{key[1]} for {key[0]}"
        self.ranks = {value: rank for rank, (value, _) in enumerate(counts.most_common())}
        self.rarest = min(counts.values())
        self._by_rank = {self.ranks[group.values[key]]: group.hosts[0] for group in groups}

    def cell(self, group: _Group) -> Cell:
        mark, rank = group.marks.get(self.key), self.ranks[group.values[self.key]]
        letter = string.ascii_uppercase[rank : rank + 1] or str(rank + 1)
        text = _text(group.hosts[0], self.key)
        if mark is None:
            other = self._by_rank[0 if rank or len(self.ranks) == 1 else 1]
            return Cell(self.name, "", letter if rank else "", text, _text(other, self.key))
        return Cell(self.name, "odd" if mark.is_drift else "other", letter, text, _text(mark.usual, self.key))


def _row(group: _Group, columns: Sequence[_Column]) -> Row:
    cells = [column.cell(group) for column in columns]
    drifting = [cell for cell in cells if cell.mark == "odd"]
    lettered = [cell for cell in cells if cell.letter]
    return Row(tuple(host.name for host in group.hosts), cells, (drifting or lettered)[:_MOST_SPELT_OUT])


def _raw(host: Host, key: Key) -> str | None:
    view, knob = key
    if key == _VERSION:
        return dotted(host.version) if host.version else "unknown"
    if view == SOURCE:
        return "read" if knob in source_names(host) else "not read"
    setting = host.views.get(view, host.config).exact(knob)
    return None if setting is None or setting.origin == UNSET else setting.raw


def _text(host: Host, key: Key) -> str:
    raw = _raw(host, key)
    return "(not set)" if raw is None else without_digests(raw).strip() or "(empty)"
