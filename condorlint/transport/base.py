"""What every transport takes, returns and raises."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum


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
