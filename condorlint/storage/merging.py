"""Several snapshots as one."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.model.hostnames import natural_key
from condorlint.model.inventory import Policy
from condorlint.model.pool import Snapshot


def merge(snapshots: Sequence[Snapshot]) -> Snapshot:
    """Of two records of a host, one that was read wins, so that each zone can fail to reach the others."""
    if len(snapshots) == 1:
        return snapshots[0]
    records = (host for snapshot in snapshots for host in snapshot.hosts)
    hosts = {host.name: host for host in sorted(records, key=lambda h: (h.failure is None, h.collected_at))}
    policies = [snapshot.policy for snapshot in snapshots]
    policy = Policy(
        tuple(dict.fromkeys(entry for policy in policies for entry in policy.expectations)),
        {rule: severity for policy in policies for rule, severity in policy.severities.items()},
        tuple(dict.fromkeys(waiver for policy in policies for waiver in policy.waivers)),
    )
    omitted = {name: pool for each in snapshots for name, pool in each.omitted.items() if name not in hosts}
    return Snapshot(tuple(hosts[name] for name in sorted(hosts, key=natural_key)), policy, omitted)
