"""Whom a daemon's ALLOW_* and DENY_* lists let in at one level, with None where it cannot be told."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from condorlint.condor.security.entries import Entry, EntryIndex, Peer, any_of, parse_entry
from condorlint.condor.security.policy import ADVERTISING, CLIENT, lookup
from condorlint.condor.values import as_flag
from condorlint.model.host import Version
from condorlint.model.settings import Config, Setting

UNAUTHENTICATED = "unauthenticated@unmapped"
EVERYONE = ("*", "*/*")
_IMPLIED_BY = {"READ": ("WRITE", "NEGOTIATOR", "CONFIG", *ADVERTISING), "WRITE": ("ADMINISTRATOR", "DAEMON")}


@dataclass(frozen=True)
class Access:
    """The lists of one daemon at one level."""

    allow: Setting
    deny: Setting
    implied_by: tuple[Access, ...] = ()
    # Before 8.9, a level without an allow list is open.
    open_by_default: bool = False
    pool_alias: bool = False

    @cached_property
    def allowed(self) -> tuple[Entry, ...]:
        return tuple(map(parse_entry, self.allow.items))

    @cached_property
    def denied(self) -> tuple[Entry, ...]:
        return tuple(map(parse_entry, self.deny.items))

    @cached_property
    def _allowing(self) -> EntryIndex:
        return EntryIndex(self.allowed, self.pool_alias)

    @cached_property
    def _denying(self) -> EntryIndex:
        return EntryIndex(self.denied, self.pool_alias)

    @cached_property
    def is_flawed(self) -> bool:
        return any(entry.flaw for entry in self.allowed)

    @cached_property
    def names_hosts(self) -> bool:
        entries = (*self.allowed, *self.denied)
        return any(entry.host != "*" for entry in entries) or any(
            each.names_hosts for each in self.implied_by
        )

    def denies(self, user: str | None, peer: Peer | None) -> bool | None:
        return self._denying.matches(user, peer) if self.denied else False

    def permits(self, user: str | None, peer: Peer | None = None) -> bool | None:
        denied = self.denies(user, peer)
        if denied:
            return False
        allowed = self._allowing.matches(user, peer) if self.allowed else self.open_by_default
        if not allowed and self.implied_by:
            allowed = any_of((allowed, *(above.permits(user, peer) for above in self.implied_by)))
        return None if allowed and denied is None else allowed


def read_access(view: Config, level: str, version: Version) -> Access:
    return Access(
        lookup(view, "ALLOW_{}", level, version, per_daemon=True),
        lookup(view, "DENY_{}", level, version, per_daemon=True),
        tuple(read_access(view, above, version) for above in _IMPLIED_BY.get(level, ())),
        level == CLIENT or (version < (8, 9, 0) and level != "CONFIG"),
        version >= (23, 9, 0) and as_flag(view["USE_POOL_USERNAME_EQUIVALENT"], True) is not False,
    )
