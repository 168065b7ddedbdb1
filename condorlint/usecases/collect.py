"""The `collect` command: make one snapshot from inventories or other snapshots."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from condorlint.collect.fanout import Collector, Progress
from condorlint.collect.live.advertised import with_advertised, with_unlisted_policies
from condorlint.collect.live.job_shapes import with_job_shapes
from condorlint.collect.options import CollectOptions
from condorlint.condor.schedd_queries import JobId
from condorlint.inventory import load_inventory
from condorlint.model.errors import InputError
from condorlint.model.host import Host
from condorlint.model.hostnames import HostIndex, natural_key, short_names
from condorlint.model.inventory import Inventory, Target
from condorlint.model.pool import Snapshot
from condorlint.model.spelling import did_you_mean
from condorlint.storage import is_snapshot, merge, read_snapshot

StrPath = str | os.PathLike[str]
Named = TypeVar("Named", Host, Target)


def collect(
    *sources: StrPath,
    limit: str | None = None,
    options: CollectOptions | None = None,
    progress: Progress | None = None,
    job: JobId | None = None,
) -> Snapshot:
    """Return one merged snapshot of these inventories and snapshots, with only `job` to rehearse if it is given."""
    if not sources:
        raise InputError("give an inventory or a snapshot")
    loaded = [load_source(Path(source)) for source in sources]
    if limit is not None and not any(within_limit(hosts_in(source), limit) for source in loaded):
        raise InputError(f"--limit {no_match(limit, (each for one in loaded for each in hosts_in(one)))}")
    collector = Collector(options or CollectOptions())
    return merge(
        [
            _limited(source, limit)
            if isinstance(source, Snapshot)
            else collect_inventory(source, collector, limit, progress, job)
            for source in loaded
        ]
    )


def load_source(path: Path) -> Snapshot | Inventory:
    return read_snapshot(path) if is_snapshot(path) else load_inventory(path)


def no_match(pattern: str, targets: Iterable[Target]) -> str:
    """Return the message for a host pattern that selects none of the targets."""
    known = sorted({name for target in targets for name in (target.name, *target.groups)})
    if sharing := [name for name in known if name.startswith(f"{pattern.lower()}.")]:
        return f"{pattern!r} is not one host's name; did you mean {' or '.join(sharing[:3])}?"
    return f"{pattern!r} matches no host{did_you_mean(pattern, [*known, *short_names(known)])}"


def collect_inventory(
    inventory: Inventory,
    collector: Collector,
    limit: str | None = None,
    progress: Progress | None = None,
    job: JobId | None = None,
) -> Snapshot:
    targets = sorted(within_limit(inventory.targets, limit), key=lambda target: natural_key(target.name))
    read = with_advertised(collector, inventory.targets, collector.collect(targets, progress))
    hosts = with_job_shapes(collector, targets, read, job=job)
    snapshot = Snapshot(tuple(hosts), inventory.policy, left_out(inventory.targets, targets))
    return with_unlisted_policies(collector, inventory.targets, snapshot)


def _limited(snapshot: Snapshot, limit: str | None) -> Snapshot:
    hosts = within_limit(snapshot.hosts, limit)
    return replace(
        snapshot, hosts=tuple(hosts), omitted={**snapshot.omitted, **left_out(snapshot.hosts, hosts)}
    )


def hosts_in(source: Snapshot | Inventory) -> list[Target]:
    hosts: Sequence[Host | Target] = source.hosts if isinstance(source, Snapshot) else source.targets
    return [Target(host.name, groups=host.groups) for host in hosts]


def within_limit(hosts: Sequence[Named], limit: str | None) -> list[Named]:
    if limit is None:
        return list(hosts)
    selected = set(HostIndex({host.name: host.groups for host in hosts}).select(limit))
    return [host for host in hosts if host.name in selected]


def left_out(every: Iterable[Named], chosen: Iterable[Named]) -> dict[str, str]:
    names = {host.name for host in chosen}
    return {host.name: host.pool for host in every if host.name not in names}
