"""Value classes that are quick to define.

A frozen dataclass compiles six methods as it is defined, which was a quarter of the time of a `lint` run.
A record compiles only `__init__`. It is still a dataclass, and mypy keeps it frozen.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

T = TypeVar("T")

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda function: function


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(*, eq: bool = True, slots: bool = False) -> Callable[[type[T]], type[T]]:
    """Without `eq`, instances compare and hash by identity."""

    def define(plain: type[T]) -> type[T]:
        plain.__doc__ = plain.__doc__ or plain.__name__  # or else dataclass works out a signature for it
        made: Any = dataclass(repr=False, eq=False, slots=slots)(plain)
        if "__repr__" not in vars(made):
            made.__repr__ = _shown
        if eq:
            key = attrgetter(*(each.name for each in fields(made) if each.compare))
            made.__eq__ = lambda one, other: (
                key(one) == key(other) if type(one) is type(other) else NotImplemented
            )
            if vars(made).get("__hash__") is None:
                made.__hash__ = lambda one: hash(key(one))
        return made  # type: ignore[no-any-return]

    return define


def _shown(value: Any) -> str:
    parts = (f"{each.name}={getattr(value, each.name)!r}" for each in fields(value) if each.repr)
    return f"{type(value).__qualname__}({', '.join(parts)})"
