"""A host's own address and name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.collectors import collectors_in_use
from condorlint.checks import (
    Evidence,
    Observed,
    On,
    Problem,
    Result,
    Unknown,
    check,
    config_check,
    pool_check,
)
from condorlint.condor.addresses import is_loopback, matching_addresses
from condorlint.condor.values import as_flag
from condorlint.model.addresses import ip_of, parse_address
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Config

_RULE = "network-identity-invalid"
_ABORT = "Daemons abort when they start, while tools only print a message."
_PROTOCOLS = {4: "ENABLE_IPV4", 6: "ENABLE_IPV6"}
_IPV4_PATTERN = re.compile(r"[0-9.*,\s]+")


def _enabled(view: Config, protocol: int) -> bool | None:
    """Whether the protocol is switched on, or None for `auto` and for an invalid value."""
    setting = view[_PROTOCOLS[protocol]]
    return None if setting.value.lower() in ("", "auto") else as_flag(setting)


@config_check(_RULE)
def protocols_and_domain(host: Host) -> Iterator[Problem]:
    view = host.seen_by("MASTER")
    address = ip_of(view["NETWORK_INTERFACE"].value)
    if _enabled(view, 4) is False and _enabled(view, 6) is False:
        yield Problem(f"IPv4 and IPv6 are both off. {_ABORT}", blame=[view[k] for k in _PROTOCOLS.values()])
    elif address is not None:
        for protocol, knob in _PROTOCOLS.items():
            if _enabled(view, protocol) is (protocol != address.version):
                yield Problem(
                    f"NETWORK_INTERFACE is one IPv{address.version} address, which contradicts {knob}. {_ABORT}",
                    blame=[view["NETWORK_INTERFACE"], view[knob]],
                )
    if as_flag(view["NO_DNS"]) and not view["DEFAULT_DOMAIN_NAME"]:
        yield Problem(
            "NO_DNS is true without DEFAULT_DOMAIN_NAME, so daemons cannot make host names from addresses.",
            blame=[view["NO_DNS"], view["DEFAULT_DOMAIN_NAME"]],
            fix="Set DEFAULT_DOMAIN_NAME to the same domain on every host.",
        )


@check(_RULE, needs=Evidence.SYSTEM)
def interface_absent(host: Host) -> Iterator[Result]:
    view = host.seen_by("MASTER")
    setting = view["NETWORK_INTERFACE"]
    pattern = setting.value
    required = [protocol for protocol in _PROTOCOLS if _enabled(view, protocol)]
    if pattern in ("", "*") and not required:
        return
    interfaces = host.system.interfaces if host.system else None
    if not interfaces:
        yield Unknown("the host's network interfaces could not be listed")
        return
    literal = ip_of(pattern)
    if literal is not None:
        if literal.is_loopback or any(ip_of(address) == literal for _, address in interfaces):
            return
        binds_all = as_flag(view["BIND_ALL_INTERFACES"], True)
        # A public address in front of a NAT is advertised this way on purpose.
        if not (binds_all and literal.is_global):
            effect = "advertise an address at which they cannot be reached" if binds_all else "cannot listen"
            yield Problem(
                f"NETWORK_INTERFACE is an address that the host does not have, so its daemons {effect}.",
                blame=[setting],
                severity=Severity.WARNING if binds_all else Severity.ERROR,
            )
        return
    versions = {ip.version for each in matching_addresses(pattern, interfaces) if (ip := ip_of(each))}
    versions -= {protocol for protocol in _PROTOCOLS if _enabled(view, protocol) is False}
    if not versions and (host.is_windows or ":" in pattern) and not _IPV4_PATTERN.fullmatch(pattern):
        yield Unknown("NETWORK_INTERFACE may be another name of an interface")
    elif not versions:
        listed = Observed("interfaces", ", ".join(sorted({name for name, _ in interfaces})))
        yield Problem(f"NETWORK_INTERFACE matches no usable interface. {_ABORT}", [setting], [listed])
    else:
        for protocol in set(required) - versions:
            yield Problem(
                f"IPv{protocol} is required, but no allowed interface has such an address. {_ABORT}",
                blame=[view[_PROTOCOLS[protocol]]],
                context=[setting],
            )


@pool_check(_RULE, uses=Evidence.RUNNING_VALUES)
def loopback_advertised(pool: Pool) -> Iterator[Problem]:
    groups = pool.group(pool.hosts, _loopback_address)
    if not any(groups):
        return
    # A host with a collector that no other uses is a pool of its own.
    in_use = collectors_in_use(pool)
    members = {
        address: [host for host in hosts if host in in_use or not host.runs("COLLECTOR")]
        for address, hosts in groups.items()
    }
    for address, hosts in members.items():
        # Hosts that share a kernel can reach each other on distinct loopback addresses.
        if address and hosts and (members.get("") or len(hosts) > 1):
            yield Problem(
                "These hosts advertise a loopback address, so other hosts cannot connect to them and "
                "matched jobs never start.",
                blame=[On(hosts, "NETWORK_INTERFACE", "MASTER")],
                context=[Observed("address", address, hosts=hosts)],
                fix="Set NETWORK_INTERFACE to an interface that the pool can reach, and restart HTCondor.",
                subject="loopback",
            )


def _loopback_address(host: Host) -> str | None:
    """The host's loopback address, "" if others can reach it, or None if that is not known."""
    view = host.seen_by("MASTER")
    pattern = view["NETWORK_INTERFACE"].value
    if view["CCB_ADDRESS"] or view["TCP_FORWARDING_HOST"]:
        return None
    if pattern in ("lo", "lo0") or (is_loopback(pattern) and "," not in pattern):
        return pattern if ip_of(pattern) else "127.0.0.1"
    if host.basis is not Basis.LIVE:
        return ""
    master = host.daemons.get("MASTER")
    address = parse_address(master.address) if master and master.address else None
    return None if address is None else address.host if is_loopback(address.host) else ""


@pool_check(_RULE)
def host_name_shared(pool: Pool) -> Iterator[Problem]:
    for name, namesakes in pool.group(pool.hosts, lambda host: host.full_hostname).items():
        if len(namesakes) == 1:
            continue
        for hosts in pool.group(namesakes, _daemon_names).values():
            # One machine that the inventory lists twice has one master.
            masters = {getattr(host.daemons.get("MASTER"), "address", None) or host.name for host in hosts}
            if len(masters) > 1:
                yield Problem(
                    f"Several hosts call themselves {name}, so their ads are taken for each other's and "
                    "commands reach the wrong one.",
                    blame=[On(hosts, "FULL_HOSTNAME"), On(hosts, "NETWORK_HOSTNAME")],
                    fix="Give each host a name of its own, in the system or in NETWORK_HOSTNAME, and restart.",
                    subject=name,
                )


def _daemon_names(host: Host) -> tuple[str, ...]:
    return tuple(host.seen_by(role)[f"{role}_NAME"].value for role in ("MASTER", "STARTD", "SCHEDD"))
