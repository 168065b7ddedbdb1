"""How much work one expression may cost, and a way to recurse that does not use Python's stack."""

from collections.abc import Generator
from typing import Any, TypeVar

from condorlint.model.errors import InputError

MAX_LENGTH = 1_000_000
MAX_NESTING = 1_000
MAX_STEPS = 300_000

T = TypeVar("T")
# A task yields another task to call it, and is sent the result.
Task = Generator[Any, Any, T]


class ExpressionLimitError(InputError):
    """An expression that is too big to judge, and may well be valid."""


def run(task: Task[T], max_depth: int) -> T:
    stack: list[Task[Any]] = [task]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
        except StopIteration as finished:
            stack.pop()
            result = finished.value
        else:
            result = None
            if len(stack) > max_depth:
                raise ExpressionLimitError(f"the expression is nested more than {max_depth:,} levels deep")
    final: T = result
    return final


class WorkLimit:
    """The work left for one evaluation: a step is one node, list item or short stretch of text."""

    def __init__(self) -> None:
        self._left = MAX_STEPS

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise ExpressionLimitError(f"the expression takes more than {MAX_STEPS:,} steps to evaluate")

    def spend_on_text(self, length: int) -> None:
        self.spend(length // 16)
