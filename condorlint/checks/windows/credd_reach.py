"""A CREDD_HOST that leads to no credd."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.checks import Citation, Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.model.addresses import host_in, ip_of, parse_address
from condorlint.model.ads import Ad
from condorlint.model.facts import DaemonState
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.secrets import is_redacted

_EFFECT = "Execute hosts advertise no LocalCredd, run_as_owner jobs stay idle, and condor_store_cred fails."
_PORT_ARGUMENT = re.compile(r"(?:^|\s)-p(?:ort)?\s+([0-9]{1,9})")
_Cause = tuple[str, list[Citation]]


def _view(host: Host) -> str:
    return "STARTD" if host.runs("STARTD") else "SUBMIT" if host.runs("SCHEDD") else "TOOL"


@pool_check("credd-unreachable", uses=Evidence.RUNNING_VALUES | Evidence.COLLECTOR_ADS)
def credd_unreachable(pool: Pool) -> Iterator[Result]:
    windows = (host for host in pool.hosts if host.is_windows)
    groups = pool.group(windows, lambda host: (host.seen_by(_view(host))["CREDD_HOST"].value, _view(host)))
    ads = pool.collector_ads("credd") if groups else []
    for (address, view), hosts in groups.items():
        if not address or is_redacted(address):
            continue
        credd = pool.find(address)
        if credd in pool.unread:
            yield Unknown("the host that CREDD_HOST names could not be read", hosts)
        # On its own host the credd is found without the collector.
        elif cause := _cause(pool, address, credd, ads, is_local=hosts == [credd]):
            yield Problem(f"{cause[0]} {_EFFECT}", blame=[On(hosts, "CREDD_HOST", view)], context=cause[1])


def _cause(pool: Pool, address: str, credd: Host | None, ads: list[Ad], is_local: bool) -> _Cause | None:
    name, parsed = host_in(address), parse_address(address)
    if parsed is None and address.partition("?")[0].endswith((":", ":>")):
        return "CREDD_HOST ends in a colon: its port is empty, as $(CREDD_PORT) is by default from 25.0.", []
    if credd is not None:
        if not credd.runs("CREDD"):
            return "The host that CREDD_HOST names runs no credd.", [On([credd], "DAEMON_LIST", "MASTER")]
        if not credd.is_windows:
            row = Observed("operating system", credd.os, hosts=[credd])
            return "The host that CREDD_HOST names is not Windows, so its credd keeps no passwords.", [row]
        if all(each.state is DaemonState.STOPPED for each in credd.daemons_of("CREDD")):
            row = Observed("credd", "stopped", hosts=[credd])
            return "The credd that CREDD_HOST names is not running.", [row]
        if parsed is None:
            return "The port in CREDD_HOST is no number.", []
    if parsed and (port := parsed.port) is not None:
        actual = _port_of(credd, ads) if credd is not None and not parsed.sock else None
        if credd is None or actual in (None, port):
            return None
        row = Observed("credd's port", str(actual), hosts=[credd])
        return f"The credd does not listen on port {port}.", [row]
    if is_local or not pool.collectors or ip_of(name) is not None:
        return None
    known = sorted({(ad.text("Name") or "").lower() for ad in ads})
    # A client completes a short name, but the credd advertises its own CREDD_HOST as it is written.
    full_name = credd.full_hostname if credd is not None and "." not in name else name
    if any(each == full_name or (credd is None and each.startswith(f"{name}.")) for each in known):
        return None
    row = Observed("credd ads", ", ".join(known) or None, "collector", list(pool.collectors))
    cause = (
        f"CREDD_HOST has no port, so clients ask the collector for a credd named {full_name}: it has none."
    )
    return cause, [row]


def _port_of(credd: Host, ads: list[Ad]) -> int | None:
    """Where the credd listens, or else where its arguments will put it."""
    addresses = [each.address for each in credd.answering("CREDD")]
    addresses += [ad.text("MyAddress") for ad in ads if ad.machine == credd.full_hostname]
    if address := parse_address(next(filter(None, addresses), "")):
        return address.port
    argument = _PORT_ARGUMENT.search(credd.seen_by("MASTER")["CREDD_ARGS"].value)
    return int(argument[1]) if argument else None
