"""Reads the hosts that have no login from their pool's collector, through a host that has one."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from condorlint.analysis.advertised import MOST_STRANGERS, POLICIES, names_in, strangers
from condorlint.collect.advertised_host import KEPT, advertised_host, storable
from condorlint.collect.fanout import Collector
from condorlint.collect.live.discovery import collector_ads
from condorlint.collect.live.host_reader import unread_host
from condorlint.model.addresses import ip_of
from condorlint.model.ads import Ad
from condorlint.model.errors import InputError
from condorlint.model.host import Host
from condorlint.model.inventory import Target
from condorlint.model.pool import Snapshot, pools_of
from condorlint.model.secrets import DigestKey

# The first slot stands for the static ones, which keeps a large pool's answer small.
_WANTED = (
    '(MyType == "Machine" ? DynamicSlot =!= true && (SlotID =?= 1 || PartitionableSlot =?= true)'
    ' : stringListIMember(MyType, "Scheduler,Negotiator,Collector,CredD"))'
)
# A command line on Windows holds 32,767 characters.
_LONGEST_LIST = 12_000
_MOST_ATTEMPTS = 3


def with_advertised(collector: Collector, inventory: Sequence[Target], hosts: Sequence[Host]) -> list[Host]:
    """Return the hosts, in which those with `connection: collector` are now read."""
    by_name = {host.name: host for host in hosts}
    wanted = [each for each in inventory if each.connection == "collector" and each.name in by_name]
    for pool in dict.fromkeys(target.pool for target in wanted):
        targets = [target for target in wanted if target.pool == pool]
        logins = (each for each in inventory if each.pool == pool and each.has_login)
        try:
            ads = _ask(collector, list(_ways(logins, by_name)), _constraint(targets))
        except InputError as error:
            read = [unread_host(each, f"the collector was not read: {error}") for each in targets]
        else:
            read = hosts_from_ads(targets, ads, collector.options.key)
        by_name.update((host.name, host) for host in read)
    return list(by_name.values())


def with_unlisted_policies(collector: Collector, inventory: Sequence[Target], snapshot: Snapshot) -> Snapshot:
    """Return the snapshot, in which the collectors' ads of hosts that the inventory lacks have their policies."""
    # The first visit keeps no policy: only now is it known which ads are of hosts whose files may hide a secret in it.
    logins = {target.name: target for target in inventory if target.has_login}
    hosts = {host.name: host for host in snapshot.hosts}
    for pool in pools_of(snapshot):
        others = strangers(pool)
        workers = [Target(name) for name, ads in others.items() if any(ad.kind == "machine" for ad in ads)]
        if workers and len(others) <= MOST_STRANGERS:
            for host in (each for each in pool.collectors if each.name in logins):
                # They give only info, so their policies are not worth an incomplete run.
                with suppress(InputError):
                    hosts[host.name] = _with_policies(collector, logins[host.name], host, workers)
    return replace(snapshot, hosts=tuple(hosts.values()))


def _with_policies(collector: Collector, through: Target, host: Host, workers: Sequence[Target]) -> Host:
    daemon, names = host.daemons["COLLECTOR"], {target.name for target in workers}
    ads = collector_ads(collector, through, daemon.address, ("Name", *KEPT, *POLICIES), _constraint(workers))
    more = {
        (ad.kind, ad.text("Name")): storable(ad, collector.options.key).attributes
        for ad in ads
        if ad.machine in names
    }
    whole = (
        Ad({**ad.attributes, **more.get((ad.kind, ad.text("Name")), {})}) for ad in daemon.pool_ads or ()
    )
    return replace(host, daemons={**host.daemons, daemon.name: replace(daemon, pool_ads=tuple(whole))})


def hosts_from_ads(targets: Iterable[Target], ads: Iterable[Ad], key: DigestKey) -> list[Host]:
    machines: dict[str, dict[str, list[Ad]]] = {}
    for ad in ads:
        for name in names_in(ad) if not ad.is_true("Absent") else ():
            machines.setdefault(name, {}).setdefault((ad.text("Machine") or "").lower(), []).append(ad)
    return [_host(target, machines, key) for target in targets]


def _host(target: Target, machines: Mapping[str, Mapping[str, list[Ad]]], key: DigestKey) -> Host:
    name = next((each for each in _names_of(target) if each in machines), None)
    if name is None:
        return unread_host(
            target,
            "the collector has no ad of a startd, schedd or other service on it; it may be down, be refused by "
            "the collector, or go by another name",
        )
    found = {name: machines[name][name]} if name in machines[name] else machines[name]
    if len(found) > 1:
        return unread_host(target, "the collector knows several hosts by this name; give its full name")
    (ads,) = found.values()
    return advertised_host(target, ads, key, time.time())


def _names_of(target: Target) -> list[str]:
    return [target.name, *([target.address.lower()] if target.address else [])]


def _constraint(targets: Sequence[Target]) -> str:
    names = [name for target in targets for name in _names_of(target)]
    listed = ",".join(names)
    if len(listed) > _LONGEST_LIST or any(map(ip_of, names)):
        return _WANTED
    forms = ("Machine", 'split(Machine, ".")[0]')
    named = " || ".join(f'stringListIMember({form}, "{listed}")' for form in forms)
    return f"{_WANTED} && ({named})"


def _ways(logins: Iterable[Target], hosts: Mapping[str, Host]) -> Iterator[tuple[Target, str | None]]:
    """Yield each host to ask from: central managers with their own collector's address, then the others."""
    # Those that `--limit` left out come last.
    usable = [each for each in logins if each.name not in hosts or hosts[each.name].has_whole_config]
    others = []
    for target in sorted(usable, key=lambda each: each.name not in hosts):
        daemon = hosts[target.name].daemons.get("COLLECTOR") if target.name in hosts else None
        if daemon is not None and daemon.pool_ads is not None:
            yield target, daemon.address
        else:
            others.append((target, None))
    yield from others


def _ask(collector: Collector, ways: Sequence[tuple[Target, str | None]], constraint: str) -> list[Ad]:
    errors = []
    for target, address in ways[:_MOST_ATTEMPTS]:
        try:
            return collector_ads(collector, target, address, (*KEPT, *POLICIES), constraint)
        except InputError as error:
            errors.append(error)
    raise (
        errors[0]
        if errors
        else InputError("it is asked from a host of its pool with a login, and none was read")
    )
