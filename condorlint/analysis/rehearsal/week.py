"""The hours of the week, which a slot's policy reads as ClockDay and ClockMin."""

from __future__ import annotations

CLOCK = frozenset({"clockday", "clockmin"})
_DAY = 24 * 60
_WEEK = 7 * _DAY
_HALF_HOURS = _WEEK // 30
# Minutes since Sunday began: the middle of every half hour, in steps that soon reach any night and any weekend.
MINUTES = tuple((step * 113 % _HALF_HOURS) * 30 + 15 for step in range(_HALF_HOURS))


def minutes_that_differ(reads: frozenset[str]) -> list[int]:
    """One of MINUTES for each time that a policy which reads these attributes can tell from the others."""
    by_clock = {
        tuple(value for name, value in clock(each).items() if name in reads): each for each in MINUTES
    }
    return list(by_clock.values())


def clock(minute: int) -> dict[str, str]:
    day, of_day = divmod(minute % _WEEK, _DAY)
    return {"clockday": str(day), "clockmin": str(of_day)}
