"""Show the part in which a long value differs from another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from condorlint.model.report import Fact

_LEAD_IN = 30


class Parted(NamedTuple):
    """A value in three parts, of which another value shares the first and the last."""

    before: str
    differing: str
    after: str

    @property
    def whole(self) -> str:
        return "".join(self)

    def within(self, limit: int) -> Parted:
        """Return the parts cut down to `limit` characters around the start of the difference."""
        if len(self.whole) <= limit:
            return self
        before, differing, after = self
        if len(before) > limit // 2:
            before = "..." + before[-_LEAD_IN:]
        room = limit - len(before) - len("...")
        if len(differing + after) <= room:
            return Parted(before, differing, after)
        return Parted(before, differing[:room], after[: max(0, room - len(differing))] + "...")


def parted(value: str, other: str | None) -> Parted:
    """Return the value split where it parts from the other, at the ends of words."""
    if other is None or other == value:
        return Parted("", "", value)
    start = _shared_start(value, other)
    end = len(value) - _shared_start(value[start:][::-1], other[start:][::-1])
    is_inside_a_word = value[start : start + 1].isalnum() or other[start : start + 1].isalnum()
    earliest = max(0, start - _LEAD_IN) if is_inside_a_word else start
    while start > earliest and value[start - 1].isalnum():
        start -= 1
    while end < len(value) and value[end].isalnum():
        end += 1
    return Parted(value[:start], value[start:end], value[end:])


def parted_fact(fact: Fact, facts: Sequence[Fact]) -> Parted:
    """Return the row's value, set against the most similar other value of its name in the table."""
    value = fact.value or ""
    others = [each.value for each in facts if each.name.upper() == fact.name.upper() and each.value]
    unequal = (each for each in others if each != value)
    return parted(value, max(unequal, key=lambda each: _shared_start(value, each), default=None))


def _shared_start(one: str, other: str) -> int:
    return next((at for at, letter in enumerate(one) if letter != other[at : at + 1]), len(one))
