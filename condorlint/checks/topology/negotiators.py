"""Pools with no negotiator, or with several that compete."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from condorlint.analysis.collectors import collector_addresses, is_standby_capable, target_of
from condorlint.checks import Evidence, On, Problem, Result, Unknown, pool_check
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_CONSTRAINTS = ("NEGOTIATOR_SLOT_CONSTRAINT", "NEGOTIATOR_JOB_CONSTRAINT")


@pool_check("negotiator-count", uses=Evidence.COLLECTOR_ADS)
def no_negotiator(pool: Pool) -> Iterator[Result]:
    has_negotiator = pool.running("NEGOTIATOR") or pool.collector_ads("negotiator")
    if has_negotiator or not (pool.running("SCHEDD") and pool.running("STARTD")):
        return
    collectors = pool.running("COLLECTOR")
    if not collectors or not (pool.collectors or pool.is_whole):
        yield Unknown("the negotiator may be on a host that was not read")
        return
    yield Problem(
        "The pool has no negotiator, so no job is ever matched with a slot.",
        blame=[On(collectors, "DAEMON_LIST", "MASTER")],
        fix="Add NEGOTIATOR to DAEMON_LIST on the central manager.",
        subject="none",
    )


@pool_check("negotiator-count", role="NEGOTIATOR", uses=Evidence.RUNNING_VALUES)
def rival_negotiators(pool: Pool) -> Iterator[Problem]:
    by_collector: dict[Hashable, list[tuple[Host, Daemon]]] = {}
    for host in pool.running("NEGOTIATOR"):
        for daemon in host.daemons_of("NEGOTIATOR"):
            if not daemon.is_down:
                addresses = collector_addresses(host, daemon.name)
                for key in {(target_of(pool, host, each) or each.host, each.sock) for each in addresses}:
                    by_collector.setdefault(key, []).append((host, daemon))
    for rivals in by_collector.values():
        free = [(h, d) for h, d in rivals if not h.runs("HAD") and not is_standby_capable(h, d.name)]
        # Negotiators that take turns count as one.
        active = free + [each for each in rivals if each not in free][:1]
        shares = [
            tuple(host.seen_by(each.name)[knob].value for knob in _CONSTRAINTS) for host, each in active
        ]
        if len(active) > 1 and (len(set(shares)) < len(shares) or not all(map(any, shares))):
            yield Problem(
                "Several negotiators hand out the same slots, so matches collide and each keeps its own "
                "user priorities.",
                blame=[
                    On([host], knob, view)
                    for host, daemon in free
                    for knob, view in (("DAEMON_LIST", "MASTER"), (_CONSTRAINTS[0], daemon.name))
                ],
                subject="several",
            )
