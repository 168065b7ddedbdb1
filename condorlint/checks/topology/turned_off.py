"""Daemons that were turned off with condor_off, and may have been forgotten."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.analysis.collectors import is_standby_capable
from condorlint.analysis.rehearsal.shutdown import SHUTDOWN_KNOBS
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.model.facts import DaemonState
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_EFFECTS = {
    "SCHEDD": "so no job can be submitted there, and its queue stands still",
    "NEGOTIATOR": "so no job is matched with a new slot",
    "COLLECTOR": "so tools and the negotiator that ask it find no slots",
    "CREDD": "so jobs that need a stored credential cannot start",
}


@pool_check("daemon-turned-off", role="STARTD", needs=Evidence.RUNNING_VALUES)
def startds_off(pool: Pool) -> Iterator[Problem]:
    startds = {host: host.daemons_of("STARTD") for host in pool.running("STARTD")}
    off = [host for host, own in startds.items() if all(each.state is DaemonState.HELD for each in own)]
    if off and pool.is_whole and all(each.is_down for own in startds.values() for each in own):
        yield _problem("STARTD", off, "and no other runs in the pool, so no job can run")
    elif off:
        yield _problem("STARTD", off, "so no job runs there", Severity.INFO)


@pool_check("daemon-turned-off", needs=Evidence.RUNNING_VALUES)
def services_off(pool: Pool) -> Iterator[Result]:
    for subsystem, effect in _EFFECTS.items():
        hosts = pool.running(subsystem)
        daemons = [(host, daemon) for host in hosts for daemon in host.daemons_of(subsystem)]
        active = [(host, daemon) for host, daemon in daemons if not daemon.is_down]
        for host, daemon in daemons:
            if daemon.state is not DaemonState.HELD:
                continue
            if subsystem == "NEGOTIATOR":
                # A pool needs only one, so any other negotiator makes this one a standby.
                is_standby, is_replaced = True, bool(active)
            else:
                is_standby = is_standby_capable(host, daemon.name)
                is_replaced = is_standby and any(is_standby_capable(other, its.name) for other, its in active)
            if is_replaced:
                continue
            if is_standby and not pool.is_whole:
                yield Unknown(f"the active {subsystem.lower()} may be on a host that was not read", [host])
            else:
                yield _problem(daemon.name, [host], effect)


def _problem(name: str, hosts: Sequence[Host], effect: str, severity: Severity | None = None) -> Problem:
    # The master also leaves a daemon off that ended itself.
    policies = [
        On(own, knob, name)
        for knob in SHUTDOWN_KNOBS
        if (own := [host for host in hosts if host.seen_by(name)[knob].raw.lower() not in ("", "false")])
    ]
    when = f"Once {policies[0].knob} lets it stay" if policies else "When the maintenance is over"
    return Problem(
        f"The {name.lower()} is turned off, {effect}.",
        blame=[Observed(name.lower(), "turned off", hosts=hosts), *policies],
        severity=severity,
        fix=f"{when}, run `condor_on -daemon {name.lower()}` on the host.",
        subject=name,
    )
