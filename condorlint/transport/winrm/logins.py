"""Keep one wrong password from locking an account, however many hosts it is meant for."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from condorlint.transport.base import TransportError

MAX_REJECTIONS = 3
# How long the others wait for a login that is under way, so that a stalled host cannot hold up the run.
_HEAD_START_SECONDS = 5.0


class Account:
    """A user and password that at most MAX_REJECTIONS hosts may reject before one accepts it."""

    def __init__(self, user: str) -> None:
        self._user = user
        self._changed = threading.Condition()
        self._accepted = False
        self._rejections = 0
        self._under_way = 0
        self._next_at = 0.0

    def begin_login(self, check_stopped: Callable[[], None]) -> None:
        """Wait for a turn to log in, or until `check_stopped` raises."""
        with self._changed:
            while not self._may_begin():
                check_stopped()
                self._changed.wait(0.2)
            self._under_way += 1
            self._next_at = time.monotonic() + _HEAD_START_SECONDS

    def _may_begin(self) -> bool:
        if self._accepted:
            return True
        if self._rejections >= MAX_REJECTIONS:
            raise TransportError(
                f"not tried, so as not to lock the account: {MAX_REJECTIONS} hosts rejected "
                f"the password of {self._user} and none accepted it"
            )
        if self._under_way == 0:
            return True
        return self._rejections + self._under_way < MAX_REJECTIONS and time.monotonic() >= self._next_at

    def end_login(self, accepted: bool | None) -> None:
        """End the turn with the host's verdict, or with None if it gave none."""
        with self._changed:
            self._under_way -= 1
            self._accepted |= accepted is True
            self._rejections += accepted is False
            self._changed.notify_all()
