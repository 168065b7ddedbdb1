"""Clocks that disagree, and what a change to or from daylight saving does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, check, pool_check
from condorlint.condor.versions import dotted
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_NOTICEABLE, _TIME_SKIP = 60, 1200
# Offsets are measured against the controller's clock, which may have been set between two snapshots.
_ONE_RUN = 3600
_POLICIES = ("START", "PREEMPT", "SUSPEND", "CONTINUE", "KILL", "WANT_SUSPEND", "RANK")
_LOCAL_TIME = re.compile(r"\bClock(?:Min|Day)\b", re.I)


class _Skew(NamedTuple):
    seconds: float
    error: float
    origin: str

    @property
    def at_least(self) -> float:
        return abs(self.seconds) - self.error


def _measured(host: Host, reference: Host) -> _Skew | None:
    ours, theirs = host.system, reference.system
    if ours is None or theirs is None or abs(host.collected_at - reference.collected_at) > _ONE_RUN:
        return None
    return _Skew(ours.clock_offset - theirs.clock_offset, ours.clock_error + theirs.clock_error, "measured")


def _from_ads(pool: Pool, host: Host, collector: Host) -> _Skew | None:
    """The skew between the two clocks in the master's ad, unless it was forwarded or kept offline."""
    forwarded_to = (each.seen_by("COLLECTOR")["CONDOR_VIEW_HOST"].items for each in pool.running("COLLECTOR"))
    if any(pool.find(name) is collector for names in forwarded_to for name in names):
        return None
    for holder, ad in pool.ads_of(host, "daemonmaster"):
        sent, heard = ad.number("MyCurrentTime"), ad.number("LastHeardFrom")
        if holder is collector and sent and heard and not (ad.is_true("Offline") or ad.is_true("Absent")):
            return _Skew(sent - heard, 1, "collector's ad")
    return None


@pool_check("clock-skew", needs=Evidence.SYSTEM, uses=Evidence.COLLECTOR_ADS)
def clock_skew(pool: Pool) -> Iterator[Result]:
    manager = next((host for host in pool.running("COLLECTOR") if host.system), None)
    if manager is None:
        yield Unknown("no central manager was read, so there is no clock to compare with")
        return
    reference = _reference(pool, manager)
    for host in (*pool.hosts, *(each for each in pool.unread if each.system or each.failure)):
        skew = _measured(host, reference) or (
            _from_ads(pool, host, manager) if reference is manager else None
        )
        if skew is None:
            if host in pool.unread:
                continue
            yield Unknown("its clock was not read at the same time as the central manager's", [host])
        elif skew.at_least > _NOTICEABLE:
            yield _skewed(host, skew, "the central manager" if reference is manager else "most of the pool")


def _reference(pool: Pool, manager: Host) -> Host:
    """The central manager, unless most hosts agree with each other against it."""
    skews = [(skew, host) for host in pool.hosts if (skew := _measured(host, manager))]
    if not skews:
        return manager
    middle, host = sorted(skews, key=lambda each: each[0].seconds)[len(skews) // 2]
    agreeing = sum(abs(skew.seconds - middle.seconds) <= _NOTICEABLE for skew, _ in skews)
    return host if middle.at_least > _NOTICEABLE and 2 * agreeing > len(skews) else manager


def _skewed(host: Host, skew: _Skew, reference: str) -> Problem:
    is_large = skew.at_least > _TIME_SKIP
    shown = f"{abs(skew.seconds):,.0f} s {'ahead' if skew.seconds > 0 else 'behind'}"
    return Problem(
        f"The clock is more than {'20 minutes' if is_large else 'a minute'} off from {reference}. Tokens expire "
        "at the wrong time, and the times in job ads and logs do not line up.",
        blame=[Observed("clock", shown, skew.origin, [host])],
        severity=Severity.ERROR if is_large else None,
        fix="Drain the host first, since a step this large makes the master restart every daemon. Then run time "
        "synchronization."
        if is_large
        else None,
    )


@check("daylight-saving-exposure", uses=Evidence.SYSTEM)
def daylight_saving_bugs(host: Host) -> Iterator[Result]:
    if host.version is None or host.version >= (8, 4, 10):
        return
    restart = host.seen_by("MASTER")["MASTER_NEW_BINARY_RESTART"]
    restarts = host.is_windows and host.version < (8, 2, 4) and restart.value.upper() != "NEVER"
    if not restarts and not host.runs("SCHEDD"):
        return
    if host.system is None or host.system.observes_dst is None:
        yield Unknown("the host's time zone is not known", lacks=Evidence.SYSTEM)
    elif host.system.observes_dst:
        version = Observed("HTCondor", dotted(host.version))
        if restarts:
            yield Problem(
                "When the clocks change, this Windows master takes its programs for new ones and restarts every "
                "daemon, which evicts jobs.",
                blame=[restart],
                context=[version],
                fix="Upgrade to 8.2.4 or later, or set MASTER_NEW_BINARY_RESTART = NEVER.",
            )
        if host.runs("SCHEDD"):
            mistimed = ", and such jobs start at the wrong hour" if host.version < (7, 7, 5) else ""
            yield Problem(
                f"When the clocks change, a job with a cron schedule can crash this schedd{mistimed}.",
                context=[version],
                fix="Upgrade to 8.4.10 or later.",
                subject="schedd",
            )


def _zone(host: Host) -> tuple[int, bool] | None:
    system = host.system
    return (
        None
        if system is None or system.utc_offset is None
        else (system.utc_offset, bool(system.observes_dst))
    )


def _timed_policy(host: Host) -> tuple[str, str] | None:
    view = host.seen_by("STARTD")
    return next(((knob, text) for knob in _POLICIES if _LOCAL_TIME.search(text := view[knob].value)), None)


@pool_check("daylight-saving-exposure", role="STARTD", uses=Evidence.SYSTEM)
def policy_spans_zones(pool: Pool) -> Iterator[Result]:
    zones = set(map(_zone, pool.running("STARTD")))
    if len(zones) == 1 and None not in zones:
        return
    for policy, hosts in pool.group(pool.running("STARTD"), _timed_policy).items():
        if policy is None or len(hosts) == 1:
            continue
        by_zone = pool.group(hosts, _zone)
        if unknown := by_zone.pop(None, None):
            yield Unknown("the host's time zone is not known", unknown, lacks=Evidence.SYSTEM)
        if len(by_zone) > 1:
            yield Problem(
                "These hosts share a policy that uses ClockMin or ClockDay, which are local time, but are in "
                "different time zones. Its window opens at different moments across the pool.",
                blame=[On(each, policy[0], "STARTD") for each in by_zone.values()],
                context=[
                    Observed("time zone", _zone_name(*zone), hosts=each)
                    for zone, each in by_zone.items()
                    if zone
                ],
                severity=Severity.INFO,
                fix="Put the hosts in one time zone, unless local hours are what you mean.",
            )


def _zone_name(offset: int, changes: bool) -> str:
    hours, minutes = divmod(abs(offset) // 60, 60)
    return f"UTC{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}" + (
        ", with daylight saving" if changes else ""
    )
