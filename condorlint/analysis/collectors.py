"""Which collectors a host reports to, and what they have heard."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.condor.addresses import DEFAULT_PORT
from condorlint.condor.values import as_number
from condorlint.model.addresses import Address, parse_address, parse_addresses
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.settings import Config

# For each daemon that advertises itself: the kind of its ad, and the knob that says how often it is sent.
ADVERTISERS = {
    "MASTER": ("daemonmaster", "MASTER_UPDATE_INTERVAL"),
    "STARTD": ("machine", "UPDATE_INTERVAL"),
    "SCHEDD": ("scheduler", "SCHEDD_INTERVAL"),
    "NEGOTIATOR": ("negotiator", "NEGOTIATOR_UPDATE_INTERVAL"),
}
DEFAULT_INTERVAL = 300
# Other loopback addresses can tell apart hosts that share a kernel.
_OWN_MACHINE = frozenset({"127.0.0.1", "127.0.1.1", "::1", "localhost", "localhost.localdomain"})
_PORT_ARGUMENT = re.compile(r"(?<!\S)-p\w*\s+([0-9]{1,5})")


def means_own_machine(address: Address) -> bool:
    return address.host in _OWN_MACHINE


def default_port(view: Config) -> float | None:
    return as_number(view["COLLECTOR_PORT"], DEFAULT_PORT)


def target_of(pool: Pool, host: Host, address: Address) -> Host | None:
    """The inventory host that `address` means when `host` uses it."""
    if means_own_machine(address):
        return host
    found = pool.find(address.host)
    if found is not None:
        # A config tree has the controller's address.
        is_borrowed = found.basis is not Basis.LIVE and found.config["IP_ADDRESS"].expanded == address.host
        return None if is_borrowed else found
    return next((each for each in pool.running("COLLECTOR") if address.host in _other_names(each)), None)


def _other_names(host: Host) -> Iterator[str]:
    yield (host.config["HOST_ALIAS"].expanded or "").lower()
    yield (host.config["TCP_FORWARDING_HOST"].expanded or "").lower()
    if host.basis is Basis.LIVE and host.system is not None:
        yield from (address for _, address in host.system.interfaces or ())
    else:
        yield host.config["NETWORK_INTERFACE"].expanded or ""


def collector_addresses(host: Host, view: str = "MASTER") -> tuple[Address, ...]:
    return parse_addresses(host.seen_by(view)["COLLECTOR_HOST"].expanded or "")


def collectors_of(pool: Pool, host: Host, view: str = "MASTER") -> list[Host | None]:
    """The hosts that COLLECTOR_HOST names, with None for a name that the inventory lacks."""
    return [target_of(pool, host, each) for each in collector_addresses(host, view)]


def collectors_in_use(pool: Pool) -> set[Host]:
    """The collector hosts to which some other host reports."""
    groups = pool.group(pool.hosts, collector_addresses)
    return {
        target
        for addresses, hosts in groups.items()
        for address in addresses
        if not means_own_machine(address)
        and (target := target_of(pool, hosts[0], address)) is not None
        and target.runs("COLLECTOR")
        and hosts != [target]
    }


def own_collector_ports(pool: Pool, host: Host) -> set[float | None]:
    """The ports that the master may give its collector, which prefers its own entry of COLLECTOR_HOST."""
    view = host.seen_by("MASTER")
    entries = [(each, target_of(pool, host, each)) for each in collector_addresses(host)]
    own = [each for each, target in entries if target is host and not each.sock]
    if own:
        return {default_port(view) if own[0].port is None else own[0].port}
    aliases = {each.port for each, target in entries if target is None and each.port is not None}
    return {default_port(view), as_number(view["SHARED_PORT_PORT"], DEFAULT_PORT), *aliases}


def collector_ports(pool: Pool, host: Host) -> set[float | None]:
    """Every port on which a collector of the host may listen, with None for one that cannot be told."""
    ports = own_collector_ports(pool, host)
    for daemon in host.daemons_of("COLLECTOR"):
        arguments = host.seen_by("MASTER")[f"{daemon.name}_ARGS"].expanded or ""
        given = {int(port) for port in _PORT_ARGUMENT.findall(arguments)}
        ports |= given
        if daemon.name != "COLLECTOR" and not given and "-sock" not in arguments:
            ports.add(None)
        if daemon.address and (address := parse_address(daemon.address)):
            ports.add(address.port)
    return ports


def address_written_at(host: Host, subsystem: str) -> int | None:
    """When the daemon last wrote its address file, which it does at start and at each reconfig."""
    fact = host.files.get(host.seen_by(subsystem)[f"{subsystem}_ADDRESS_FILE"].expanded or "")
    return fact.modified if fact else None


def is_standby_capable(host: Host, name: str) -> bool:
    """Whether the master starts this daemon only while the host is the active one of several."""
    view = host.seen_by("MASTER")
    return name in map(str.upper, view["MASTER_HA_LIST"].items) or bool(view[f"MASTER_{name}_CONTROLLER"])
