"""Trouble that shows in the daemons' logs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.collectors import ADVERTISERS
from condorlint.analysis.logs import (
    LogLine,
    configured_at,
    exits_of,
    fatal_errors_at,
    last_time,
    log_of,
    ongoing,
)
from condorlint.checks import Evidence, Observed, Result, Unknown, pool_check
from condorlint.checks.problems import LAST_WORDS_ROW, SYMPTOM_ROW
from condorlint.checks.queue.symptom_problems import quoted, symptom_problem
from condorlint.condor.symptoms import Symptom, symptoms
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_LOGS = Evidence.LOGS | Evidence.RUNNING_VALUES
# Of two daemons that cannot talk, the earlier one is cut off from the pool, and gets the finding.
_FROM_THE_EDGE = ("STARTD", "SCHEDD", "MASTER", "NEGOTIATOR", "COLLECTOR")


def _unread_logs(pool: Pool, *subsystems: str) -> Iterator[Unknown]:
    for host in pool.hosts:
        daemons = [daemon for each in subsystems for daemon in host.daemons_of(each)]
        if any(daemon.log is None for daemon in daemons):
            yield Unknown("a daemon's log was not read", [host], lacks=Evidence.LOGS)
        elif any(not line.time for daemon in daemons for line in log_of(host, daemon.name)[-1:]):
            yield Unknown("the times in a daemon's log cannot be read; see DEBUG_TIME_FORMAT", [host])


@pool_check("slot-refuses-jobs", role="STARTD", uses=_LOGS)
def slot_refuses_jobs(pool: Pool) -> Iterator[Result]:
    yield from _unread_logs(pool, "STARTD")
    symptom = symptoms()["claim-refused"]
    refusing = {}
    for host in pool.running("STARTD"):
        for startd in host.answering("STARTD"):
            lines = [line for line in log_of(host, startd.name) if line.symptom == symptom.name]
            since = max(configured_at(host, startd.name), last_time(host, symptom.over_with)) if lines else 0
            if lines := ongoing(host, lines, since):
                refusing[host] = lines
    for host, lines in refusing.items():
        count = Observed(SYMPTOM_ROW, f"the last {len(lines)} matches were refused", lines[-1].file, [host])
        yield symptom_problem(pool, symptom, host, [count, quoted(lines[-1], host)], refusing)


@pool_check("daemon-keeps-exiting", uses=_LOGS)
def daemon_keeps_exiting(pool: Pool) -> Iterator[Result]:
    yield from _unread_logs(pool, "MASTER")
    # One that is down just now is reported as stopped, with its last words.
    exiting = {
        (host, name): exits
        for host in pool.hosts
        for name, daemon in host.daemons.items()
        if not daemon.is_down
        and (exits := exits_of(host, name))
        and (exits := ongoing(host, exits, configured_at(host)))
    }
    failing = {host for host, _ in exiting}
    for (host, name), exits in exiting.items():
        evidence = [
            Observed(SYMPTOM_ROW, f"{name} has failed {len(exits)} times", exits[-1].file, [host]),
            quoted(exits[-1], host),
            *(
                Observed(LAST_WORDS_ROW, each.text, each.file, [host])
                for each in fatal_errors_at(host, name, exits)
            ),
        ]
        yield symptom_problem(pool, symptoms()["daemon-exited"], host, evidence, failing, name)


class _End(NamedTuple):
    host: Host
    subsystem: str


class _Connection(NamedTuple):
    symptom: Symptom
    # The host in whose log it failed.
    witness: Host
    cut_off: _End
    other: _End


@pool_check("daemon-refused", uses=_LOGS | Evidence.COLLECTOR_ADS)
def daemon_refused(pool: Pool) -> Iterator[Result]:
    yield from _unread_logs(pool, *_FROM_THE_EDGE)
    failing = {
        connection: recent[-1]
        for connection, lines in _failed_connections(pool).items()
        if (recent := ongoing(connection.witness, lines, _last_worked(pool, connection)))
    }
    # Both ends may log one failure, each in several ways. The table's first row says most.
    rows = list(symptoms().values())
    first_row: dict[tuple[Host, Host], Symptom] = {}
    evidence: dict[tuple[Symptom, Host], list[Observed]] = {}
    for connection in sorted(failing, key=lambda each: rows.index(each.symptom)):
        symptom, witness, (host, _), other = connection
        if first_row.setdefault((host, other.host), symptom) is symptom:
            line = failing[connection]
            said = Observed(SYMPTOM_ROW, line.text, f"{line.file} on {witness.name}", [host])
            peer = Observed("at the other end", other.subsystem.lower(), "", [other.host])
            evidence.setdefault((symptom, host), []).extend((said, peer))
    cut_off = {host for host, _ in first_row}
    for (symptom, host), rows_of_host in evidence.items():
        yield symptom_problem(pool, symptom, host, rows_of_host, cut_off)


def _failed_connections(pool: Pool) -> dict[_Connection, list[LogLine]]:
    """Only daemons send these commands, so neither a user's tool nor our own queries are among them."""
    known = set(pool.hosts)
    found: dict[_Connection, list[LogLine]] = {}
    for host in pool.hosts:
        for daemon in host.daemons.values():
            for line in (line for line in log_of(host, daemon.name) if "peer" in line.parts):
                symptom, peer = symptoms()[line.symptom], pool.find(line.parts["peer"])
                if peer is None or peer not in known:
                    continue
                ends = [_End(host, daemon.subsystem), _End(peer, line.parts.get("daemon", symptom.peer))]
                # A daemon that is down has a finding of its own.
                if all(any(not each.is_down for each in end.host.daemons_of(end.subsystem)) for end in ends):
                    ends.sort(key=lambda end: _FROM_THE_EDGE.index(end.subsystem))
                    found.setdefault(_Connection(symptom, host, *ends), []).append(line)
    return found


def _last_worked(pool: Pool, connection: _Connection) -> float:
    """Or when either end was last reconfigured, if that is later."""
    symptom, _, (host, subsystem), other = connection
    if symptom.over_with:
        worked: float = last_time(host, symptom.over_with)
    else:
        # While a collector takes the ads of the host's own daemon, the one that it refuses is a pilot's or a user's.
        ads = (ad for holder, ad in pool.ads_of(host, ADVERTISERS[subsystem][0]) if holder is other.host)
        worked = max((ad.number("LastHeardFrom") or 0 for ad in ads), default=0)
    return max(worked, configured_at(host, subsystem), configured_at(*other))
