"""Schedds that take over a queue from each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.checks import On, Problem, pool_check
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_LOST_QUEUE = "the host that takes over does not find the jobs"


class _Queue(NamedTuple):
    """What the hosts of one highly available queue must agree on."""

    name: str
    lock: str
    spool: str
    log: str


class _Standby(NamedTuple):
    host: Host
    daemon: str
    lock_knob: str
    queue: _Queue

    def on(self, knob: str) -> On:
        return On([self.host], knob, "MASTER" if knob == self.lock_knob else self.daemon)


@pool_check("schedd-ha-inconsistent", role="SCHEDD")
def schedd_ha_inconsistent(pool: Pool) -> Iterator[Problem]:
    sound = []
    for standby in (each for host in pool.running("SCHEDD") for each in _standbys(host)):
        if "@" not in standby.queue.name:
            yield Problem(
                "This highly available schedd takes its name from the host, because SCHEDD_NAME has no @. "
                "At a failover the queue changes its name, and remote clients and running jobs lose it.",
                blame=[standby.on("SCHEDD_NAME")],
                fix="Give all hosts of the queue one SCHEDD_NAME that ends in @, such as queue@.",
            )
        if not standby.queue.lock.startswith("file:"):
            yield Problem(
                "This highly available schedd has no lock URL of the form file:/shared/folder, so the "
                "masters cannot agree on which of them runs it.",
                blame=[standby.on(standby.lock_knob)],
            )
        elif "@" in standby.queue.name:
            sound.append(standby)
    for standby in sound:
        # A pool may have several such queues. A host that agrees with another on everything belongs to one.
        others = [each for each in sound if each.host is not standby.host]
        if not any(each.queue == standby.queue for each in others):
            yield from _unlike_partner(standby, others)


def _standbys(host: Host) -> Iterator[_Standby]:
    master = host.seen_by("MASTER")
    for name in map(str.upper, master["MASTER_HA_LIST"].items):
        if name in host.daemons and host.daemons[name].subsystem == "SCHEDD":
            view = host.seen_by(name)
            lock = f"HA_{name}_LOCK_URL" if master[f"HA_{name}_LOCK_URL"] else "HA_LOCK_URL"
            queue = _Queue(
                view["SCHEDD_NAME"].value.lower(),
                master[lock].value.rstrip("/"),
                view["SPOOL"].value.rstrip("/\\"),
                view["JOB_QUEUE_LOG"].value.replace("//", "/"),
            )
            yield _Standby(host, name, lock, queue)


def _are_partners(one: _Standby, other: _Standby) -> bool:
    shares_the_lock = (one.queue.lock, one.daemon) == (other.queue.lock, other.daemon)
    return one.queue.name == other.queue.name or shares_the_lock


def _unlike_partner(standby: _Standby, others: Sequence[_Standby]) -> Iterator[Problem]:
    partner = next((each for each in others if _are_partners(each, standby)), None)
    if partner is None:
        return
    ours, theirs = standby.queue, partner.queue
    is_outvoted = sum(each.queue == theirs for each in others) > 1
    for differs, knob, effect in (
        (
            ours.name != theirs.name,
            "SCHEDD_NAME",
            "the queue changes its name at a failover, and clients lose it",
        ),
        (
            ours.lock != theirs.lock,
            standby.lock_knob,
            "each holds a lock of its own, and two schedds write one queue",
        ),
        (ours.spool != theirs.spool, "SPOOL", _LOST_QUEUE),
        (ours.spool == theirs.spool and ours.log != theirs.log, "JOB_QUEUE_LOG", _LOST_QUEUE),
    ):
        if differs:
            partners_knob = partner.lock_knob if knob == standby.lock_knob else knob
            yield Problem(
                f"The hosts of a highly available schedd disagree on {knob}, so {effect}.",
                blame=[standby.on(knob)],
                context=[partner.on(partners_knob)] if is_outvoted else [],
                subject="differs",
            )
