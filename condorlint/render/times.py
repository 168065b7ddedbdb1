"""Times as reports write them."""

from __future__ import annotations

from datetime import datetime, timezone

from condorlint.model.host import oldest_reading
from condorlint.model.report import Report
from condorlint.render.terminal import counted

_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"))


def read_at(report: Report) -> float:
    """Return the time of the oldest reading, or 0 when there is none."""
    return oldest_reading(report.snapshot.hosts if report.snapshot else ())


def moment(time: float, pattern: str = "%Y-%m-%d %H:%M UTC") -> str:
    try:
        return datetime.fromtimestamp(time, timezone.utc).strftime(pattern)
    except (OverflowError, OSError, ValueError):
        return "an unknown date"


def timestamp(time: float) -> str:
    return moment(time, "%Y-%m-%dT%H:%M:%SZ")


def age(seconds: float) -> str:
    for length, unit in _UNITS:
        if seconds >= 0.98 * length:
            return counted(round(seconds / length), unit)
    return "less than a minute"
