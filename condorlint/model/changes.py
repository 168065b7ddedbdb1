"""What differs between two snapshots, or between two hosts."""

from __future__ import annotations

from dataclasses import dataclass, field

from condorlint.model.host import TOOL_VIEW, Version
from condorlint.model.report import Incomplete


@dataclass(frozen=True, slots=True)
class Change:
    """One knob that changed alike on these hosts, as unescaped text without digests of secrets."""

    knob: str
    hosts: tuple[str, ...]
    # Expanded; None when unset. Raw where it cannot be expanded, or where each host expands it otherwise.
    old: str | None
    new: str | None
    # `file:line`, or a word such as "default" or "unset".
    old_origin: str = ""
    new_origin: str = ""
    # TOOL for what every process sees; else the daemon, STARTER, SUBMIT or SHADOW that sees it so.
    view: str = TOOL_VIEW
    # The macro at the root, when this knob changed only through `$(...)`. That macro has its own Change.
    via: str | None = None
    old_raw: str | None = None
    new_raw: str | None = None


@dataclass(frozen=True, slots=True)
class VersionChange:
    hosts: tuple[str, ...]
    old: Version | None
    new: Version | None


@dataclass(frozen=True)
class Difference:
    """The changes between two sides, and the hosts that were added, removed or unread and so not compared."""

    # What the site changed, by knob, each root before what derives from it.
    changes: tuple[Change, ...] = ()
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    unread_old: tuple[Incomplete, ...] = ()
    unread_new: tuple[Incomplete, ...] = ()
    versions: tuple[VersionChange, ...] = ()
    # What changed only because HTCondor's own defaults did.
    defaults: tuple[Change, ...] = ()
    # The hosts that were read on both sides.
    compared: tuple[str, ...] = ()
    # Knobs that hold secrets on both sides, marked under different keys, so that a change would go unseen.
    uncompared: tuple[str, ...] = ()
    # When two hosts are compared: the names of the old side and the new.
    sides: tuple[str, str] | None = None
    # When the old side and the new were read, or 0 where that is not known.
    times: tuple[float, float] = field(default=(0.0, 0.0), compare=False)

    @property
    def roots(self) -> tuple[Change, ...]:
        return tuple(change for change in self.changes if change.via is None)

    @property
    def has_differences(self) -> bool:
        return bool(self.changes or self.added or self.removed or self.versions or self.defaults)

    @property
    def unread_hosts(self) -> frozenset[str]:
        return frozenset(entry.host for entry in (*self.unread_old, *self.unread_new))
