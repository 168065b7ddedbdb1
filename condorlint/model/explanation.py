"""What `why` says of a job: its way through the stages, with the clause that decides each."""

from __future__ import annotations

from dataclasses import dataclass

from condorlint.model.report import Incomplete, Location

STAGES = ("submit", "schedd", "negotiator", "slot", "running")


@dataclass(frozen=True, slots=True)
class Attribute:
    """An attribute that a clause reads. `ad` is "job", "slot" and so on, or empty if no ad has it."""

    ad: str
    name: str
    value: str


@dataclass(frozen=True, slots=True)
class Clause:
    # The knob or attribute that holds it.
    name: str
    text: str
    # What it evaluates to; empty for a limit or a list.
    value: str
    attributes: tuple[Attribute, ...]
    # Where the site wrote it, or the values that it reads. There are none if the job itself is the cause.
    locations: tuple[Location, ...]


@dataclass(frozen=True, slots=True)
class StageResult:
    stage: str
    # runs, refused, never matches, held, removed, evicted, suspended or unknown.
    outcome: str
    # Whether the job certainly does not get through its first minutes; None if that is not known.
    stops: bool | None
    reason: str = ""
    # For a policy that acts later: the first age that was tried, in seconds, at which it does.
    after: int = 0
    clause: Clause | None = None


@dataclass(frozen=True, slots=True)
class OnSlots:
    """The job's stages on slots that treat it alike."""

    hosts: tuple[str, ...]
    slots: str
    verdict: StageResult
    stages: tuple[StageResult, ...]


@dataclass(frozen=True, slots=True)
class ExplainedJob:
    """A job from one schedd, or from several that are configured alike."""

    name: str
    # ordinary, declared, queued or past.
    kind: str
    pool: str
    submit_hosts: tuple[str, ...]
    schedd: str
    # Of a real job: idle, running, held and so on.
    status: str | None
    verdict: StageResult
    # On the submit host, up to the first that stops the job.
    stages: tuple[StageResult, ...]
    # Those where it runs come first.
    on_slots: tuple[OnSlots, ...]


@dataclass(frozen=True)
class Explanation:
    jobs: tuple[ExplainedJob, ...]
    # The oldest reading, or 0 if there is none.
    time: float = 0.0
    incomplete: tuple[Incomplete, ...] = ()
    synthetic_hosts: tuple[str, ...] = ()
