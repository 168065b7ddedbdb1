"""What the periodic report remembers between runs, and what it announces."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from condorlint.model.changes import Change, Difference
from condorlint.model.inventory import Waiver
from condorlint.model.report import Finding, Incomplete, Report, Waived


@dataclass(frozen=True, slots=True)
class OpenFinding:
    """A finding as it was last seen, and when it was first seen on each affected host."""

    finding: Finding
    since: Mapping[str, float]
    # Where the last run could not tell whether it still stands.
    unconfirmed: tuple[str, ...] = ()
    # The gaps, each as host and key, that there were even then, and so cannot be what hides it.
    seen_despite_gaps: tuple[str, ...] = ()

    @property
    def first_seen(self) -> float:
        return min(self.since.values(), default=0.0)


@dataclass(frozen=True, slots=True)
class ResolvedFinding:
    """A finding without its evidence, and the time of the run that found it gone."""

    finding: Finding
    time: float


@dataclass(frozen=True, slots=True)
class Outage:
    """A host that has not been read whole since a certain time."""

    since: float
    reasons: tuple[str, ...]
    # The keys of the gaps that were announced during this outage.
    announced: tuple[str, ...] = ()
    # Since when there has been trouble of another kind, while that is within the grace.
    untold_since: float | None = None


@dataclass(frozen=True, slots=True)
class Tally:
    """The open findings and unread hosts of all runs from `first` to `last`."""

    first: float
    last: float
    errors: int
    warnings: int
    infos: int
    unread: int


@dataclass(frozen=True)
class Standing:
    """All that is open after a run, announced or not."""

    time: float
    # Its findings are those of `findings`, in the same order.
    report: Report
    findings: tuple[OpenFinding, ...]
    outages: Mapping[str, Outage]
    trend: tuple[Tally, ...]
    # The latest comes first.
    resolved: tuple[ResolvedFinding, ...] = ()


@dataclass(frozen=True)
class Notice:
    """What changed since the last notice that was delivered."""

    standing: Standing
    # None on the first run.
    previous_run: float | None
    new: tuple[Finding, ...] = ()
    worse: tuple[Finding, ...] = ()
    resolved: tuple[Finding, ...] = ()
    waived: tuple[Waived, ...] = ()
    settings: Difference = field(default_factory=Difference)
    unread: tuple[Incomplete, ...] = ()
    back: tuple[str, ...] = ()
    expiring: tuple[Waiver, ...] = ()
    # The reminder.
    still_open: tuple[OpenFinding, ...] = ()
    still_unread: tuple[str, ...] = ()

    @property
    def has_news(self) -> bool:
        findings = self.new or self.worse or self.resolved or self.waived or self.still_open
        hosts = self.unread or self.back or self.still_unread
        return (
            self.previous_run is None
            or bool(self.standing.report.crashes)
            or self.settings.has_differences
            or bool(findings or hosts or self.expiring)
        )


@dataclass(frozen=True)
class History:
    """The recorded changes of some knobs, oldest first, each with the time of the run that noticed it."""

    patterns: tuple[str, ...]
    since: float
    until: float
    changes: tuple[tuple[float, Change], ...]
    # The real knobs that patterns without a change are probably slips for.
    meant: tuple[str, ...] = ()
    # Without patterns only recent changes are listed. This many came before them.
    older: int = 0
