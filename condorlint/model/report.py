"""The result of judging a snapshot."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

from condorlint.model.inventory import Waiver
from condorlint.model.pool import Snapshot
from condorlint.model.text_edits import TextEdit

# The kinds of drift that a finding can report.
RUNNING_VS_DISK = "running-vs-disk"
HOST_VS_PEERS = "host-vs-peers"
HOST_VS_POLICY = "host-vs-policy"
NOW_VS_EARLIER = "now-vs-earlier"

Part = TypeVar("Part", bound=Hashable)

# Stands for the host of a finding that has none, such as one about the inventory.
NO_HOST = ""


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
    """A row of a finding's table: a name with its value and origin on some hosts."""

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
    # How many characters of a long line come before `text`.
    skipped: int = 0

    @property
    def offset(self) -> int:
        """Where the column lies in `text`, from 0."""
        return (self.column or 1) - 1 - self.skipped


class Fault(NamedTuple):
    """What a finding is about, whatever its hosts, lines, severity and wording."""

    rule: str
    pool: str
    subject: str
    # In upper case and sorted.
    knobs: tuple[str, ...]

    def by_knob(self) -> list[Fault]:
        """One fault for each knob, so that a finding can be followed as it gains or loses some."""
        return [self._replace(knobs=(knob,)) for knob in self.knobs] or [self]


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault on some hosts, with what it does, where it is written and the fix."""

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
    # The site's own macros behind the knobs at fault, in upper case.
    macros: tuple[str, ...] = ()
    # From `lint`: the edits that together mend it.
    edits: tuple[TextEdit, ...] = ()

    @property
    def fault(self) -> Fault:
        return Fault(self.rule, self.pool, self.subject, tuple(sorted(map(str.upper, self.knobs))))

    @property
    def identity(self) -> str:
        """The fault's id in JSON and in baselines."""
        rule, pool, subject, knobs = self.fault
        text = "\0".join((rule, pool, subject, *knobs))
        return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]

    @property
    def diagnosis(self) -> Hashable:
        """The fault and what is said of it, which the hosts of one finding share."""
        return self.fault, self.severity, self.message, self.drift

    @property
    def affected_or_none(self) -> tuple[str, ...]:
        """The affected hosts, or just NO_HOST."""
        return self.affected or (NO_HOST,)

    def only_on(self, kept: Collection[str]) -> Finding | None:
        """The finding as it stands on some of its affected hosts, or None if on none of them."""
        return self.split(lambda host: host in kept).get(True) if self.affected else self

    def split(self, part_of: Callable[[str], Part]) -> dict[Part, Finding]:
        """One finding for each part of the affected hosts, each with all that they are measured against."""
        own = {host: (part_of(host),) for host in self.affected_or_none}
        parts = [part for (part,) in dict.fromkeys(own.values())]
        if len(parts) == 1:
            return {parts[0]: self}

        def shared_out(hosts: Iterable[str]) -> dict[Part, list[str]]:
            shares: dict[Part, list[str]] = {}
            for host in hosts:
                for part in own.get(host, parts):
                    shares.setdefault(part, []).append(host)
            return shares

        facts: dict[Part, list[Fact]] = {part: [] for part in parts}
        for fact in self.facts:
            for part, hosts in shared_out(fact.hosts).items():
                facts[part].append(replace(fact, hosts=tuple(hosts)))
        locations: dict[Part, list[Location]] = {part: [] for part in parts}
        for location in self.locations:
            for part in own.get(location.host, parts):
                locations[part].append(location)
        involved, affected = shared_out(self.hosts), shared_out(self.affected)
        return {
            part: replace(
                self,
                hosts=tuple(involved[part]),
                affected=tuple(affected[part]),
                facts=tuple(facts[part]),
                locations=tuple(locations[part]),
            )
            for part in parts
        }


@dataclass(frozen=True, slots=True)
class Incomplete:
    host: str
    reason: str


class Obstacle(str, Enum):
    """Why a rule was not evaluated."""

    # The evidence may exist, and could not be seen.
    UNSEEN = "unseen"
    # There is no such evidence, as a config tree has no daemons.
    DOES_NOT_APPLY = "does-not-apply"
    # A bug in condorlint.
    CRASH = "crash"


@dataclass(frozen=True, slots=True)
class NotEvaluated:
    rule: str
    hosts: tuple[str, ...]
    reason: str
    obstacle: Obstacle = Obstacle.UNSEEN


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

    @property
    def crashes(self) -> tuple[NotEvaluated, ...]:
        return tuple(entry for entry in self.not_evaluated if entry.obstacle is Obstacle.CRASH)

    def hosts_not_evaluated(self, rule: str) -> frozenset[str]:
        return self._not_evaluated_by_rule.get(rule, frozenset())

    @cached_property
    def _not_evaluated_by_rule(self) -> dict[str, frozenset[str]]:
        hosts: dict[str, frozenset[str]] = {}
        for entry in self.not_evaluated:
            hosts[entry.rule] = hosts.get(entry.rule, frozenset()).union(entry.hosts)
        return hosts

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)
