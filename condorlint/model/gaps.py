"""The parts of a host that could not be read."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class GapKind(str, Enum):
    """The values are stored in snapshots and report state."""

    # These are about a file or folder of the configuration.
    UNREADABLE_SOURCE = "unreadable-source"
    OVERSIZED_SOURCE = "oversized-source"
    TEMPLATE = "template"

    CONFIG_DOES_NOT_LOAD = "config-does-not-load"
    CONFIG_NOT_EVALUATED = "config-not-evaluated"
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


@dataclass(frozen=True, slots=True)
class Gap:
    """Code decides on `kind` and `subject`, which names the file, view or daemon. `reason` is for people."""

    kind: GapKind
    reason: str
    subject: str = ""

    @property
    def key(self) -> str:
        """The same in every run that lacks the same thing, whatever the tool said."""
        return f"{self.kind.value}:{self.subject}"

    @property
    def is_about_a_daemon(self) -> bool:
        return self.kind in _ABOUT_DAEMONS
