"""Several snapshots as one."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.model.hostnames import natural_key
from condorlint.model.inventory import merged_policy
from condorlint.model.pool import Snapshot


def merge(snapshots: Sequence[Snapshot]) -> Snapshot:
    """One snapshot, in which a host that was read wins over a failure to reach it from another zone."""
    if len(snapshots) == 1:
        return snapshots[0]
    records = (host for snapshot in snapshots for host in snapshot.hosts)
    hosts = {host.name: host for host in sorted(records, key=lambda h: (h.failure is None, h.collected_at))}
    policy = merged_policy(snapshot.policy for snapshot in snapshots)
    omitted = {name: pool for each in snapshots for name, pool in each.omitted.items() if name not in hosts}
    return Snapshot(tuple(hosts[name] for name in sorted(hosts, key=natural_key)), policy, omitted)
