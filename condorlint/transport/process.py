"""A program on the controller as a Command. Threads move its bytes, since Windows cannot poll pipes."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

from condorlint.transport.base import ControllerBusy, TransportError
from condorlint.transport.calls import TICK, Call, start_thread

_CHUNK = 65536
_CHUNKS_AHEAD = 16
# How long a child of the ended program may hold its output open. Waits are counted, and not time:
# on a busy controller, seconds can pass before the reading thread gets its turn.
_LINGER_TICKS = int(2 / TICK)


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
        self._closed = False
        self._idle_ticks = 0
        self._max_bytes = call.limits.max_bytes
        self._room = threading.Semaphore(_CHUNKS_AHEAD)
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
        self._idle_ticks = 0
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

    def _only_children_remain(self) -> bool:
        if self._process.poll() is None:
            return False
        self.end_input()
        self._idle_ticks += 1
        return self._idle_ticks > _LINGER_TICKS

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
                if self._closed:
                    continue
                self._room.acquire()
                self._output.put((data, b"") if pipe is self._process.stdout else (b"", data))
        self._output.put(None)
