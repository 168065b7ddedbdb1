"""Edits that only a restart applies, which after a reconfig show only in the ads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from condorlint.checks import Evidence, Observed, Problem, Result, check
from condorlint.checks.drift.slot_ads import Contradiction, slot_contradictions
from condorlint.checks.drift.unloaded import Unloaded, silent_daemons, unloaded
from condorlint.condor.addresses import matching_addresses
from condorlint.condor.knobs import Action, change_needs
from condorlint.condor.queries import daemon_knobs
from condorlint.condor.values import as_flag, as_number
from condorlint.condor.versions import dotted
from condorlint.model.addresses import ip_of, parse_address
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.report import RUNNING_VS_DISK, Severity
from condorlint.model.settings import plain_name

_RESTART_STARTD = (
    "If the edit is meant, run `condor_restart -peaceful -startd`, which waits for running jobs. If a restart "
    "does not help, look for _CONDOR_ variables in the service's environment."
)
_RESTART_ALL = "If the edit is meant, run `condor_restart -peaceful -master`, which restarts every daemon."
_FUTILE = "A reconfig does not apply this, although the daemons report the new value after one."


@check("restart-needed", needs=Evidence.RUNNING_VALUES, uses=Evidence.ADS)
def restart_needed(host: Host) -> Iterator[Result]:
    yield from silent_daemons(host)
    yield from _old_version(host)
    proved: set[str] = set()
    for startd in host.answering("STARTD"):
        if startd.ads is None:
            continue
        proved.add("MEMORY")
        # Another version makes other slots of the same files.
        if startd.version in (None, host.version):
            yield from (_problem(each, _RESTART_STARTD) for each in slot_contradictions(host, startd))
    for each in _address_contradictions(host):
        proved.update(plain_name(setting.name) for setting in each.settings)
        yield _problem(each, _RESTART_ALL)
    by_knob: dict[str, list[Unloaded]] = {}
    for found in unloaded(host, [knob for knob in _asked_restart_knobs() if knob not in proved]):
        by_knob.setdefault(found.disk.name, []).append(found)
    for name, alike in by_knob.items():
        settings = list(dict.fromkeys((alike[0].disk, alike[0].root)))
        what = f"The daemons run with an older value of {name}."
        fix = _RESTART_STARTD if change_needs(name).daemon == "STARTD" else _RESTART_ALL
        yield _problem(Contradiction(what, settings, [found.observed for found in alike]), fix)


@cache
def _asked_restart_knobs() -> Sequence[str]:
    asked = {knob for knobs in daemon_knobs(windows=True).values() for knob in knobs}
    return sorted(knob for knob in asked if change_needs(knob).action is Action.RESTART)


def _problem(found: Contradiction, fix: str) -> Problem:
    return Problem(f"{found.what} {_FUTILE}", found.settings, found.observed, fix=fix, drift=RUNNING_VS_DISK)


def _old_version(host: Host) -> Iterator[Problem]:
    behind = [
        Observed("CondorVersion", dotted(daemon.version), f"running {daemon.name.lower()}")
        for daemon in host.daemons.values()
        if daemon.version and daemon.version != host.version
    ]
    if not behind or host.version is None:
        return
    by_itself = host.seen_by("MASTER")["MASTER_NEW_BINARY_RESTART"].value.upper()[:2] not in ("NE", "NO")
    outlook = (
        "The master restarts them by itself within minutes, or when their jobs have drained."
        if by_itself
        else "MASTER_NEW_BINARY_RESTART keeps the master from restarting them, so new jobs mix both versions."
    )
    yield Problem(
        f"HTCondor {dotted(host.version)} is installed, and daemons of another version still run. {outlook}",
        blame=behind,
        severity=Severity.INFO if by_itself else None,
        fix="If this lasts, run `condor_restart -peaceful -master`.",
        subject="version",
        drift=RUNNING_VS_DISK,
    )


def _address_contradictions(host: Host) -> Iterator[Contradiction]:
    master = host.daemons.get("MASTER")
    address = parse_address(master.address) if master and master.settings and master.address else None
    if master is None or address is None:
        return
    view = host.seen_by("MASTER")
    if view["TCP_FORWARDING_HOST"]:
        return
    origin = "running master"
    interface = view["NETWORK_INTERFACE"]
    if _is_from_files(master, "NETWORK_INTERFACE") and _excludes(interface.value, address.host, host):
        what = "The daemons still listen on an address that NETWORK_INTERFACE no longer allows."
        yield Contradiction(what, [interface], [Observed("MyAddress", address.host, origin)])
    # Beside a collector, the shared port follows the collector's own settings.
    if address.sock is None or host.runs("COLLECTOR") or not _is_from_files(master, "USE_SHARED_PORT"):
        return
    port = view["SHARED_PORT_PORT"]
    if as_flag(view["USE_SHARED_PORT"], True) is False:
        what = "The daemons still use the shared port, which USE_SHARED_PORT turns off."
        yield Contradiction(what, [view["USE_SHARED_PORT"]], [Observed("MyAddress", "?sock=...", origin)])
    elif (
        port.is_configured and not view["SHARED_PORT_ARGS"] and as_number(port) not in (None, 0, address.port)
    ):
        what = "The daemons still listen on another port than SHARED_PORT_PORT gives."
        yield Contradiction(what, [port], [Observed("port", str(address.port), origin)])


def _is_from_files(daemon: Daemon, knob: str) -> bool:
    running = daemon.settings.get(knob)
    return running is None or running.origin.is_file or not running.is_configured


def _excludes(pattern: str, address: str, host: Host) -> bool:
    if pattern in ("", "*", address) or (listening := ip_of(address)) is None:
        return False
    interfaces = host.system.interfaces if host.system else None
    allowed = [ip for text in matching_addresses(pattern, interfaces or ()) if (ip := ip_of(text))]
    return any(ip.version == listening.version for ip in allowed) and listening not in allowed
