"""A collector's copy of an ad that is behind the daemon's own."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.collectors import ADVERTISERS, DEFAULT_INTERVAL
from condorlint.checks import Evidence, Observed, Problem, Result, Unknown, pool_check
from condorlint.condor.values import as_number
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon, DaemonState, System
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import RUNNING_VS_DISK
from condorlint.model.secrets import known_to_differ

_JUDGED = ("MASTER", "STARTD", "SCHEDD")
# The collector's clock and its ads are not read in the same instant, and a busy daemon reports late.
_GRACE = 60
_STABLE = {
    name.lower(): name
    for name in ("UidDomain", "FileSystemDomain", "LocalCredd", "CondorVersion", "MyAddress", "StartDigest")
}


@pool_check(
    "collector-ad-stale",
    needs=Evidence.COLLECTOR_ADS,
    uses=Evidence.FILE_FACTS | Evidence.RUNNING_VALUES | Evidence.ADS,
)
def collector_ad_stale(pool: Pool) -> Iterator[Result]:
    if not pool.collectors:
        yield Unknown("no collector's ads were read")
        return
    for host in pool.hosts:
        silent: list[Observed] = []
        behind: list[Observed] = []
        for daemon, collector, copy in _copies(pool, host):
            if collector.system is None or copy.is_true("Offline") or copy.is_true("Absent"):
                continue
            age = collector.system.clock - (copy.number("LastHeardFrom") or collector.system.clock)
            differences = list(_differences(daemon, collector, copy))
            if not differences and age <= _GRACE:
                continue
            interval = _interval(daemon)
            if _since_loading(host, daemon, copy, collector.system) <= max(interval, _GRACE):
                continue
            behind += differences
            if age > 2 * interval + _GRACE:
                origin = f"collector on {collector.name}"
                silent.append(Observed(f"{daemon.name.lower()} ad", f"{age // 60:.0f} min old", origin))
        if silent:
            message = (
                "The collector has missed two or more updates from a daemon that is running. Jobs are "
                "matched on old data, and the host drops out of the pool when the ad expires."
            )
            yield Problem(message, silent + behind, hosts=[host], subject="silent", drift=RUNNING_VS_DISK)
        elif behind:
            message = (
                "The collector's copy of an ad differs from what the daemon itself advertises. Jobs are "
                "matched on the copy, and the host then refuses them or cannot be reached."
            )
            yield Problem(message, behind, hosts=[host], subject="differs", drift=RUNNING_VS_DISK)


def _copies(pool: Pool, host: Host) -> Iterator[tuple[Daemon, Host, Ad]]:
    for daemon in host.daemons.values():
        if daemon.state is DaemonState.ANSWERING and daemon.subsystem in _JUDGED:
            for collector, copy in pool.ads_of(host, ADVERTISERS[daemon.subsystem][0]):
                # A machine may run several daemons of one kind.
                if daemon.subsystem == "MASTER" or _own_ad(daemon, copy) is not None:
                    yield daemon, collector, copy


def _own_ad(daemon: Daemon, copy: Ad) -> Ad | None:
    name = copy.attributes.get("name")
    return next((ad for ad in daemon.ads or () if ad.attributes.get("name") == name), None)


def _differences(daemon: Daemon, collector: Host, copy: Ad) -> Iterator[Observed]:
    own = _own_ad(daemon, copy)
    if own is None:
        return
    for key, name in _STABLE.items():
        if known_to_differ(own.attributes.get(key, ""), copy.attributes.get(key, "")):
            shown = name.removesuffix("Digest")
            yield Observed(shown, own.expression(shown), f"running {daemon.name.lower()}")
            yield Observed(shown, copy.expression(shown) or "(another)", f"collector on {collector.name}")


def _interval(daemon: Daemon) -> float:
    setting = daemon.settings.get(ADVERTISERS[daemon.subsystem][1])
    return (None if setting is None else as_number(setting)) or DEFAULT_INTERVAL


def _since_loading(host: Host, daemon: Daemon, copy: Ad, collector: System) -> float:
    """Seconds from the daemon's last start or reconfig until the collector was read, which may be negative."""
    # A stale copy cannot tell of a reconfig, but the daemon writes its address file again at each.
    address_file = host.files.get(
        host.seen_by(daemon.name)[f"{daemon.subsystem}_ADDRESS_FILE"].expanded or ""
    )
    times = (
        copy.number("DaemonStartTime"),
        copy.number("DaemonLastReconfigTime"),
        address_file.modified if address_file else None,
    )
    loaded = max(time or 0 for time in times) - (host.system.clock_offset if host.system else 0)
    return collector.clock - collector.clock_offset - loaded
