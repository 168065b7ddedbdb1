"""Hosts that advertise the address and port of another host's daemons."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, On, Problem, pool_check
from condorlint.condor.addresses import DEFAULT_PORT, is_loopback
from condorlint.condor.values import as_flag, as_number
from condorlint.model.addresses import ip_of
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_KNOBS = ("TCP_FORWARDING_HOST", "NETWORK_INTERFACE")


@pool_check("network-identity-invalid", uses=Evidence.SYSTEM)
def address_of_another_host(pool: Pool) -> Iterator[Problem]:
    claims: dict[tuple[Host | str, int], list[tuple[Host, str]]] = {}
    for claim, hosts in pool.group(pool.hosts, _claim).items():
        if claim is not None:
            knob, name, port = claim
            claims.setdefault((pool.find(name) or name, port), []).extend((host, knob) for host in hosts)
    for (owner, port), claimants in claims.items():
        others = [(host, knob) for host, knob in claimants if not _is_the_same_machine(host, owner)]
        if isinstance(owner, str):
            if len({host.full_hostname for host, _ in others}) < 2:
                continue
            fault = f"Several hosts advertise {owner}, port {port}, where at most one of them can be reached."
        elif others and owner not in pool.unread and _shared_port(owner) == port:
            fault = (
                f"These hosts advertise port {port} of {owner.name}, where that host's own daemons listen."
            )
        else:
            continue
        yield Problem(
            f"{fault} Connections that are meant for them end there, and matched jobs never start.",
            blame=[On([host], knob, "MASTER") for host, knob in others],
            fix="Give each host its own address, or its own SHARED_PORT_PORT that is forwarded to it.",
            subject="address",
        )


def _is_the_same_machine(host: Host, owner: Host | str) -> bool:
    return isinstance(owner, Host) and host.full_hostname == owner.full_hostname


def _claim(host: Host) -> tuple[str, str, int] | None:
    """The knob that chooses the host's public address, that address, and the port of its daemons."""
    view = host.seen_by("MASTER")
    forwarding, interface = (view[knob].value.lower() for knob in _KNOBS)
    if not forwarding and (not ip_of(interface) or is_loopback(interface)):
        return None
    if view["CCB_ADDRESS"] or view["PRIVATE_NETWORK_NAME"].is_configured:
        return None  # Peers reach such a host through its broker or on its private address.
    if (port := _shared_port(host)) is None:
        return None
    return (_KNOBS[0], forwarding, port) if forwarding else (_KNOBS[1], interface, port)


def _shared_port(host: Host) -> int | None:
    """The one fixed port of the host's daemons, if they have one."""
    view = host.seen_by("MASTER")
    port = as_number(view["SHARED_PORT_PORT"], DEFAULT_PORT)
    return int(port) if port and as_flag(view["USE_SHARED_PORT"], True) else None
