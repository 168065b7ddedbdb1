"""What an expression can evaluate to."""

from __future__ import annotations

import string
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, Final, TypeAlias

INT_MIN, INT_MAX = -(2**63), 2**63 - 1


class Special(Enum):
    UNDEFINED = "undefined"
    ERROR = "error"
    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return self.name


UNDEFINED: Final = Special.UNDEFINED
ERROR: Final = Special.ERROR
UNKNOWN: Final = Special.UNKNOWN


class Outcome(Enum):
    """A value as a policy sees it: numbers count as TRUE or FALSE; strings, lists and ads are OTHER."""

    TRUE = "true"
    FALSE = "false"
    UNDEFINED = "undefined"
    ERROR = "error"
    OTHER = "other"


class OpenAd(dict[str, Any]):
    """An ad whose names are already in lower case, and which may have attributes that it does not list."""

    def hides(self, name: str) -> bool:
        """Whether the real ad may have this attribute all the same."""
        return False


@dataclass(eq=False, repr=False, slots=True)
class Ad:
    """An ad as a value and a scope, with its attribute names in lower case."""

    attributes: Mapping[str, object]
    parent: Ad | None = None
    target: Ad | None = None


@dataclass(frozen=True, slots=True)
class Partial:
    """A value of which only the possible outcomes are known, and which callers see as UNKNOWN."""

    outcomes: frozenset[Outcome]


Value: TypeAlias = "bool | int | float | str | tuple[Value, ...] | Ad | Special"
Result: TypeAlias = "Value | Partial"

TRUTHS = frozenset({Outcome.TRUE, Outcome.FALSE})
FAILURES = frozenset({Outcome.UNDEFINED, Outcome.ERROR})
ANYTHING = Partial(frozenset(Outcome))
ANY_DEFINED = Partial(ANYTHING.outcomes - {Outcome.UNDEFINED})
ANY_NUMBER = Partial(TRUTHS)
ANY_OTHER = Partial(frozenset({Outcome.OTHER}))

_ONLY = {outcome: frozenset({outcome}) for outcome in Outcome}
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def fold(text: str) -> str:
    """The text with its ASCII letters in lower case, since HTCondor ignores the case of no others."""
    return text.lower() if text.isascii() else text.translate(_LOWER)


def wrap(number: int) -> int:
    return (number - INT_MIN) % 2**64 + INT_MIN


def outcomes_of(value: Result) -> frozenset[Outcome]:
    if isinstance(value, int | float):
        return _ONLY[Outcome.TRUE if value else Outcome.FALSE]
    if isinstance(value, Partial):
        return value.outcomes
    if value is UNDEFINED:
        return _ONLY[Outcome.UNDEFINED]
    return _ONLY[Outcome.ERROR if value is ERROR else Outcome.OTHER]


def one_of(outcomes: set[Outcome] | frozenset[Outcome], *, boolean: bool = False) -> Result:
    """The most exact result with these outcomes, which cannot be a number if `boolean`."""
    if len(outcomes) == 1:
        (only,) = outcomes
        if only in FAILURES:
            return UNDEFINED if only is Outcome.UNDEFINED else ERROR
        if boolean and only in TRUTHS:
            return only is Outcome.TRUE
    return Partial(frozenset(outcomes))


def either(results: list[Result]) -> Result:
    """What is known of a value that is one of these."""
    first = results[0]
    if isinstance(first, int | float | str) and all(
        type(other) is type(first) and repr(other) == repr(first) for other in results[1:]
    ):
        return first
    return first if len(results) == 1 else one_of(frozenset().union(*map(outcomes_of, results)))
