"""Follow hosts from run to run: which are unread, and how the settings of the others changed."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from condorlint.model.changes import Difference
from condorlint.model.host import Host
from condorlint.model.hostnames import in_natural_order
from condorlint.model.notices import Outage
from condorlint.model.pool import Snapshot
from condorlint.model.report import Incomplete, Report
from condorlint.usecases.diff import diff_snapshots

_WHOLLY = "wholly"
_MOST_KINDS = 64


@dataclass
class OutageNews:
    open: dict[str, Outage] = field(default_factory=dict)
    unread: list[Incomplete] = field(default_factory=list)
    back: list[str] = field(default_factory=list)


def follow_outages(
    earlier: Mapping[str, Outage], report: Report, snapshot: Snapshot, now: float, grace: float
) -> OutageNews:
    """Return the outages, announcing each kind of trouble once, when it has lasted `grace` seconds."""
    reasons: dict[str, list[str]] = {}
    for entry in report.incomplete:
        reasons.setdefault(entry.host, []).append(entry.reason)
    news = OutageNews({name: outage for name, outage in earlier.items() if name in snapshot.omitted})
    for host in snapshot.hosts:
        outage = earlier.get(host.name, Outage(now, ()))
        if host.name not in reasons:
            news.back += [host.name] if outage.announced else []
            continue
        kinds = [_WHOLLY] if host.failure else [gap.key for gap in host.gaps]
        announced = outage.announced
        if _WHOLLY in announced and not host.failure:
            news.back.append(host.name)
            announced = tuple(kind for kind in announced if kind != _WHOLLY)
        untold_since = None if set(kinds) <= set(announced) else outage.untold_since or now
        if untold_since is not None and (not grace or now - untold_since >= grace):
            untold_since = None
            news.unread += (Incomplete(host.name, reason) for reason in reasons[host.name])
            announced = tuple(dict.fromkeys((*kinds, *announced)))[: len(kinds) + _MOST_KINDS]
        news.open[host.name] = Outage(outage.since, tuple(reasons[host.name]), announced, untold_since)
    return news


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
