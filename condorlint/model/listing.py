"""Which hosts have which value of a knob."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from condorlint.model.report import Incomplete


class Period(NamedTuple):
    """The first and the last of the times that some hosts have."""

    earliest: float
    latest: float

    @classmethod
    def of(cls, times: Collection[float]) -> Period | None:
        return cls(min(times), max(times)) if times else None


@dataclass(frozen=True, slots=True)
class Sighting:
    """When `report` first saw a value on its hosts."""

    first_seen: Period | None
    # Some hosts had it when the history begins, so they may have had it earlier.
    may_be_older: bool
    not_yet_seen: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Holding:
    """One value from one place, as unescaped text without digests of secrets."""

    hosts: tuple[str, ...]
    # Expanded; None when unset. Raw where it cannot be expanded, or where each host expands it otherwise.
    value: str | None
    raw: str | None
    origin: str
    # Whether daemons gave it, rather than the files.
    running: bool = False
    # The daemons or views that have it. Empty for what all processes read from the files.
    views: tuple[str, ...] = ()
    # A running value that differs in meaning from the same daemon's files.
    differs_from_disk: bool = False
    # From the ads of hosts without a login. A value of None then says only that they do not show it.
    advertised: bool = False
    # When the file that sets it was last written, by each host's own clock.
    file_changed: Period | None = None
    sighting: Sighting | None = None


@dataclass(frozen=True, slots=True)
class KnobListing:
    knob: str
    holdings: tuple[Holding, ...]


@dataclass(frozen=True)
class Listing:
    knobs: tuple[KnobListing, ...]
    # Hosts of which the files or a daemon could not be read.
    incomplete: tuple[Incomplete, ...] = ()
