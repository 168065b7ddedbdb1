"""Daemons that cannot start, do not run, or are not heard."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.assignments import lines_by_name
from condorlint.analysis.collectors import (
    ADVERTISERS,
    DEFAULT_INTERVAL,
    address_written_at,
    collector_addresses,
    collectors_of,
    is_standby_capable,
)
from condorlint.analysis.logs import last_words, may_be_turned_off
from condorlint.analysis.path_faults import path_fault
from condorlint.checks import (
    Evidence,
    Marked,
    Observed,
    On,
    Problem,
    Result,
    Unknown,
    check,
    config_check,
    pool_check,
)
from condorlint.checks.problems import LAST_WORDS_ROW
from condorlint.condor.knobs.paths import PathKind, PathKnob
from condorlint.condor.values import as_flag, as_number
from condorlint.model.facts import Daemon, DaemonState, FileKind
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import split_list


@config_check("daemon-list-invalid")
def member_without_program(host: Host) -> Iterator[Problem]:
    view = host.seen_by("MASTER")
    listed = view["DAEMON_LIST"]
    if listed.is_redacted:
        return
    if set(map(str.upper, listed.items)) <= {"MASTER", "SHARED_PORT"} and not view["MASTER_HA_LIST"]:
        yield Problem(
            "Only the master runs here, so the host neither takes, runs nor matches jobs.",
            blame=[listed],
            severity=Severity.INFO,
            fix="Give the host a role, such as `use ROLE : Execute`, unless it only needs the tools.",
            subject="only the master",
        )
    for setting in (listed, view["MASTER_HA_LIST"]):
        undefined = [name for name in setting.items if name.upper() != "MASTER" and not view[name].raw]
        if undefined:
            yield Problem(
                f"{setting.name} lists {', '.join(undefined)}, for which no knob gives a program. "
                "The master aborts, and takes every daemon of the host with it.",
                blame=[Marked(setting, undefined[0])],
                subject=undefined[0].upper(),
            )


@pool_check("daemon-list-invalid")
def only_schedd_dropped(pool: Pool) -> Iterator[Problem]:
    if not pool.is_whole or pool.running("SCHEDD"):
        return
    if hosts := [host for host in pool.running("STARTD") if _was_to_submit(host)]:
        yield Problem(
            "A later line replaces the DAEMON_LIST that had SCHEDD, and no other host takes jobs.",
            blame=[On(hosts, "DAEMON_LIST", "MASTER")],
            severity=Severity.WARNING,
            fix="Write `DAEMON_LIST = $(DAEMON_LIST) ...` to keep the earlier daemons.",
            subject="schedd dropped",
        )


def _was_to_submit(host: Host) -> bool:
    """Whether a line gave the host a schedd alone. One that also has the startd is a default, to be narrowed."""
    lists = (split_list(line.value.upper()) for line in lines_by_name(host).get("DAEMON_LIST", ()))
    return any("SCHEDD" in each and "STARTD" not in each for each in lists)


@check("daemon-list-invalid", needs=Evidence.FILE_FACTS, uses=Evidence.RUNNING_VALUES)
def program_missing(host: Host) -> Iterator[Problem]:
    view = host.seen_by("MASTER")
    for name, daemon in host.daemons.items():
        if daemon.state in (DaemonState.ANSWERING, DaemonState.RUNNING):
            continue
        path = view[name].value
        fact = host.files.get(path)
        if fact is None or fact.kind is FileKind.HIDDEN:
            continue
        if fault := path_fault(host, path, PathKnob(name, PathKind.PROGRAM)):
            yield Problem(
                f"The program of {name} {fault.text}, so the master tries to start it again and again.",
                blame=[view[name], Marked(view["DAEMON_LIST"], name)],
                fix=f"{fault.fix} Or take {name} out of DAEMON_LIST.",
                subject=name,
            )


@check("daemon-not-advertised", needs=Evidence.RUNNING_VALUES, uses=Evidence.LOGS)
def daemon_stopped(host: Host) -> Iterator[Result]:
    stopped = [name for name, daemon in host.daemons.items() if daemon.state is DaemonState.STOPPED]
    if not stopped:
        return
    view = host.seen_by("MASTER")
    if as_flag(view["START_MASTER"], True) is False:
        return
    if "MASTER" in stopped:
        yield Problem(
            "HTCondor is not running: the master is stopped, so the host does nothing for the pool.",
            blame=[Observed("master", "not running"), *_last_words(host, "MASTER")],
            knobs=["DAEMON_LIST"],
            fix="Start the condor service. If it stops again, the end of MasterLog says why.",
            subject="MASTER stopped",
        )
        return
    if as_flag(view["START_DAEMONS"], True) is False:
        return
    for name in stopped:
        unwanted = name == "SHARED_PORT" and as_flag(view["USE_SHARED_PORT"], True) is False
        if unwanted or not _master_knows(host, name) or is_standby_capable(host, name):
            continue
        said = _last_words(host, name)
        if not said and may_be_turned_off(host):
            yield Unknown(
                "its daemons are down, and only MasterLog tells condor_off from a crash", lacks=Evidence.LOGS
            )
            continue
        advice = "Remove the cause that the log gives" if said else "Find the cause in that daemon's log"
        yield Problem(
            f"{name} is listed but is not running, so the pool goes without it.",
            blame=[Marked(view["DAEMON_LIST"], name), Observed(name.lower(), "not running"), *said],
            fix=f"{advice}, and run condor_restart.",
            subject=f"{name} stopped",
        )


def _last_words(host: Host, name: str) -> list[Observed]:
    line = last_words(host, name)
    return [Observed(LAST_WORDS_ROW, line.text, line.file)] if line else []


def _master_knows(host: Host, name: str) -> bool:
    master = host.daemons.get("MASTER")
    running = master.settings.get("DAEMON_LIST") if master else None
    return running is None or name in map(str.upper, running.items)


@pool_check(
    "daemon-not-advertised",
    needs=Evidence.COLLECTOR_ADS,
    uses=Evidence.FILE_FACTS | Evidence.RUNNING_VALUES | Evidence.ADS,
)
def ad_missing(pool: Pool) -> Iterator[Result]:
    for hosts in pool.group(pool.hosts, collector_addresses).values():
        targets = collectors_of(pool, hosts[0])
        named = [collector for collector in pool.collectors if collector in targets]
        if not named and (not pool.collectors or any(each and each not in hosts for each in targets)):
            yield Unknown("no collector of these hosts was asked for its ads", hosts)
            continue
        # Under a name that the inventory lacks, any of the collectors may be the one.
        audiences = [[collector] for collector in named] or [list(pool.collectors)]
        for audience in audiences:
            age = min(_age(collector, collector.daemons["COLLECTOR"]) for collector in audience)
            for host in hosts:
                daemons = host.daemons.values()
                if unheard := [each for each in daemons if _unheard(pool, host, each, audience, age)]:
                    yield _unheard_problem(host, unheard, audience)


def _unheard(pool: Pool, host: Host, daemon: Daemon, collectors: list[Host], collectors_age: float) -> bool:
    if daemon.state is not DaemonState.ANSWERING or daemon.subsystem not in ("MASTER", "STARTD", "SCHEDD"):
        return False
    kind, interval_knob = ADVERTISERS[daemon.subsystem]
    name = daemon.ads[0].text("Name") if daemon.ads and daemon.subsystem == "SCHEDD" else None
    copies = (ad for collector, ad in pool.ads_of(host, kind) if collector in collectors)
    if any(name is None or ad.text("Name") == name for ad in copies):
        return False
    interval = as_number(host.seen_by(daemon.name)[interval_knob]) or DEFAULT_INTERVAL
    return min(_age(host, daemon), collectors_age) > interval


def _age(host: Host, daemon: Daemon) -> float:
    """Seconds since the daemon started or was reconfigured."""
    own = [ad for ad in daemon.pool_ads or () if ad.kind == "collector" and ad.machine == host.full_hostname]
    times = [ad.number("DaemonStartTime") for ad in daemon.ads or own]
    latest = max(time or 0 for time in (*times, address_written_at(host, daemon.name)))
    return host.now - latest


def _unheard_problem(host: Host, daemons: list[Daemon], collectors: list[Host]) -> Problem:
    names = " and ".join(sorted(daemon.name.lower() for daemon in daemons))
    where = ", ".join(collector.name for collector in collectors)
    return Problem(
        f"The collector on {where} has no ad from the running {names}, so nothing there is matched or found.",
        blame=[Observed(f"ad of the {names}", None, f"collector on {where}", [host])],
        context=[On([host], "COLLECTOR_HOST", daemons[0].name)],
        knobs=["COLLECTOR_HOST"],
        subject=f"{names} unheard by {where}",
    )
