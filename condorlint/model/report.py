"""The result of judging a snapshot."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import IntEnum

from condorlint.model.inventory import Waiver
from condorlint.model.pool import Snapshot

# The kinds of drift that a finding can report.
RUNNING_VS_DISK = "running-vs-disk"
HOST_VS_PEERS = "host-vs-peers"
HOST_VS_POLICY = "host-vs-policy"
NOW_VS_EARLIER = "now-vs-earlier"


class Severity(IntEnum):
    INFO = 1
    WARNING = 2
    ERROR = 3

    def __str__(self) -> str:
        return self.name.lower()

    @classmethod
    def named(cls, name: str) -> Severity:
        return cls[name.upper()]


@dataclass(frozen=True, slots=True)
class Fact:
    """A row of a finding's table: on these hosts, this has that value, from there."""

    hosts: tuple[str, ...]
    name: str
    value: str | None
    origin: str = ""


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a config source."""

    file: str
    # Line and column start at 1.
    line: int | None = None
    column: int | None = None
    length: int = 1
    # The engine adds the host, and the text of the line.
    host: str = ""
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    # All hosts involved, and those among them where the fault is.
    hosts: tuple[str, ...]
    affected: tuple[str, ...]
    knobs: tuple[str, ...]
    message: str
    fix: str
    facts: tuple[Fact, ...] = ()
    locations: tuple[Location, ...] = ()
    pool: str = ""
    # Tells apart findings of one rule on the same knobs. It holds no line number and no wording.
    subject: str = ""
    # For drift: running-vs-disk, host-vs-peers, host-vs-policy or now-vs-earlier.
    drift: str | None = None
    # What it is about where that is not in the inventory. One more of these is news, as one more host is.
    members: tuple[str, ...] = ()

    @property
    def identity(self) -> str:
        """Stays the same when a line moves, a message is reworded, or hosts join or leave the finding."""
        parts = (self.rule, self.pool, self.subject, *sorted(knob.upper() for knob in self.knobs))
        return hashlib.sha256("\0".join(parts).encode("utf-8", "backslashreplace")).hexdigest()[:16]

    def only_on(self, kept: Collection[str]) -> Finding | None:
        """The finding as it stands on some of its affected hosts, or None if on none of them."""
        gone = {host for host in self.affected if host not in kept}
        if not gone or len(gone) == len(self.affected):
            return None if gone else self

        def left(hosts: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(host for host in hosts if host not in gone)

        return replace(
            self,
            hosts=left(self.hosts),
            affected=left(self.affected),
            facts=tuple(replace(fact, hosts=hosts) for fact in self.facts if (hosts := left(fact.hosts))),
            locations=tuple(location for location in self.locations if location.host not in gone),
        )


@dataclass(frozen=True, slots=True)
class Incomplete:
    host: str
    reason: str


@dataclass(frozen=True, slots=True)
class NotEvaluated:
    rule: str
    hosts: tuple[str, ...]
    reason: str


@dataclass(frozen=True, slots=True)
class Waived:
    finding: Finding
    waiver: Waiver


@dataclass(frozen=True)
class Report:
    hosts: tuple[str, ...]
    findings: tuple[Finding, ...] = ()
    incomplete: tuple[Incomplete, ...] = ()
    not_evaluated: tuple[NotEvaluated, ...] = ()
    waived: tuple[Waived, ...] = ()
    snapshot: Snapshot | None = field(default=None, compare=False, repr=False)

    @property
    def synthetic_hosts(self) -> tuple[str, ...]:
        return tuple(host.name for host in self.snapshot.hosts if host.synthetic) if self.snapshot else ()

    @property
    def incomplete_hosts(self) -> frozenset[str]:
        return frozenset(entry.host for entry in self.incomplete)

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)
