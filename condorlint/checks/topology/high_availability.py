"""Central managers that take over from each other."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from condorlint.analysis.collectors import collectors_of, target_of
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
        yield from _disagreement(pool, On(managers, knob, "HAD"), _flag(knob), effect, severity)
    replicating = [host for host in managers if _flag("HAD_USE_REPLICATION")(host)]
    if not replicating:
        is_meant = all(host.seen_by("HAD")["HAD_USE_REPLICATION"].is_site_written for host in managers)
        yield Problem(
            f"Replication is off, {_PRIORITIES_LOST}",
            blame=[On(managers, "HAD_USE_REPLICATION", "HAD")],
            severity=Severity.INFO if is_meant else Severity.WARNING,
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

    yield from _disagreement(pool, On(sound, knob, view), entries, effect, Severity.ERROR)


def _manager_faults(pool: Pool, host: Host) -> Iterator[Problem]:
    knob = "MASTER_NEGOTIATOR_CONTROLLER"
    controller = host.daemons.get(host.seen_by("MASTER")[knob].value.upper())
    if "NEGOTIATOR" in host.daemons and (controller is None or controller.subsystem != "HAD"):
        yield Problem(
            f"{knob} is not HAD, so this negotiator also runs while another is active.",
            blame=[On([host], knob, "MASTER")],
        )
    reached = collectors_of(pool, host)
    members = _members(pool, host, "HAD_LIST", "HAD")
    absent = [m.name for m in members if isinstance(m, Host) and m.runs("COLLECTOR") and m not in reached]
    if absent and None not in reached:
        yield Problem(
            f"COLLECTOR_HOST leaves out {', '.join(absent)} of HAD_LIST, so that collector's view of the "
            "pool is incomplete at a failover.",
            blame=[On([host], "COLLECTOR_HOST", "MASTER")],
            context=[On([host], "HAD_LIST", "HAD")],
        )


def _disagreement(
    pool: Pool, managers: On, key: Callable[[Host], Hashable], effect: str, severity: Severity
) -> Iterator[Problem]:
    groups = sorted(pool.group(managers.hosts, key).values(), key=len, reverse=True)
    if len(groups) > 1:
        # The minority is at fault, or at a tie all are.
        odd = [host for group in groups[len(groups[0]) > len(groups[1]) :] for host in group]
        yield Problem(
            f"The central managers disagree on {managers.knob}, {effect}",
            blame=[replace(managers, hosts=odd)],
            context=[replace(managers, hosts=[host for host in managers.hosts if host not in odd])],
            severity=severity,
            subject="differs",
        )
