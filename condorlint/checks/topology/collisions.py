"""Daemons that share what must be their own."""

from __future__ import annotations

import ntpath
import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from condorlint.analysis.collectors import (
    collector_addresses,
    is_standby_capable,
    means_own_machine,
    target_of,
)
from condorlint.checks import On, Problem, config_check, pool_check
from condorlint.model.addresses import parse_address
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Setting

_QUEUE = "each loads the other's jobs at a restart, and the queue is corrupted"
_STATE = {
    "SCHEDD": {
        "SPOOL": "they overwrite and delete each other's job files",
        "JOB_QUEUE_LOG": _QUEUE,
        "HISTORY": "their finished jobs are mixed up, and rotation loses some",
    },
    "STARTD": {"EXECUTE": "each deletes the other's running jobs when it starts"},
    "NEGOTIATOR": {"SPOOL": "they overwrite each other's accounting data"},
}
_NAMED = ("SCHEDD", "STARTD", "NEGOTIATOR")
_ONE_NAME = "clients that look one up by name may get the other"
_LOG = "their lines are mixed, and rotation loses some"
_NO_FILE = re.compile(r"syslog|nul|[12]>|/dev/.*", re.IGNORECASE)
_OVERRIDING_ARGUMENT = re.compile(r"(?<!\S)-(?:n|na|name|l|log|a|append|c|config|d|dynamic)(?!\S)")


@config_check("daemons-collide")
def shared_on_one_host(host: Host) -> Iterator[Problem]:
    claims: dict[tuple[str, str], list[tuple[str, Setting]]] = {}
    for daemon in host.daemons.values():
        for effect, value, setting in _claims(host, daemon):
            claims.setdefault((effect, value), []).append((daemon.name, setting))
    shared = {key: owners for key, owners in claims.items() if len(owners) > 1}
    # Files in a shared spool are shared because it is.
    spools = tuple(value + "/" for (effect, value) in shared if effect == _STATE["SCHEDD"]["SPOOL"])
    for (effect, value), owners in shared.items():
        if value.startswith(spools):
            continue
        knob = owners[-1][1].name.rpartition(".")[2]
        names = [name for name, _ in owners]
        yield Problem(
            f"{' and '.join(names)} have the same {knob}, so {effect}.",
            blame=list(dict.fromkeys(setting for _, setting in owners)),
            knobs=[knob],
            severity=Severity.WARNING if effect == _LOG else None,
            fix=f"Give each its own, for example with {host.daemons[names[-1]].local_name or names[-1]}.{knob}.",
            subject=" ".join(names),
        )


def _claims(host: Host, daemon: Daemon) -> Iterator[tuple[str, str, Setting]]:
    """Each value that the daemon needs for itself: what goes wrong when shared, the value, and its setting."""
    master, view, subsystem = host.seen_by("MASTER"), host.seen_by(daemon.name), daemon.subsystem
    # The master can hand a daemon other values than the files have.
    if "condor_" in master[f"{daemon.name}_ENVIRONMENT"].raw.lower():
        return
    if _OVERRIDING_ARGUMENT.search(master[f"{daemon.name}_ARGS"].value):
        return
    paths = [(effect, view[knob]) for knob, effect in _STATE.get(subsystem, {}).items()]
    if subsystem == "NEGOTIATOR" and view["ACCOUNTANT_DATABASE_FILE"].is_configured:
        paths = [(paths[0][0], view["ACCOUNTANT_DATABASE_FILE"])]
    for suffix, effect in (("LOG", _LOG), ("ADDRESS_FILE", "local tools reach whichever wrote it last")):
        setting = view[f"{subsystem}_{suffix}"]
        # A daemon with a local name takes these two only from knobs with that prefix.
        if not daemon.local_name or setting.name.upper().startswith(f"{daemon.local_name.upper()}."):
            paths.append((effect, setting))
    for effect, setting in paths:
        if setting and not setting.is_redacted and not _NO_FILE.fullmatch(setting.value):
            path = ntpath.normcase(setting.value).replace("\\", "/") if host.is_windows else setting.value
            yield effect, posixpath.normpath(path), setting
    if subsystem in _NAMED:
        name = view[f"{subsystem}_NAME"]
        yield _ONE_NAME, f"{subsystem} {name.value.lower()}", name


@pool_check("daemons-collide")
def shared_ad_name(pool: Pool) -> Iterator[Problem]:
    for subsystem in ("CREDD", "SCHEDD", "STARTD"):
        knob = "CREDD_HOST" if subsystem == "CREDD" else f"{subsystem}_NAME"
        claims: dict[str, list[tuple[Host, str]]] = {}
        for host in pool.running(subsystem):
            for daemon in host.daemons_of(subsystem):
                name = (host.seen_by(daemon.name)[knob].expanded or "").lower()
                # HTCondor adds the host's name to a daemon name without an @.
                if "@" in name or (name and subsystem == "CREDD"):
                    claims.setdefault(name, []).append((host, daemon.name))
        for name, owners in claims.items():
            rivals = _sharing_a_collector(pool, owners)
            if len({host for host, _ in rivals}) > 1:
                yield from _namesakes(pool, subsystem, knob, name, rivals)


def _sharing_a_collector(pool: Pool, daemons: list[tuple[Host, str]]) -> list[tuple[Host, str]]:
    """The daemons that report to a collector to which another of them reports."""
    collectors = {
        (host, daemon): {
            target_of(pool, host, each) or each.host for each in collector_addresses(host, daemon)
        }
        for host, daemon in daemons
    }
    reports = Counter(collector for each in collectors.values() for collector in each)
    return [daemon for daemon, own in collectors.items() if any(reports[each] > 1 for each in own)]


def _namesakes(
    pool: Pool, subsystem: str, knob: str, name: str, owners: list[tuple[Host, str]]
) -> Iterator[Problem]:
    intruders = [(host, daemon) for host, daemon in owners if not is_standby_capable(host, daemon)]
    fix = f"Give each its own {knob}, or put them all under MASTER_HA_LIST."
    address = parse_address(name)
    if subsystem == "CREDD" and address is not None:
        if means_own_machine(address):
            return
        intruders = [each for each in intruders if each[0] is not target_of(pool, each[0], address)]
        fix = "Take CREDD out of DAEMON_LIST on every host but the one that CREDD_HOST names."
    if intruders:
        hosts, blamed = [host for host, _ in intruders], set(intruders)
        listing = [On(hosts, "DAEMON_LIST", "MASTER")] if subsystem == "CREDD" else []
        yield Problem(
            f"Several hosts advertise a {subsystem.lower()} named {name}, so {_ONE_NAME}.",
            blame=[*listing, *(On([host], knob, daemon) for host, daemon in intruders)],
            context=[On([host], knob, daemon) for host, daemon in owners if (host, daemon) not in blamed],
            fix=fix,
            subject=f"{subsystem} {name}",
        )
