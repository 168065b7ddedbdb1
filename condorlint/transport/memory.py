"""Limit the memory of all replies under way, however many hosts print without end."""

from __future__ import annotations

import threading
from collections.abc import Callable

_PAUSE = 0.05


class MemoryLimit:
    """An amount of memory past which only small replies and the largest one may grow."""

    def __init__(self, total: int, small: int) -> None:
        self._total = total
        self._small = small
        self._held: dict[object, int] = {}
        self._changed = threading.Condition()

    def hold(self, owner: object, size: int, check: Callable[[], None]) -> None:
        """Wait until the owner may read on, or until `check` raises."""
        if size <= self._small:
            return
        with self._changed:
            self._held[owner] = size
            while sum(self._held.values()) > self._total and size < max(self._held.values()):
                check()
                self._changed.wait(_PAUSE)

    def release(self, owner: object) -> None:
        with self._changed:
            if self._held.pop(owner, None):
                self._changed.notify_all()


REPLIES = MemoryLimit(total=128 * 1024 * 1024, small=4 * 1024 * 1024)
