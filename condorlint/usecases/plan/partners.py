"""The hosts that a change must be compared with: central managers, submit hosts and an execute host."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence

from condorlint.analysis.advertised import name_forms, names_in
from condorlint.analysis.collectors import collector_addresses
from condorlint.model.ads import Ad
from condorlint.model.grouping import group_by
from condorlint.model.host import Host
from condorlint.model.inventory import Target
from condorlint.model.plan import Forecast
from condorlint.model.report import Incomplete

ROLES = {"COLLECTOR": "central manager", "SCHEDD": "submit host", "STARTD": "execute host"}
_SERVER_ADS = ("collector", "negotiator", "scheduler", "credd")


def partners_to_read(tried: Sequence[Host], others: Sequence[Target]) -> list[Target]:
    """Return those of the other hosts that are to be read next, until there are none."""
    chosen: list[Target] = []
    for pool, hosts in group_by(tried, lambda host: host.pool).items():
        rest = [target for target in others if target.pool == pool]
        named = _named(rest, _central_managers(hosts) | _advertised(hosts))
        # Where no collector can say which hosts have a role, only the hosts themselves can.
        chosen += named or (rest if unseen_roles(hosts) or not _ads(hosts) else [])
    return chosen


def advertised_among(targets: Sequence[Target], hosts: Sequence[Host]) -> list[Target]:
    """Return the targets that a collector on one of the hosts knows."""
    return _named(targets, {name for ad in _ads(hosts) for name in names_in(ad)})


def without_strangers(forecasts: Sequence[Forecast], changed: Container[str]) -> list[Forecast]:
    """Return the forecasts without those of unchanged hosts that have no part in a pool."""
    hosts = [each.live for each in forecasts]
    bare = [Target(host.name) for host in hosts if host.lacks_htcondor and host.name not in changed]
    strangers = {each.name for each in bare} - {each.name for each in advertised_among(bare, hosts)}
    return [each for each in forecasts if each.live.name not in strangers]


def without_needless(forecasts: Sequence[Forecast], wanted: Iterable[str]) -> list[Forecast]:
    """Return the forecasts without the unread hosts that were only tried in search of a partner."""
    needed = {*wanted, *(each.host for each in unread_partners([each.live for each in forecasts]))}
    return [each for each in forecasts if not each.live.failure or each.live.name in needed]


def unseen_roles(hosts: Sequence[Host]) -> list[str]:
    """Return the roles that none of the hosts is known to have."""
    return [role for role in ROLES if not any(host.views and host.runs(role) for host in hosts)]


def unread_partners(every: Sequence[Host]) -> Iterator[Incomplete]:
    """Yield each unread host that may be its pool's only central manager or submit host."""
    for hosts in group_by(every, lambda host: host.pool).values():
        missing = " or ".join(ROLES[role] for role in unseen_roles(hosts) if role != "STARTD")
        if not missing or all(host.failure for host in hosts):
            continue
        servers = _central_managers(hosts) | _advertised(hosts)
        workers = {name for ad in _ads(hosts) if ad.kind == "machine" for name in names_in(ad)}
        # Hosts in the same groups as execute hosts, and as no others, are taken for execute hosts.
        kinds = {host.groups for host in hosts if host.runs("STARTD")}
        kinds -= {host.groups for host in hosts if host.views and not host.runs("STARTD")}
        for host in hosts:
            is_worker = host.groups in kinds or _goes_by(host.name, workers)
            if host.failure and not host.lacks_htcondor and (_goes_by(host.name, servers) or not is_worker):
                yield Incomplete(host.name, f"it may be the only {missing}, which the change must agree with")


def _central_managers(hosts: Sequence[Host]) -> set[str]:
    names = {address.host for host in hosts if host.views for address in collector_addresses(host)}
    return {form for name in names for form in name_forms(name)}


def _ads(hosts: Sequence[Host]) -> list[Ad]:
    return [ad for host in hosts for daemon in host.daemons_of("COLLECTOR") for ad in daemon.pool_ads or ()]


def _advertised(hosts: Sequence[Host]) -> set[str]:
    """Return the names of the servers that a collector knows, and of an execute host if none was read."""
    ads = _ads(hosts)
    wanted = [ad for ad in ads if ad.kind in _SERVER_ADS]
    if "STARTD" in unseen_roles(hosts):
        wanted += {ad.text("OpSys"): ad for ad in ads if ad.kind == "machine"}.values()
    return {name for ad in wanted for name in names_in(ad)}


def _goes_by(name: str, names: set[str]) -> bool:
    return not names.isdisjoint(name_forms(name))


def _named(targets: Iterable[Target], names: set[str]) -> list[Target]:
    return [target for target in targets if _goes_by(target.name, names) or target.address in names]
