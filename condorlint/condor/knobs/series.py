"""Which release series have a name, among those whose source was read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from condorlint.condor.knobs.tables import table
from condorlint.model.host import Version

Series = tuple[int, int]


def _series(text: str) -> Series:
    major, minor = text.split(".")
    return int(major), int(minor)


@cache
def _known() -> list[Series]:
    return sorted(map(_series, table("generated/series").keys))


def newest_version() -> Version:
    return (*_known()[-1], 0)


def newer_than_facts(version: Version | None) -> bool:
    """Whether the version may have knobs and templates that the facts lack."""
    return version is not None and version[:2] > _known()[-1]


@dataclass(frozen=True)
class Lifetime:
    absent_through: Series | None = None
    removed_in: Version | None = None

    def includes(self, version: Version | None) -> bool:
        if version is None:
            return True
        if self.absent_through and version[:2] <= self.absent_through:
            return False
        return self.removed_in is None or version < self.removed_in


@cache
def lifetime(first: str, last: str) -> Lifetime:
    start, end = _series(first), _series(last)
    before = max((series for series in _known() if series < start), default=None)
    after = min((series for series in _known() if series > end), default=None)
    return Lifetime(before, (*after, 0) if after else None)
