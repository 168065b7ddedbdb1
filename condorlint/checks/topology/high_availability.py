"""Central managers and schedds that take over from each other."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from condorlint.analysis.collectors import collector_addresses, target_of
from condorlint.checks import On, Problem, pool_check
from condorlint.condor.values import as_flag
from condorlint.model.addresses import parse_addresses
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_TWO_OR_NONE = "so two negotiators can be active at once, or none."
_PRIORITIES_LOST = "so user priorities and usage are lost at a failover."


@pool_check("had-inconsistent", role="HAD")
def had_inconsistent(pool: Pool) -> Iterator[Problem]:
    managers = pool.running("HAD")
    yield from _member_list(pool, managers, "HAD_LIST", "HAD", _TWO_OR_NONE)
    for knob, effect, severity in (
        ("HAD_USE_PRIMARY", _TWO_OR_NONE, Severity.ERROR),
        ("HAD_USE_REPLICATION", _PRIORITIES_LOST, Severity.ERROR),
        ("HAD_FIPS_MODE", "so they may reject each other's copies of the accounting data.", Severity.WARNING),
    ):
        if odd := _dissenters(pool, managers, _flag(knob)):
            yield _differs(managers, odd, knob, "HAD", effect, severity)
    replicating = [host for host in managers if _flag("HAD_USE_REPLICATION")(host)]
    if not replicating:
        yield Problem(
            f"Replication is off, {_PRIORITIES_LOST}",
            blame=[On(managers, "HAD_USE_REPLICATION", "HAD")],
            severity=Severity.WARNING,
            fix="Set HAD_USE_REPLICATION and REPLICATION_LIST, and add REPLICATION to DAEMON_LIST.",
        )
    if idle := [host for host in replicating if not host.runs("REPLICATION")]:
        yield Problem(
            f"Replication is on but REPLICATION is not in DAEMON_LIST, {_PRIORITIES_LOST}",
            blame=[On(idle, "DAEMON_LIST", "MASTER")],
        )
    yield from _member_list(pool, replicating, "REPLICATION_LIST", "REPLICATION", _PRIORITIES_LOST)
    for host in managers:
        yield from _manager_faults(pool, host)


def _flag(knob: str) -> Callable[[Host], bool | None]:
    return lambda host: as_flag(host.seen_by("HAD")[knob])


def _members(pool: Pool, host: Host, knob: str, view: str) -> list[Host | str]:
    addresses = parse_addresses(host.seen_by(view)[knob].value)
    return [target_of(pool, host, each) or each.host for each in addresses]


def _member_list(pool: Pool, hosts: Sequence[Host], knob: str, view: str, effect: str) -> Iterator[Problem]:
    sound = []
    for host in hosts:
        members = _members(pool, host, knob, view)
        # A name that the inventory lacks may be an alias of the host.
        if host in members or any(isinstance(member, str) for member in members):
            sound.append(host)
        else:
            fault = "leaves out the host itself" if members else "is empty"
            yield Problem(f"{knob} {fault}: {view} exits there, {effect}", blame=[On([host], knob, view)])

    def entries(host: Host) -> Hashable:
        ports = (each.port for each in parse_addresses(host.seen_by(view)[knob].value))
        pairs = tuple(zip(_members(pool, host, knob, view), ports, strict=True))
        # The order of HAD_LIST is the order of priority.
        return pairs if view == "HAD" else frozenset(pairs)

    if odd := _dissenters(pool, sound, entries):
        yield _differs(sound, odd, knob, view, effect, Severity.ERROR)


def _manager_faults(pool: Pool, host: Host) -> Iterator[Problem]:
    knob = "MASTER_NEGOTIATOR_CONTROLLER"
    controller = host.daemons.get(host.seen_by("MASTER")[knob].value.upper())
    if "NEGOTIATOR" in host.daemons and (controller is None or controller.subsystem != "HAD"):
        yield Problem(
            f"{knob} is not HAD, so this negotiator also runs while another is active.",
            blame=[On([host], knob, "MASTER")],
        )
    reached = {target_of(pool, host, each) for each in collector_addresses(host)}
    members = _members(pool, host, "HAD_LIST", "HAD")
    absent = [m.name for m in members if isinstance(m, Host) and m.runs("COLLECTOR") and m not in reached]
    if absent and None not in reached:
        yield Problem(
            f"COLLECTOR_HOST leaves out {', '.join(absent)} of HAD_LIST, so that collector's view of the "
            "pool is incomplete at a failover.",
            blame=[On([host], "COLLECTOR_HOST", "MASTER")],
            context=[On([host], "HAD_LIST", "HAD")],
        )


def _dissenters(pool: Pool, hosts: Sequence[Host], key: Callable[[Host], Hashable]) -> list[Host]:
    """The hosts in the minority, or all of them at a tie."""
    groups = sorted(pool.group(hosts, key).values(), key=len, reverse=True)
    if len(groups) < 2:
        return []
    return [host for group in groups[len(groups[0]) > len(groups[1]) :] for host in group]


def _differs(
    hosts: Sequence[Host], odd: Sequence[Host], knob: str, view: str, effect: str, severity: Severity
) -> Problem:
    return Problem(
        f"The central managers disagree on {knob}, {effect}",
        blame=[On(odd, knob, view)],
        context=[On([host for host in hosts if host not in odd], knob, view)],
        severity=severity,
        subject="differs",
    )


class _Standby(NamedTuple):
    host: Host
    daemon: str
    # Each of these is a knob's name and its value.
    name: tuple[str, str]
    lock: tuple[str, str]
    spool: tuple[str, str]
    queue: tuple[str, str]

    def on(self, knob: str) -> On:
        return On([self.host], knob, "MASTER" if knob.endswith("LOCK_URL") else self.daemon)

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(value for _, value in (self.name, self.lock, self.spool, self.queue))


@pool_check("schedd-ha-inconsistent", role="SCHEDD")
def schedd_ha_inconsistent(pool: Pool) -> Iterator[Problem]:
    sound = []
    for standby in (each for host in pool.running("SCHEDD") for each in _standbys(host)):
        if "@" not in standby.name[1]:
            yield Problem(
                "This highly available schedd takes its name from the host, because SCHEDD_NAME has no @. "
                "At a failover the queue changes its name, and remote clients and running jobs lose it.",
                blame=[standby.on("SCHEDD_NAME")],
                fix="Give all hosts of the queue one SCHEDD_NAME that ends in @, such as queue@.",
            )
        if not standby.lock[1].startswith("file:"):
            yield Problem(
                "This highly available schedd has no lock URL of the form file:/shared/folder, so the "
                "masters cannot agree on which of them runs it.",
                blame=[standby.on(standby.lock[0])],
            )
        elif "@" in standby.name[1]:
            sound.append(standby)
    for standby in sound:
        # A pool may have several such queues. A host that agrees with another on everything belongs to one.
        others = [each for each in sound if each.host is not standby.host]
        if not any(each.values == standby.values for each in others):
            yield from _unlike_partner(standby, others)


def _standbys(host: Host) -> Iterator[_Standby]:
    master = host.seen_by("MASTER")
    for name in map(str.upper, master["MASTER_HA_LIST"].items):
        if name in host.daemons and host.daemons[name].subsystem == "SCHEDD":
            view = host.seen_by(name)
            lock = f"HA_{name}_LOCK_URL" if master[f"HA_{name}_LOCK_URL"] else "HA_LOCK_URL"
            yield _Standby(
                host,
                name,
                ("SCHEDD_NAME", view["SCHEDD_NAME"].value.lower()),
                (lock, master[lock].value.rstrip("/")),
                ("SPOOL", view["SPOOL"].value.rstrip("/\\")),
                ("JOB_QUEUE_LOG", view["JOB_QUEUE_LOG"].value.replace("//", "/")),
            )


def _unlike_partner(standby: _Standby, others: Sequence[_Standby]) -> Iterator[Problem]:
    partners = (
        e for e in others if e.name == standby.name or (e.lock, e.daemon) == (standby.lock, standby.daemon)
    )
    partner = next(partners, None)
    if partner is None:
        return
    own_queue = "the host that takes over does not find the jobs"
    for mine, theirs, effect in (
        (standby.name, partner.name, "the queue changes its name at a failover, and clients lose it"),
        (standby.lock, partner.lock, "each holds a lock of its own, and two schedds write one queue"),
        (standby.spool, partner.spool, own_queue)
        if standby.spool != partner.spool
        else (standby.queue, partner.queue, own_queue),
    ):
        if mine[1] != theirs[1]:
            yield Problem(
                f"The hosts of a highly available schedd disagree on {mine[0]}, so {effect}.",
                blame=[standby.on(mine[0])],
                context=[partner.on(theirs[0])]
                if sum(e.values == partner.values for e in others) > 1
                else [],
                subject="differs",
            )
