"""How each host's settings changed since it was last read."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from condorlint.model.changes import Difference
from condorlint.model.host import Host
from condorlint.model.hostnames import in_natural_order
from condorlint.model.pool import Snapshot
from condorlint.usecases.diff import diff_snapshots


@dataclass(frozen=True)
class Readings:
    difference: Difference
    # Earlier readings of the hosts that this run could not read, or left out.
    held: tuple[Host, ...]
    # Some host was read for the first time.
    grew: bool


def compare_readings(
    last: Mapping[str, Host], listed_before: Collection[str], snapshot: Snapshot
) -> Readings:
    """Return how each host differs from its last good reading, however long ago that was."""
    good = {name: host for name, host in last.items() if host.has_values}
    read = {host.name for host in snapshot.hosts if host.has_values}
    listed = set(listed_hosts(snapshot))
    found = diff_snapshots(Snapshot(tuple(good.values())), snapshot)
    difference = replace(
        Difference(found.changes, versions=found.versions, defaults=found.defaults),
        added=in_natural_order(listed.difference(listed_before)) if listed_before else (),
        removed=tuple(name for name in listed_before if name not in listed),
    )
    held = tuple(host for name, host in good.items() if name in listed and name not in read)
    return Readings(difference, held, not read <= good.keys())


def listed_hosts(snapshot: Snapshot) -> tuple[str, ...]:
    return in_natural_order((*(host.name for host in snapshot.hosts), *snapshot.omitted))
