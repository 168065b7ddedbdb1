"""What the central manager needs of the pool: one negotiator, ads that last, and an inventory that is whole."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from condorlint.analysis.advertised import strangers
from condorlint.analysis.collectors import (
    ADVERTISERS,
    DEFAULT_INTERVAL,
    collector_addresses,
    collectors_of,
    is_standby_capable,
    target_of,
)
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.condor.values import as_number
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.hostnames import fold
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_DEFAULT_LIFETIME = 900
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


@pool_check("ad-lifetime-too-short", role="COLLECTOR", uses=Evidence.COLLECTOR_ADS)
def ad_lifetime_too_short(pool: Pool) -> Iterator[Problem]:
    lifetimes = pool.group(
        pool.running("COLLECTOR"),
        lambda host: as_number(host.seen_by("COLLECTOR")["CLASSAD_LIFETIME"], _DEFAULT_LIFETIME),
    )
    for subsystem, (_, knob) in ADVERTISERS.items():
        for text, hosts in _by_value(pool, subsystem, knob).items():
            interval = as_number(hosts[0].seen_by(subsystem)[knob]) if text else DEFAULT_INTERVAL
            for lifetime, collectors in lifetimes.items():
                if lifetime is None or interval is None or lifetime >= 2 * interval:
                    continue
                if exposed := [host for host in hosts if _depends_on(pool, host, subsystem, collectors)]:
                    yield _short_lifetime(On(exposed, knob, subsystem), interval, collectors, lifetime)


def _by_value(pool: Pool, subsystem: str, knob: str) -> dict[str, list[Host]]:
    return pool.group(pool.running(subsystem), lambda host: host.seen_by(subsystem)[knob].value)


def _depends_on(pool: Pool, host: Host, subsystem: str, collectors: Sequence[Host]) -> bool:
    """Whether the daemon reports to one of these collectors, without a lifetime of its own in the ad."""
    if "classadlifetime" in host.seen_by(subsystem)[f"{subsystem}_ATTRS"].value.lower():
        return False
    if any("ClassAdLifetime" in ad for _, ad in pool.ads_of(host, ADVERTISERS[subsystem][0])):
        return False
    return any(target is None or target in collectors for target in collectors_of(pool, host, subsystem))


def _short_lifetime(senders: On, interval: float, collectors: Sequence[Host], lifetime: float) -> Problem:
    keepers = On(collectors, "CLASSAD_LIFETIME", "COLLECTOR")
    effect = "they expire between updates" if lifetime <= interval else "one lost update makes them expire"
    # The side that left its default is the one to change.
    lengthened = interval > DEFAULT_INTERVAL
    return Problem(
        f"The collector keeps ads for {lifetime:g} s and they are sent every {interval:g} s, so {effect}: "
        "hosts come and go, and miss matches.",
        blame=[senders if lengthened else keepers],
        context=[keepers if lengthened else senders],
        severity=Severity.ERROR if lifetime <= interval else Severity.WARNING,
        fix=f"Set CLASSAD_LIFETIME to about {3 * interval:g} on the collector, or send updates more often.",
    )


@pool_check("host-not-in-inventory", role="COLLECTOR", needs=Evidence.COLLECTOR_ADS)
def host_not_in_inventory(pool: Pool) -> Iterator[Result]:
    if not pool.collectors:
        yield Unknown("no collector gave its ads", pool.running("COLLECTOR"))
    elif names := set(strangers(pool)):
        count = "1 host" if len(names) == 1 else f"{len(names):,} hosts"
        yield Problem(
            f"The collector knows {count} that the inventory lacks, whose configuration is not checked.",
            blame=[Observed("Machine", fold(names), "the collector's ads", list(pool.collectors))],
            members=names,
        )
