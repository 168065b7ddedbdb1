"""Keeps the replies that are under way within one allowance, however many hosts print without end."""

from __future__ import annotations

import threading
from collections.abc import Callable

_PAUSE = 0.05


class Allowance:
    """Once it is used up, only small replies and the largest one may grow. The others wait, and so do their hosts."""

    def __init__(self, total: int, small: int) -> None:
        self._total = total
        self._small = small
        self._held: dict[object, int] = {}
        self._changed = threading.Condition()

    def hold(self, owner: object, size: int, check: Callable[[], None]) -> None:
        """Returns when the owner may read on. `check` raises to end the wait."""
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


REPLIES = Allowance(total=128 * 1024 * 1024, small=4 * 1024 * 1024)
