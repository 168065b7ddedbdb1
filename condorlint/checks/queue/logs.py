"""Trouble that shows in the daemons' logs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.collectors import ADVERTISERS
from condorlint.analysis.logs import LogLine, configured_at, exits_of, fatal_errors_at, log_of, ongoing
from condorlint.checks import Evidence, Observed, Result, Unknown, pool_check
from condorlint.checks.problems import SYMPTOM_ROW
from condorlint.checks.queue.symptom_problems import quoted, symptom_problem
from condorlint.condor.symptoms import symptoms
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_LOGS = Evidence.LOGS | Evidence.RUNNING_VALUES
# A healthy slot refuses a match now and then, since the negotiator's ad of it is a little old.
_REFUSALS = 5
_EXITS = 3
_FAILED_CONNECTIONS = 2
_SENDERS = {"NEGOTIATE": "NEGOTIATOR", "REQUEST_CLAIM": "SCHEDD", "ACTIVATE_CLAIM": "SCHEDD"}


def _unread_logs(pool: Pool, *subsystems: str) -> Iterator[Unknown]:
    for host in pool.hosts:
        if any(daemon.log is None for each in subsystems for daemon in host.daemons_of(each)):
            yield Unknown("a daemon's log was not read", [host], lacks=Evidence.LOGS)
        elif any(not line.time for name in host.daemons for line in log_of(host, name)):
            yield Unknown("the times in the logs are in a format of the site's own", [host])


@pool_check("slot-refuses-jobs", role="STARTD", uses=_LOGS)
def slot_refuses_jobs(pool: Pool) -> Iterator[Result]:
    yield from _unread_logs(pool, "STARTD")
    refusing = {
        host: lines
        for host in pool.running("STARTD")
        for startd in host.answering("STARTD")
        if (lines := _refusals(host, startd.name))
    }
    for host, lines in refusing.items():
        count = Observed(SYMPTOM_ROW, f"the last {len(lines)} matches were refused", lines[-1].file, [host])
        yield symptom_problem(
            pool, symptoms()["claim-refused"], host, [count, quoted(lines[-1], host)], refusing
        )


def _refusals(host: Host, name: str) -> list[LogLine]:
    log = log_of(host, name)
    since = max([configured_at(host, name), *(line.time for line in log if line.symptom == "job-started")])
    return ongoing(host, (line for line in log if line.symptom == "claim-refused"), since, _REFUSALS)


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
        and (exits := ongoing(host, exits, configured_at(host), _EXITS))
    }
    failing = {host for host, _ in exiting}
    for (host, name), exits in exiting.items():
        count = Observed(SYMPTOM_ROW, f"{name} has failed {len(exits)} times", exits[-1].file, [host])
        said = [quoted(line, host) for line in (exits[-1], *fatal_errors_at(host, name, exits))]
        yield symptom_problem(pool, symptoms()["daemon-exited"], host, [count, *said], failing, name)


class _Connection(NamedTuple):
    symptom: str
    client: Host
    # The subsystem that sends the command.
    sender: str
    server: Host
    # The host in whose log it failed.
    witness: Host


@pool_check("daemon-refused", uses=_LOGS | Evidence.COLLECTOR_ADS)
def daemon_refused(pool: Pool) -> Iterator[Result]:
    yield from _unread_logs(pool, "MASTER", "COLLECTOR", "NEGOTIATOR", "SCHEDD", "STARTD")
    refused: dict[tuple[str, Host], list[Observed]] = {}
    for connection, lines in _failed_connections(pool).items():
        symptom, client, sender, server, witness = connection
        since = max(configured_at(client, sender), configured_at(server, *server.daemons))
        lines = ongoing(witness, lines, max(since, _last_heard(pool, connection)), _FAILED_CONNECTIONS)
        if lines:
            said = Observed(SYMPTOM_ROW, lines[-1].text, f"{lines[-1].file} on {witness.name}", [client])
            by = Observed("refuses", f"the {sender.lower()} of {client.name}", "", [server])
            refused.setdefault((symptom, client), []).extend((said, by))
    failing = {client for _, client in refused}
    for (symptom, client), evidence in refused.items():
        yield symptom_problem(pool, symptoms()[symptom], client, evidence, failing)


def _failed_connections(pool: Pool) -> dict[_Connection, list[LogLine]]:
    """Only daemons send these commands, so neither a user's tool nor our own queries are among them."""
    known = set(pool.hosts)
    found: dict[_Connection, list[LogLine]] = {}
    for host in pool.hosts:
        for line in (line for name in host.daemons for line in log_of(host, name)):
            if line.symptom not in ("daemon-denied", "authentication-failed"):
                continue
            address, command, advertiser = line.parts
            peer, sender = pool.find(address.rpartition("@")[2]), advertiser or _SENDERS[command]
            if peer is not None and peer in known:
                client, server = (peer, host) if line.symptom == "daemon-denied" else (host, peer)
                if client.runs(sender):
                    found.setdefault(_Connection(line.symptom, client, sender, server, host), []).append(line)
    return found


def _last_heard(pool: Pool, connection: _Connection) -> float:
    """While a collector takes the ads of the host's own daemon, the one that it refuses is a pilot's or a user's."""
    kind, _ = ADVERTISERS[connection.sender]
    ads = (ad for holder, ad in pool.ads_of(connection.client, kind) if holder is connection.server)
    return max((ad.number("LastHeardFrom") or 0 for ad in ads), default=0)
