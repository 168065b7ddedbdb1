"""The drift map: a table of groups of equal hosts and the knobs in which they differ."""

from __future__ import annotations

import operator
import string
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from condorlint.condor.comparison import profile
from condorlint.condor.comparison_values import meaning
from condorlint.condor.own_names import OwnNames
from condorlint.condor.versions import dotted
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.inventory import DEFAULT_POOL
from condorlint.model.secrets import known_to_differ, without_digests
from condorlint.model.settings import UNSET

_MOST_ROWS = 150
_MOST_COLUMNS = 24
_MOST_SPELT_OUT = 3
_ROLES = {
    "COLLECTOR": "central managers",
    "NEGOTIATOR": "central managers",
    "SCHEDD": "access points",
    "STARTD": "execute hosts",
}
_SYSTEMS = {"linux": "Linux", "macos": "macOS", "windows": "Windows"}

# A view and an upper-case knob.
_Key = tuple[str, str]
_VERSION = (TOOL_VIEW, "HTCondor version")


class Cell(NamedTuple):
    knob: str
    # "" for the usual value, "odd" for a rare one, else "other".
    kind: str
    letter: str
    text: str
    usual: str
    hosts: int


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


def drift_maps(hosts: Sequence[Host]) -> list[DriftMap]:
    """Return a map for each pool, system and role, since hosts of different roles are meant to differ."""
    peers: dict[str, list[Host]] = {}
    for host in hosts:
        if host.has_whole_config:
            peers.setdefault(_title(host), []).append(host)
    maps = [_map(title, members) for title, members in peers.items()]
    return sorted(maps, key=lambda each: (-len(each.hosts), each.title)) if len(hosts) > 1 else []


def _title(host: Host) -> str:
    roles = (
        " and ".join(dict.fromkeys(name for role, name in _ROLES.items() if host.runs(role))) or "other hosts"
    )
    system = f" on {_SYSTEMS.get(host.os, host.os)}" if host.os else ""
    return roles.capitalize() + system + ("" if host.pool == DEFAULT_POOL else f" (pool {host.pool})")


def _map(title: str, hosts: Sequence[Host]) -> DriftMap:
    alike: dict[frozenset[tuple[str, str, str]], list[Host]] = {}
    for host in hosts:
        alike.setdefault(profile(host) | {(*_VERSION, dotted(host.version or (0, 0, 0)))}, []).append(host)
    candidates = frozenset.union(*alike) - frozenset.intersection(*alike)
    keys = sorted({(view, knob) for view, knob, _ in candidates})
    groups = _Groups(alike.values(), keys)
    columns = [_column(groups, index, key) for index, key in enumerate(keys)]
    columns = sorted((each for each in columns if len(set(each)) > 1), key=_rarity)
    rows = [
        _row(tuple(host.name for host in members), [column[index] for column in columns])
        for index, members in enumerate(groups.members)
    ]
    largest = max(rows, key=lambda row: len(row.hosts))
    rows.sort(key=lambda row: (row is not largest, _first_odd(row), -len(row.hosts)))
    kinds = [row for row in rows if _first_odd(row) == len(row.cells)][:_MOST_ROWS]
    shown = [_against_its_kind(row, kinds) for row in rows[:_MOST_ROWS]]
    names = [column[0].knob for column in columns[:_MOST_COLUMNS]]
    return DriftMap(title, tuple(host.name for host in hosts), len(rows), len(columns), names, shown)


class _Groups:
    """Hosts grouped by their effective values, so that writing out a default makes no difference."""

    def __init__(self, profiles: Collection[list[Host]], keys: Sequence[_Key]) -> None:
        samples = [(hosts[0], OwnNames(hosts[0].config).mask) for hosts in profiles]
        columns = [
            _comparable([meaning(key[1], mask(_raw(host, key) or "")) for host, mask in samples])
            for key in keys
        ]
        groups: dict[tuple[str, ...], list[Host]] = {}
        for index, hosts in enumerate(profiles):
            groups.setdefault(tuple(column[index] for column in columns), []).extend(hosts)
        self.values = list(groups)
        self.members = list(groups.values())


def _comparable(values: list[str]) -> list[str]:
    """Return the values with those secrets made equal that are not known to differ."""
    first: dict[str, str] = {}
    for value in values:
        alike = first.setdefault(without_digests(value), value)
        if alike != value and not known_to_differ(alike, value):
            return list(map(without_digests, values))
    return values


def _column(groups: _Groups, index: int, key: _Key) -> list[Cell]:
    counts: Counter[str] = Counter()
    samples: dict[str, Host] = {}
    for values, hosts in zip(groups.values, groups.members, strict=True):
        counts[values[index]] += len(hosts)
        samples.setdefault(values[index], hosts[0])
    ranked = counts.most_common()
    usual, most = ranked[0]
    is_tied = len(ranked) > 1 and ranked[1][1] == most
    rare = min(most - 1, max(3, counts.total() // 100))
    name = key[1] if key[0] == TOOL_VIEW else f"{key[1]} for {key[0]}"
    cells = {}
    for rank, (value, count) in enumerate(ranked):
        kind = "odd" if count <= rare else "other" if rank or is_tied else ""
        letter = string.ascii_uppercase[rank : rank + 1] or str(rank + 1) if kind else ""
        cells[value] = Cell(name, kind, letter, _text(samples[value], key), _text(samples[usual], key), count)
    return [cells[values[index]] for values in groups.values]


def _row(hosts: tuple[str, ...], cells: list[Cell]) -> Row:
    odd = [cell for cell in cells if cell.kind == "odd"]
    unusual = sorted(odd or (cell for cell in cells if cell.kind), key=lambda cell: cell.hosts)
    return Row(hosts, cells[:_MOST_COLUMNS], unusual[:_MOST_SPELT_OUT])


def _against_its_kind(row: Row, kinds: Sequence[Row]) -> Row:
    """Return the row with the most similar group's values as the usual ones."""
    nearest = max(kinds, key=lambda kind: sum(map(operator.is_, kind.cells, row.cells)), default=row)
    usual = {cell.knob: cell.text for cell in nearest.cells if cell.kind != "odd"}
    cells = [cell._replace(usual=usual.get(cell.knob, cell.usual)) for cell in row.spelt_out]
    return row._replace(spelt_out=cells)


def _first_odd(row: Row) -> int:
    """Return a sort key that puts hosts with a rare value in the same knob together."""
    return next((index for index, cell in enumerate(row.cells) if cell.kind == "odd"), len(row.cells))


def _rarity(cells: Sequence[Cell]) -> tuple[bool, int]:
    return not any(cell.kind == "odd" for cell in cells), min((cell.hosts for cell in cells), default=0)


def _raw(host: Host, key: _Key) -> str | None:
    view, knob = key
    if key == _VERSION:
        return dotted(host.version) if host.version else "unknown"
    setting = host.views.get(view, host.config).exact(knob)
    return None if setting is None or setting.origin == UNSET else setting.raw


def _text(host: Host, key: _Key) -> str:
    raw = _raw(host, key)
    return "(not set)" if raw is None else without_digests(raw).strip() or "(empty)"
