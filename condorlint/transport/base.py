"""What every transport offers."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from condorlint.model.inventory import Target


class Dialect(Enum):
    POSIX = "sh"
    POWERSHELL = "powershell"


# The transport learns the dialect from the host, so it asks for the script only then.
ScriptFor = Callable[[Dialect], bytes]


@dataclass(frozen=True)
class Limits:
    """The time and output allowed to one script, from connecting to the last byte."""

    seconds: float
    max_bytes: int


@dataclass(frozen=True)
class Output:
    stdout: bytes
    stderr: bytes
    status: int | None
    dialect: Dialect
    # When the script was sent and when its first output came, by the controller's clock.
    # The host read its own clock between the two.
    sent_at: float
    answered_at: float


class TransportError(Exception):
    """A script did not run to its end, for the reason that the message gives the administrator."""


class ControllerBusy(TransportError):
    """The controller ran out of file descriptors or threads, so a later attempt may work."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._ends_at = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._ends_at - time.monotonic())

    @property
    def passed(self) -> bool:
        return self.remaining == 0


class Transport(Protocol):
    """A way to run scripts on hosts, of which one instance serves all threads of a run."""

    def run(self, target: Target, script: ScriptFor, limits: Limits) -> Output:
        """Send the script on stdin to a constant command, and return its output."""
        # A POSIX script's stdin stays open, so that it can take end-of-file as the order to stop.

    def abort(self) -> None:
        """End every script under way, and refuse new ones."""
