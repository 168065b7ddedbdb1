"""The time limit of one attempt to run a script on a host, and the means to end all attempts at once."""

from __future__ import annotations

import errno
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import contextmanager, suppress
from typing import Any

from condorlint.transport.base import ControllerBusy, Deadline, Limits, TransportError
from condorlint.transport.memory import REPLIES

# The longest wait for something that an abort cannot end.
TICK = 0.5
_ABORT_SECONDS = 1.5
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EAGAIN)


class Attempt:
    def __init__(self, limits: Limits, aborted: Future[None]) -> None:
        self.limits = limits
        self.deadline = Deadline(limits.seconds)
        self._aborted = aborted
        # Ends the sentence "timed out after 30 s: ...".
        self.waiting_for = "the command did not start"

    def check(self) -> None:
        if self._aborted.done():
            raise TransportError("interrupted")
        if self.deadline.passed:
            raise self.timed_out()

    def wait_for(self, outcome: Future[Any]) -> bool:
        """Wait, and return whether the outcome came before the deadline or an abort."""
        wait([outcome, self._aborted], self.deadline.remaining, FIRST_COMPLETED)
        return outcome.done()

    def timed_out(self) -> TransportError:
        return TransportError(f"timed out after {self.limits.seconds:g} s: {self.waiting_for}")


class Attempts:
    def __init__(self) -> None:
        self._aborted: Future[None] = Future()
        self._changed = threading.Condition()
        self._running = 0

    @contextmanager
    def begin(self, limits: Limits) -> Iterator[Attempt]:
        attempt = Attempt(limits, self._aborted)
        with self._changed:
            self._running += 1
        try:
            attempt.check()
            yield attempt
        except OSError as error:
            raise_if_shortage(error)
            raise TransportError(str(error)) from None
        finally:
            REPLIES.release(attempt)
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def abort(self) -> None:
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


def start_thread(thread: threading.Thread) -> None:
    thread.daemon = True
    try:
        thread.start()
    except RuntimeError:
        raise ControllerBusy("the controller cannot start another thread; lower --jobs") from None
