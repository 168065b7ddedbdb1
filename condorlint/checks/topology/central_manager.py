"""Ads that the collector keeps too briefly, or has from hosts that the inventory lacks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.analysis.advertised import strangers
from condorlint.analysis.collectors import ADVERTISERS, DEFAULT_INTERVAL, collectors_of
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.condor.values import as_number
from condorlint.model.host import Host
from condorlint.model.hostnames import fold
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_DEFAULT_LIFETIME = 900
# Updates go by TCP, so they are seldom lost, but a busy daemon sends them late.
_LEAST_SLACK = 120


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
    effect, severity = "they expire between updates: hosts come and go, and miss matches", Severity.ERROR
    if lifetime > interval:
        effect = "one late or lost update makes them expire, and the host misses matches until the next"
        severity = Severity.WARNING if lifetime - interval < _LEAST_SLACK else Severity.INFO
    # The side that left its default is the one to change.
    lengthened = interval > DEFAULT_INTERVAL
    return Problem(
        f"The collector keeps ads for {lifetime:g} s and they are sent every {interval:g} s, so {effect}.",
        blame=[senders if lengthened else keepers],
        context=[keepers if lengthened else senders],
        severity=severity,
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
