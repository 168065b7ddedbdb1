"""Which lines HTCondor reads, as conditionals open and close."""

from dataclasses import dataclass
from typing import Literal

State = Literal["taken", "skipped", "undecided"]


@dataclass
class _Conditional:
    arm: State
    rest: State  # of the arms that are still to come


class BranchStack:
    def __init__(self, outer: State = "taken") -> None:
        self._outer = outer
        self._open: list[_Conditional] = []

    @property
    def state(self) -> State:
        return self._open[-1].arm if self._open else self._outer

    @property
    def next_arm(self) -> State:
        """Whether the next condition of the innermost conditional is looked at."""
        return self._open[-1].rest

    def open(self) -> None:
        self._open.append(_Conditional(self.state, self.state))

    def enter_arm(self, holds: bool | None) -> None:
        conditional = self._open[-1]
        if holds is None:
            conditional.arm = conditional.rest = "skipped" if conditional.rest == "skipped" else "undecided"
        elif holds:
            conditional.arm, conditional.rest = conditional.rest, "skipped"
        else:
            conditional.arm = "skipped"

    def close(self) -> None:
        self._open.pop()
