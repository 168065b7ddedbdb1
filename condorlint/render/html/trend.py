"""The geometry of the trend chart: findings as stacked steps, and unread hosts as a line."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from condorlint.model.notices import Tally
from condorlint.render.times import moment

# The plot is stretched to the width of the page, and its labels are not.
_WIDTH, _HEIGHT, _TOP, _BOTTOM = 1030, 190, 10, 166
# The last run has no duration yet, and gets this much room to be seen.
_LAST_RUN = 12
_LEVELS = 4


@dataclass(frozen=True)
class Chart:
    start: float
    description: str
    levels: list[tuple[int, int]]
    # Each with its place, in percent of the width.
    dates: list[tuple[int, str]]
    paths: list[tuple[str, str]]
    width: int = _WIDTH
    height: int = _HEIGHT


def chart_of(trend: Sequence[Tally]) -> Chart:
    start, span = trend[0].first, trend[-1].last - trend[0].first
    room = _WIDTH - _LAST_RUN
    # Runs that fall on one pixel are drawn as the last of them.
    steps = {round(room * (each.first - start) / (span or 1)): each for each in trend}
    step = _round_step(max(max(_total(each), each.unread) for each in steps.values()))

    def y_of(count: int) -> int:
        return _BOTTOM - round((_BOTTOM - _TOP) * count / (step * _LEVELS))

    def band(low: Sequence[int], high: Sequence[int]) -> str:
        spans = zip(itertools.pairwise((*steps, _WIDTH)), low, high, strict=True)
        return "".join(f"M{x} {y_of(a)}V{y_of(b)}H{end}V{y_of(a)}Z" for (x, end), a, b in spans if a != b)

    floors = list(
        zip(*((0, t.errors, t.errors + t.warnings, _total(t)) for t in steps.values()), strict=True)
    )
    paths = [
        (name, band(*floors[index : index + 2])) for index, name in enumerate(("error", "warning", "info"))
    ]
    if any(each.unread for each in steps.values()):
        line = "".join(f"H{x}V{y_of(each.unread)}" for x, each in steps.items())
        paths.append(("unread", f"M0 {y_of(steps[0].unread)}{line}H{_WIDTH}"))
    pattern = "%Y-%m-%d" if span > 5 * 86_400 else "%m-%d %H:%M"
    shares = [index / 5 for index in range(6)] if span else [0.0]
    return Chart(
        start,
        f"Open findings went from {_total(trend[0])} to {_total(trend[-1])}.",
        [(y_of(level * step), level * step) for level in range(_LEVELS + 1)],
        [(round(100 * share * room / _WIDTH), moment(start + span * share, pattern)) for share in shares],
        [(name, path) for name, path in paths if path],
    )


def _total(tally: Tally) -> int:
    return tally.errors + tally.warnings + tally.infos


def _round_step(highest: int) -> int:
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 3, 5))
    return int(next(step for step in steps if step * _LEVELS >= highest))
