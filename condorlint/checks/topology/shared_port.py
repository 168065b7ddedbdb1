"""Settings that contradict the shared port."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.collectors import collector_addresses, own_collector_ports, target_of
from condorlint.checks import On, Problem, config_check, pool_check
from condorlint.condor.addresses import DEFAULT_PORT
from condorlint.condor.values import as_flag, as_number
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered

_LONGEST_SOCKET_DIR = 90


@config_check("shared-port-conflict")
def shared_port_settings(host: Host) -> Iterator[Problem]:
    view = host.seen_by("MASTER")
    if as_flag(view["USE_SHARED_PORT"], True) is False:
        if "SHARED_PORT" in host.daemons:
            yield Problem(
                "SHARED_PORT is listed while USE_SHARED_PORT is false, so each daemon listens on a port "
                "of its own, which a firewall may block.",
                blame=[view["USE_SHARED_PORT"], view["DAEMON_LIST"]],
                fix="Set USE_SHARED_PORT = True, or take SHARED_PORT out of DAEMON_LIST.",
            )
        return
    folder = view["DAEMON_SOCKET_DIR"]
    # On Linux, the daemons under a master use abstract sockets, which have no folder.
    if host.os == "macos" and len(folder.value) > _LONGEST_SOCKET_DIR and not folder.is_redacted:
        yield Problem(
            f"DAEMON_SOCKET_DIR is longer than {_LONGEST_SOCKET_DIR} characters, which leaves no room for "
            "a socket's name: daemons cannot be reached through the shared port.",
            blame=[folder],
            fix="Set DAEMON_SOCKET_DIR = auto, or use a shorter path.",
        )
    port = as_number(view["COLLECTOR_PORT"], DEFAULT_PORT)
    follows = "COLLECTOR_PORT" in view["SHARED_PORT_PORT"].raw and not view["SHARED_PORT_PORT"].is_configured
    if follows and port not in (DEFAULT_PORT, 0, None) and not host.runs("COLLECTOR"):
        yield Problem(
            f"COLLECTOR_PORT also moves this host's own daemons to port {port:g}, as it is the default of "
            f"SHARED_PORT_PORT. A firewall that opens {DEFAULT_PORT} blocks them.",
            blame=[view["COLLECTOR_PORT"]],
            context=[view["SHARED_PORT_PORT"]],
            fix="Set SHARED_PORT_PORT to the port that you mean, or put the collector's port in COLLECTOR_HOST.",
        )


@pool_check("shared-port-conflict", role="COLLECTOR")
def shared_port_of_collectors(pool: Pool) -> Iterator[Problem]:
    unshared = set()
    for host in pool.running("COLLECTOR"):
        view = host.seen_by("MASTER")
        if as_flag(view["USE_SHARED_PORT"], True) is False:
            unshared.add(host)
        elif view["SHARED_PORT_PORT"].is_configured and as_flag(view["COLLECTOR_USES_SHARED_PORT"], True):
            ports, wanted = own_collector_ports(pool, host), as_number(view["SHARED_PORT_PORT"])
            if wanted and wanted not in ports and all(ports):
                yield Problem(
                    f"SHARED_PORT_PORT is ignored: beside a collector, all daemons listen on the collector's "
                    f"port, {ports.pop():g}. A firewall that opens {wanted:g} blocks them.",
                    blame=[On([host], "SHARED_PORT_PORT", "MASTER")],
                    context=[On([host], "COLLECTOR_HOST", "MASTER")],
                    fix="Put the port in COLLECTOR_HOST on every host, or remove SHARED_PORT_PORT here.",
                )
    for addresses, hosts in pool.group(pool.hosts, collector_addresses).items():
        for address in addresses:
            if not address.sock or (target := target_of(pool, hosts[0], address)) is None:
                continue
            if target in unshared:
                yield Problem(
                    f"COLLECTOR_HOST asks for sock={address.sock} on {target.name}, which has no shared "
                    "port, so the ads do not reach that collector.",
                    blame=[On(hosts, "COLLECTOR_HOST", "MASTER")],
                    context=[On([target], "USE_SHARED_PORT", "MASTER")],
                    fix="Remove ?sock= from the address, or turn on USE_SHARED_PORT on that host.",
                )
            elif target in pool.running("COLLECTOR") and not _may_have_socket(target, address.sock):
                yield Problem(
                    f"COLLECTOR_HOST asks for sock={address.sock} on {target.name}, where no collector has "
                    "that socket, so the ads are lost.",
                    blame=[On(hosts, "COLLECTOR_HOST", "MASTER")],
                    context=[On([target], "COLLECTOR_HOST", "MASTER")],
                    fix="Write sock=collector, or start a collector there with -sock and that name.",
                )


@remembered
def _words_of(host: Host) -> frozenset[str]:
    values = (each.expanded or each.raw for _, each in host.configured())
    return frozenset(word for value in values for word in re.findall(r"[\w.-]+", value.lower()))


def _may_have_socket(host: Host, name: str) -> bool:
    """Whether it is the usual name, or the host's configuration has it anywhere, as in a daemon's arguments."""
    return name.lower() == "collector" or name.lower() in _words_of(host) or host.is_advertised
