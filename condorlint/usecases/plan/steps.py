"""What each change needs in order to take effect."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace

from condorlint.condor.knobs import Action, change_needs, knob
from condorlint.model.changes import Change
from condorlint.model.facts import DaemonState
from condorlint.model.host import Host
from condorlint.model.plan import PlannedChange, Step
from condorlint.model.pool import Snapshot
from condorlint.usecases.diff import diff_snapshots

NOTHING, RECONFIG = Step(Action.NOTHING.value), Step(Action.RECONFIG.value)
_READ_AFRESH = ("STARTER", "SUBMIT", "SHADOW")
_ROLES = frozenset({"STARTD", "SCHEDD", "COLLECTOR", "NEGOTIATOR", "CREDD"})
_NO_DAEMONS = frozenset({*_READ_AFRESH, "TOOL", "DAGMAN"})


def is_stopped(host: Host) -> bool:
    """Whether HTCondor is known not to run on the host, so that there is nothing to reconfigure."""
    return any(daemon.state is DaemonState.STOPPED for daemon in host.daemons_of("MASTER"))


def changes_and_steps(
    live: Mapping[str, Host], futures: Mapping[str, Host], unproven: Container[str]
) -> tuple[tuple[PlannedChange, ...], tuple[tuple[Step, tuple[str, ...]], ...]]:
    """Return the values that change, and each step with the running hosts that need it."""
    today = Snapshot(tuple(live[name] for name in futures))
    difference = diff_snapshots(today, Snapshot(tuple(futures.values())))
    unstable = {knob.upper() for host in today.hosts for knob in host.unstable}
    stable = (each for each in difference.changes if not _is_noise(each, unstable))
    changes = tuple(_planned(stable, live, futures))
    needed: dict[str, set[Step]] = {name: set() for name in difference.compared}
    # A configuration that loads again has no old values to compare with.
    needed |= {name: {RECONFIG} for name, host in futures.items() if host.views and not live[name].views}
    for each in changes:
        for name in each.change.hosts:
            needed[name].add(each.step)
    steps: dict[Step, list[str]] = {}
    for name, own in needed.items():
        if not is_stopped(live[name]):
            for step in _fewest(own) or (() if name in unproven else [NOTHING]):
                steps.setdefault(step, []).append(name)
    return changes, tuple((step, tuple(steps[step])) for step in sorted(steps, key=str))


def _is_noise(change: Change, unstable: set[str]) -> bool:
    """Whether the change comes only from a program that prints something else at each run."""
    return (change.via or change.knob).upper() in unstable and change.old_origin == change.new_origin


def _fewest(steps: set[Step]) -> set[Step]:
    """Return the steps without those that another covers, as a restart of the master does all."""
    needed = steps - {NOTHING, *(replace(step, certain=False) for step in steps if step.certain)}
    return {step for step in needed if step.daemon == "MASTER" and step.certain} or needed


def _planned(
    changes: Iterable[Change], live: Mapping[str, Host], futures: Mapping[str, Host]
) -> Iterator[PlannedChange]:
    """Yield each change with its step, split where its hosts need different steps."""
    for change in changes:
        by_step: dict[Step, list[str]] = {}
        for name in change.hosts:
            # A daemon that the change starts or stops needs no restart.
            roles = live[name].roles & futures[name].roles
            step = NOTHING if is_stopped(live[name]) else _step(change, roles)
            by_step.setdefault(step, []).append(name)
        for step, hosts in by_step.items():
            yield PlannedChange(replace(change, hosts=tuple(hosts)), step)


def _step(change: Change, roles: frozenset[str]) -> Step:
    if change.view in _READ_AFRESH:
        return NOTHING
    scoped = change.view in _ROLES and "." not in change.knob
    needs = change_needs(f"{change.view}.{change.knob}" if scoped else change.knob)
    if needs.action is Action.RESTART and (needs.daemon or "MASTER") in roles:
        return Step(Action.RESTART.value, needs.daemon or "MASTER", needs.certain)
    facts = knob(change.knob)
    readers = facts.read_by - _NO_DAEMONS if facts else frozenset()
    is_for_others = bool(readers) and readers <= _ROLES and readers.isdisjoint(roles)
    return NOTHING if needs.action is Action.NOTHING or is_for_others else RECONFIG
