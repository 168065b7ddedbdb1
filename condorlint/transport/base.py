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
    """One budget for the whole call: connecting, logging in, running and reading."""

    seconds: float
    max_bytes: int


@dataclass(frozen=True)
class Output:
    stdout: bytes
    stderr: bytes
    status: int | None
    dialect: Dialect
    # By the controller's clock, when the script was sent and when its first output came.
    # The host read its own clock between the two.
    sent_at: float
    answered_at: float


class TransportError(Exception):
    """The script did not run to its end. The message is the reason that the administrator reads."""


class ControllerBusy(TransportError):
    """The controller ran out of file descriptors or threads. The same call may work once others have ended."""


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
    """One instance serves a whole run, from many threads."""

    def run(self, target: Target, script: ScriptFor, limits: Limits) -> Output:
        """Send the script on stdin to a constant command.

        A POSIX script's stdin stays open until it ends, so that it can take end-of-file as the order to stop.
        """

    def abort(self) -> None:
        """End every call under way, and refuse new ones."""
