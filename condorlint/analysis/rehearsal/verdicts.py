"""What becomes of a job at one stage, and why."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from condorlint.analysis.tracing import WrittenAt, span_written_at
from condorlint.condor.macro_chain import macro_chain
from condorlint.condor.traced import Span
from condorlint.model.host import Host

# A policy that acts on a job of this age, in seconds, hits it whatever it does.
FIRST_MINUTES = 290


class Stage(IntEnum):
    SUBMIT = auto()
    SCHEDD = auto()
    NEGOTIATOR = auto()
    SLOT = auto()
    RUNNING = auto()

    def __str__(self) -> str:
        return self.name.lower()


class Outcome(str, Enum):
    RUNS = "runs"
    REFUSED = "refused"
    NEVER_MATCHES = "never matches"
    HELD = "held"
    REMOVED = "removed"
    EVICTED = "evicted"
    SUSPENDED = "suspended"
    UNKNOWN = "unknown"


class Source(NamedTuple):
    """A part of a setting, as a daemon of some equal hosts reads it."""

    hosts: tuple[Host, ...]
    daemon: str
    span: Span

    def written_at(self) -> WrittenAt:
        """The file, line and column on the first of the hosts."""
        return span_written_at(self.hosts[0], self.hosts[0].seen_by(self.daemon), self.span)

    def knobs(self) -> list[str]:
        """The knob, and the macros on the way to this part of it."""
        chain = macro_chain(self.hosts[0].seen_by(self.daemon), self.span.setting, self.span.text)
        return list(dict.fromkeys(each.name for each in (*chain, self.written_at().setting)))


class Input(NamedTuple):
    """An attribute that a clause read."""

    ad: str  # "job", "slot" and so on, or empty if no ad has the attribute
    name: str
    value: str


@dataclass(frozen=True)
class Cause:
    """The smallest clause that decides a verdict."""

    # The knob or attribute that holds it.
    name: str
    clause: str
    # "true", "false", "undefined", "an error", "not a boolean" or "unknown"; empty for a limit or a list.
    value: str = ""
    inputs: tuple[Input, ...] = ()
    # Where the site wrote the clause, or else the values that it reads. The likeliest culprit is first.
    # With none, the cause is the job's own doing.
    sources: tuple[Source, ...] = ()
    # Whether the site wrote the clause itself.
    is_policy: bool = True
    # The lower-case names of all that the clause rests on.
    reads: frozenset[str] = frozenset()
    # Whether it allows for a missing attribute, which a job could set, and then says no.
    tests_for_an_attribute: bool = False

    @property
    def missing(self) -> list[str]:
        """The attributes that it reads and no ad has."""
        return [each.name for each in self.inputs if not each.ad and each.value == "undefined"]


@dataclass(frozen=True)
class Verdict:
    stage: Stage
    outcome: Outcome = Outcome.RUNS
    reason: str = ""
    cause: Cause | None = None
    # For a policy that acts on a waiting or running job: the first age that was tried, in seconds, at which it does.
    after: int = 0

    @property
    def stops(self) -> bool:
        """Whether the job certainly does not get through its first minutes."""
        return self.outcome not in (Outcome.RUNS, Outcome.UNKNOWN) and self.after <= FIRST_MINUTES

    def noted(self, words: str) -> Verdict:
        return replace(self, reason=self.reason + words)

    @property
    def culprit(self) -> Hashable:
        """A key that is equal for verdicts that have one cause, whatever the job and host."""
        if not self.sources:
            return self.reason
        return self.outcome, self.sources[0].span.setting.name, self.sources[0].span.text

    @property
    def reads(self) -> frozenset[str]:
        return self.cause.reads if self.cause else frozenset()

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.cause.sources if self.cause else ()


def decisive(stage: Stage, verdicts: Iterable[Verdict | None]) -> Verdict:
    """The first verdict that stops the job, else the first doubt, else the first remark."""
    passing = []
    for verdict in filter(None, verdicts):
        if verdict.stops:
            return verdict
        passing.append(verdict)
    return min(passing, key=_weight, default=Verdict(stage))


def _weight(verdict: Verdict) -> tuple[bool, ...]:
    is_doubt = verdict.outcome is Outcome.UNKNOWN
    return not is_doubt, verdict.outcome is Outcome.RUNS, not verdict.sources, not verdict.reason
