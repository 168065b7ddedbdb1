"""Hosts on private networks that cannot be reached, with or without a connection broker (CCB)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.collectors import target_of
from condorlint.checks import Evidence, On, Problem, pool_check
from condorlint.condor.macro_chain import macro_chain
from condorlint.condor.values import as_flag
from condorlint.model.addresses import Address, is_private, parse_addresses
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_STREAMING_SINCE = (25, 12, 0)


class _Side(NamedTuple):
    brokers: tuple[Address, ...]
    # None for a network of the host's own, which is the default.
    network: str | None
    forwarded: bool
    streams: bool


@pool_check("ccb-unreachable", uses=Evidence.SYSTEM)
def ccb_unreachable(pool: Pool) -> Iterator[Problem]:
    submitters, executors = _sides(pool, "SCHEDD"), _sides(pool, "STARTD")
    for role, sides in (("SCHEDD", submitters), ("STARTD", executors)):
        for side, hosts in sides.items():
            yield from _brokers_without_collector(pool, side, hosts, role)
    for near, access_points in submitters.items():
        cut_off = [
            host
            for far, hosts in executors.items()
            if not _connects(pool, near, far, hosts[0])
            for host in hosts
            if access_points != [host]
        ]
        if cut_off:
            yield Problem(
                "This access point and some execute hosts are both behind CCB on different private networks, "
                "so neither can connect to the other: jobs match and never start.",
                blame=[On(access_points, "CCB_ADDRESS", "SCHEDD")],
                context=[On(cut_off, "CCB_ADDRESS", "STARTD"), On(cut_off, "PRIVATE_NETWORK_NAME", "STARTD")],
                subject="both sides",
            )
    yield from _hidden_without_broker(pool, {side.network for side in executors})


def _hidden_without_broker(pool: Pool, brokered: set[str | None]) -> Iterator[Problem]:
    access_points = pool.running("SCHEDD")
    if not access_points or not pool.is_whole or any(map(_has_private_address, access_points)):
        return
    theirs = {host.seen_by("SCHEDD")["PRIVATE_NETWORK_NAME"].value for host in access_points}
    for network, hosts in pool.group(pool.running("STARTD"), _closed_network).items():
        if network and network not in theirs:
            yield Problem(
                "These hosts have only an address on a private network that no access point shares, and no "
                "broker. Unless that network is routed, jobs match and never start.",
                blame=[On(hosts, "PRIVATE_NETWORK_NAME", "STARTD"), On(hosts, "NETWORK_INTERFACE", "STARTD")],
                knobs=["CCB_ADDRESS"],
                # Only the brokers of their neighbours show that it is not routed.
                severity=None if network in brokered else Severity.INFO,
                fix="Set CCB_ADDRESS = $(COLLECTOR_HOST) on them.",
                subject="broker missing",
            )


def _closed_network(host: Host) -> str | None:
    """The private network that the site names for a startd, if its files give no way in from outside."""
    view = host.seen_by("STARTD")
    name = view["PRIVATE_NETWORK_NAME"]
    if not name.is_site_written or host.runs("SCHEDD") or view["CCB_ADDRESS"] or view["TCP_FORWARDING_HOST"]:
        return None
    return name.value if is_private(view["NETWORK_INTERFACE"].value) else None


def _has_private_address(host: Host) -> bool:
    view = host.seen_by("SCHEDD")
    addresses = [view["NETWORK_INTERFACE"].value, view["PRIVATE_NETWORK_INTERFACE"].value]
    if host.basis is Basis.LIVE and host.system:
        addresses += [address for _, address in host.system.interfaces or ()]
    return any(map(is_private, addresses))


def _sides(pool: Pool, role: str) -> dict[_Side, list[Host]]:
    def side(host: Host) -> _Side:
        view = host.seen_by(role)
        network = view["PRIVATE_NETWORK_NAME"].value
        return _Side(
            parse_addresses(view["CCB_ADDRESS"].value),
            None if network.lower() in ("", host.full_hostname) else network,
            bool(view["TCP_FORWARDING_HOST"]),
            _streams(host, role, "CCB_CLIENT_STREAMING"),
        )

    return pool.group((host for host in pool.running(role) if host.seen_by(role)["CCB_ADDRESS"].raw), side)


def _streams(host: Host, role: str, knob: str) -> bool:
    is_recent = host.version is None or host.version >= _STREAMING_SINCE
    return is_recent and as_flag(host.seen_by(role)[knob], True) is not False


def _connects(pool: Pool, near: _Side, far: _Side, executor: Host) -> bool:
    if not near.brokers or not far.brokers or near.forwarded or far.forwarded:
        return True
    if near.network is not None and near.network == far.network:
        return True
    brokers = (target_of(pool, executor, each) for each in far.brokers)
    return near.streams and any(
        broker is None or _streams(broker, "COLLECTOR", "CCB_SERVER_STREAMING") for broker in brokers
    )


def _brokers_without_collector(pool: Pool, side: _Side, hosts: list[Host], role: str) -> Iterator[Problem]:
    view = hosts[0].seen_by(role)
    for address in side.brokers:
        broker = target_of(pool, hosts[0], address)
        if broker is not None and broker not in pool.unread and not broker.runs("COLLECTOR"):
            root = macro_chain(view, view["CCB_ADDRESS"], address.host)[-1]
            yield Problem(
                f"CCB_ADDRESS names {address.host}, which runs no collector and so is no broker. "
                "Peers cannot connect back, and jobs match but never start.",
                blame=[On(hosts, root.name, role)],
                knobs=["CCB_ADDRESS"],
                severity=Severity.ERROR,
                fix="Name a host that runs a collector, usually with CCB_ADDRESS = $(COLLECTOR_HOST).",
                subject="no broker",
            )
