"""The parts of a host that could not be read."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from condorlint.model.evidence import Evidence


class GapKind(str, Enum):
    """What kind of thing was not read, as snapshots and report state store it."""

    # These are about a file or folder of the configuration.
    UNREADABLE_SOURCE = "unreadable-source"
    OVERSIZED_SOURCE = "oversized-source"

    CONFIG_DOES_NOT_LOAD = "config-does-not-load"
    CONFIG_NOT_EVALUATED = "config-not-evaluated"
    # A program of the configuration fails or prints less for this account, and perhaps not for the daemons.
    PROGRAM_NEEDS_RIGHTS = "program-needs-rights"
    # About one view.
    UNEXPANDED_VALUES = "unexpanded-values"
    FILE_FACTS = "file-facts"

    # These are about a running daemon.
    SILENT_DAEMON = "silent-daemon"
    RUNNING_VALUES = "running-values"
    ADS = "ads"
    POOL_ADS = "pool-ads"
    QUEUE = "queue"


_ABOUT_DAEMONS = (GapKind.SILENT_DAEMON, GapKind.RUNNING_VALUES, GapKind.ADS, GapKind.POOL_ADS, GapKind.QUEUE)
_HIDDEN_BY = {
    GapKind.FILE_FACTS: Evidence.FILE_FACTS,
    GapKind.RUNNING_VALUES: Evidence.RUNNING_VALUES,
    GapKind.ADS: Evidence.ADS,
    GapKind.POOL_ADS: Evidence.COLLECTOR_ADS,
    GapKind.QUEUE: Evidence.QUEUE,
}
_GIVEN_BY = {
    "MASTER": Evidence.NONE,
    "STARTD": Evidence.ADS,
    "SCHEDD": Evidence.ADS | Evidence.QUEUE,
    "COLLECTOR": Evidence.COLLECTOR_ADS,
}


@dataclass(frozen=True, slots=True)
class Gap:
    """A part of a host that was not read, with the file, view or daemon as its subject."""

    kind: GapKind
    reason: str
    subject: str = ""

    @property
    def key(self) -> str:
        """A name that is the same in every run that lacks the same thing."""
        return f"{self.kind.value}:{self.subject}"

    @property
    def hides(self) -> Evidence:
        """The evidence that is missing or partial."""
        if self.kind is GapKind.SILENT_DAEMON:
            # A daemon under a name of the site's own may be a second startd or schedd.
            return Evidence.RUNNING_VALUES | _GIVEN_BY.get(self.subject, _GIVEN_BY["SCHEDD"])
        return _HIDDEN_BY.get(self.kind, Evidence.SOURCES | Evidence.CONFIG)

    @property
    def is_about_a_daemon(self) -> bool:
        return self.kind in _ABOUT_DAEMONS
