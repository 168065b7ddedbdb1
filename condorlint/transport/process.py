"""A program on the controller as a Command. Threads move its bytes, since Windows cannot poll pipes."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

from condorlint.transport.base import ControllerBusy, TransportError
from condorlint.transport.calls import TICK, Call, start_thread

_CHUNK = 65536
# How long a child of the ended program may hold its output open.
_LINGER_SECONDS = 2.0


class Process:
    # The time that the program gets to act on end-of-file before it is killed.
    grace_seconds = 1.0

    def __init__(self, argv: Sequence[str], call: Call, env: Mapping[str, str] | None = None) -> None:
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
        self._ended_at: float | None = None
        self._max_bytes = call.limits.max_bytes
        try:
            start_thread(threading.Thread(target=self._feed, args=(self._process.stdin,)))
            for pipe in (self._process.stdout, self._process.stderr):
                start_thread(threading.Thread(target=self._drain, args=(pipe,)))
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
            return None if self._only_children_remain() else (b"", b"")
        if chunks is None:
            self._open_pipes -= 1
        return chunks or (b"", b"")

    def status(self, stderr: bytes) -> int | None:
        if self._process.returncode < 0:
            raise TransportError(f"the command was killed by signal {-self._process.returncode}")
        return self._process.returncode

    def close(self) -> None:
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

    def _only_children_remain(self) -> bool:
        if self._process.poll() is None:
            return False
        if self._ended_at is None:
            self._ended_at = time.monotonic()
            self.end_input()
        return time.monotonic() - self._ended_at > _LINGER_SECONDS

    def _feed(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._input.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]

    def _drain(self, pipe: IO[bytes]) -> None:
        total = 0
        with suppress(OSError), pipe:
            while total <= self._max_bytes and (data := pipe.read(_CHUNK)):
                total += len(data)
                self._output.put((data, b"") if pipe is self._process.stdout else (b"", data))
        self._output.put(None)
