"""The time limit of one attempt to run a script on a host, and the means to end all attempts at once."""

from __future__ import annotations

import errno
import socket
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from typing import Any, TypeVar

from condorlint.model.inventory import Target
from condorlint.transport.base import ControllerBusy, Limits, Output, ScriptFor, TransportError
from condorlint.transport.memory import REPLIES

Result = TypeVar("Result")

# The longest wait for something that an abort cannot end.
TICK = 0.5
NO_THREAD = "the controller cannot start another thread; lower --jobs"
_ABORT_SECONDS = 1.5
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EAGAIN)


class Attempt:
    def __init__(self, limits: Limits, aborted: Future[None]) -> None:
        self.limits = limits
        self._ends_at = time.monotonic() + limits.seconds
        self._aborted = aborted
        # Ends the sentence "timed out after 30 s: ...".
        self.waiting_for = "the command did not start"

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._ends_at - time.monotonic())

    def check(self) -> None:
        if self._aborted.done():
            raise TransportError("interrupted")
        if not self.seconds_left:
            raise self.timed_out()

    def wait_for(self, outcome: Future[Any]) -> bool:
        """Wait, and return whether the outcome came before the deadline or an abort."""
        wait([outcome, self._aborted], self.seconds_left, FIRST_COMPLETED)
        return outcome.done()

    def timed_out(self) -> TransportError:
        return TransportError(f"timed out after {self.limits.seconds:g} s: {self.waiting_for}")


class Transport(ABC):
    """A way to run scripts on hosts, of which one instance serves all threads of a run."""

    def __init__(self) -> None:
        self._aborted: Future[None] = Future()
        self._changed = threading.Condition()
        self._running = 0

    @abstractmethod
    def _run(self, target: Target, script: ScriptFor, attempt: Attempt) -> Output: ...

    def run(self, target: Target, script: ScriptFor, limits: Limits) -> Output:
        """Send the script on stdin to a constant command, and return its output."""
        # A POSIX script's stdin stays open, so that it can take end-of-file as the order to stop.
        attempt = Attempt(limits, self._aborted)
        with self._changed:
            self._running += 1
        try:
            attempt.check()
            return self._run(target, script, attempt)
        except OSError as error:
            raise_if_shortage(error)
            raise TransportError(str(error)) from None
        finally:
            REPLIES.release(attempt)
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def abort(self) -> None:
        """End every script under way, and refuse new ones."""
        with suppress(InvalidStateError):
            self._aborted.set_result(None)
        with self._changed:
            self._changed.wait_for(lambda: not self._running, _ABORT_SECONDS)


def is_shortage(error: OSError) -> bool:
    return error.errno in _SHORTAGES


def raise_if_shortage(error: BaseException) -> None:
    if isinstance(error, OSError) and is_shortage(error):
        raise ControllerBusy(f"{error.strerror} on the controller; lower --jobs or raise ulimit") from None


def require_descriptor() -> None:
    """Raise ControllerBusy if no file can be opened, which name look-up and the agent misreport."""
    try:
        socket.socket().close()
    except OSError as error:
        raise_if_shortage(error)


def in_thread(step: Callable[[], Result]) -> Future[Result]:
    """Run the step in a thread that, unlike an executor's, cannot keep the program from ending."""
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(step())
        except Exception as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=work, daemon=True).start()
    except RuntimeError:
        raise ControllerBusy(NO_THREAD) from None
    return outcome
