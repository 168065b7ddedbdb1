"""A program on the controller, whose bytes are moved by threads because Windows cannot poll pipes."""

from __future__ import annotations

import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import IO

from condorlint.transport.attempts import TICK, Attempt, in_thread
from condorlint.transport.base import ControllerBusy, TransportError

if sys.platform == "win32":
    import _winapi
    import msvcrt

_CHUNK = 65536
_CHUNKS_AHEAD = 16
# How long a child of the ended program may hold its output open in silence.
_LINGER_TICKS = int(2 / TICK)


class Process:
    # The time that the program gets to act on end-of-file before it is killed.
    grace_seconds = 1.0

    def __init__(self, argv: Sequence[str], attempt: Attempt, env: Mapping[str, str] | None = None) -> None:
        # Without a terminal, neither ssh nor sudo can prompt.
        self._process = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env=env,
            start_new_session=True,
        )
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._output: SimpleQueue[tuple[bytes, bytes] | None] = SimpleQueue()
        self._open_pipes = 2
        self._closed = False
        self._max_bytes = attempt.limits.max_bytes
        self._room = threading.Semaphore(_CHUNKS_AHEAD)
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr
        try:
            in_thread(partial(self._feed, stdin))
            in_thread(partial(self._drain, stdout))
            in_thread(partial(self._drain, stderr))
        except ControllerBusy:
            self.close()
            raise

    def send(self, data: bytes) -> None:
        self._input.put(data)

    def end_input(self) -> None:
        self._input.put(None)

    def read(self) -> tuple[bytes, bytes] | None:
        if not self._open_pipes:
            return None if self._ends_within(TICK) else (b"", b"")
        try:
            chunks = self._output.get(timeout=TICK)
        except Empty:
            return b"", b""
        if chunks is None:
            self._open_pipes -= 1
        self._room.release()
        return chunks or (b"", b"")

    def status(self, stderr: bytes) -> int | None:
        if self._process.returncode < 0:
            raise TransportError(f"the command was killed by signal {-self._process.returncode}")
        return self._process.returncode

    def close(self) -> None:
        self._closed = True
        self._room.release(2)
        self.end_input()
        if self._ends_within(self.grace_seconds):
            return
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._ends_within(TICK)

    def _ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode is not None

    def _awaits_output(self, pipe: IO[bytes]) -> bool:
        """Wait for output, and return False if the program has ended and left the pipe empty."""
        # Only the thread that empties the pipe can tell. To any other, a reader that waits for its turn on
        # a busy controller looks just like an empty pipe.
        silent_ticks = 0
        while silent_ticks < _LINGER_TICKS:
            had_ended = self._process.poll() is not None
            if _is_readable(pipe, TICK):
                return True
            if had_ended:
                self.end_input()
                silent_ticks += 1
        return False

    def _feed(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._input.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]

    def _drain(self, pipe: IO[bytes]) -> None:
        total = 0
        with suppress(OSError), pipe:
            while total <= self._max_bytes and self._awaits_output(pipe) and (data := pipe.read(_CHUNK)):
                total += len(data)
                if self._closed:
                    continue
                self._room.acquire()
                self._output.put((data, b"") if pipe is self._process.stdout else (b"", data))
        self._output.put(None)


def _is_readable(pipe: IO[bytes], seconds: float) -> bool:
    """Whether data or the end of the pipe comes within that time."""
    if sys.platform == "win32":
        give_up_at = time.monotonic() + seconds
        while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
            if time.monotonic() > give_up_at:
                return False
            time.sleep(0.005)
        return True
    waiter = select.poll()
    waiter.register(pipe, select.POLLIN)
    return bool(waiter.poll(seconds * 1000))
