"""Remove from changed hosts the evidence that the change would make stale."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from condorlint.analysis.slots import usable_disk_mb
from condorlint.model.facts import Daemon
from condorlint.model.host import Host


def as_restarted(host: Host, live: Host) -> Host:
    """Return the host, as it is or will be, without its daemons' running values and ads."""
    daemons = {name: _restarted(daemon, live.daemons.get(name)) for name, daemon in host.daemons.items()}
    system = host.system
    if system and host.seen_by("STARTD")["EXECUTE"].expanded == live.seen_by("STARTD")["EXECUTE"].expanded:
        # Only the ads say how much of the volume is free.
        system = replace(system, execute_disk_mb=usable_disk_mb(live))
    return replace(host, daemons=daemons, system=system)


def _restarted(daemon: Daemon, running: Daemon | None) -> Daemon:
    fresh = Daemon(daemon.name, daemon.subsystem, daemon.local_name)
    if running is None:
        return fresh
    return replace(
        fresh,
        settings={knob: value for knob, value in running.settings.items() if knob == "REAL_UID"},
        attribute_names=running.attribute_names - _listed_attributes(running),
        pool_ads=running.pool_ads,
        jobs=running.jobs,
        job_shapes=running.job_shapes,
        past_jobs=running.past_jobs,
        shape_attributes=running.shape_attributes,
        shapes_are_a_sample=running.shapes_are_a_sample,
        jobs_truncated=running.jobs_truncated,
        has_large_queue=running.has_large_queue,
    )


def _listed_attributes(daemon: Daemon) -> set[str]:
    """Return the attributes that the daemon advertises only because its present files list them."""
    listed = daemon.settings.get(f"{daemon.subsystem}_ATTRS")
    return set() if listed is None else {name.lower() for name in listed.known_items}


def without_ads_of(hosts: Iterable[Host], machines: Collection[str]) -> list[Host]:
    """Return the hosts with these machines' ads removed from their collectors."""

    def forgetting(host: Host) -> Host:
        collector = host.daemons.get("COLLECTOR")
        if collector is None or not collector.pool_ads:
            return host
        ads = tuple(ad for ad in collector.pool_ads if (ad.text("Machine") or "").lower() not in machines)
        return replace(host, daemons={**host.daemons, "COLLECTOR": replace(collector, pool_ads=ads)})

    return list(map(forgetting, hosts))
