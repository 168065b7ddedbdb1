"""Which hosts have which value of a knob."""

from __future__ import annotations

from dataclasses import dataclass

from condorlint.model.report import Incomplete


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


@dataclass(frozen=True, slots=True)
class KnobListing:
    knob: str
    holdings: tuple[Holding, ...]


@dataclass(frozen=True)
class Listing:
    knobs: tuple[KnobListing, ...]
    # Hosts of which the files or a daemon could not be read.
    incomplete: tuple[Incomplete, ...] = ()
