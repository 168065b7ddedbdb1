"""The operators, on known values and on partly known ones."""

import math
import operator
from collections.abc import Callable
from typing import Any

from condorlint.condor.classad.values import (
    ANY_NUMBER,
    ERROR,
    FAILURES,
    INT_MAX,
    TRUTHS,
    UNDEFINED,
    Ad,
    Outcome,
    Partial,
    Result,
    fold,
    one_of,
    outcomes_of,
    wrap,
)

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_NOT = {Outcome.TRUE: Outcome.FALSE, Outcome.FALSE: Outcome.TRUE, Outcome.UNDEFINED: Outcome.UNDEFINED}
_DECISIVE = {"&&": Outcome.FALSE, "||": Outcome.TRUE}


def unary(symbol: str, value: Result) -> Result:
    if symbol == "!":
        return one_of({_NOT.get(outcome, Outcome.ERROR) for outcome in outcomes_of(value)}, boolean=True)
    if isinstance(value, Partial):
        return one_of(value.outcomes | TRUTHS | {Outcome.ERROR})
    if type(value) is int:
        return wrap({"-": -value, "+": value, "~": ~value}[symbol])
    if type(value) is float and symbol != "~":
        return -value if symbol == "-" else value
    return UNDEFINED if value is UNDEFINED else ERROR


def needs_right(symbol: str, left: Result) -> bool:
    """Whether the right operand can change the result."""
    if symbol == "?:":
        return Outcome.UNDEFINED in outcomes_of(left)
    if symbol in _DECISIVE:
        return not outcomes_of(left) <= {_DECISIVE[symbol], Outcome.ERROR, Outcome.OTHER}
    return True


def binary(symbol: str, left: Result, right: Result) -> Result:
    if symbol in _DECISIVE:
        decisive = _DECISIVE[symbol]
        possible = {_logic(decisive, a, b) for a in outcomes_of(left) for b in outcomes_of(right)}
        return one_of(possible, boolean=True)
    if symbol == "?:":
        if isinstance(left, Partial) and Outcome.UNDEFINED in left.outcomes:
            return one_of(left.outcomes - {Outcome.UNDEFINED} | outcomes_of(right))
        return right if left is UNDEFINED else left
    if symbol in ("=?=", "=!="):
        same = _identical(left, right)
        return same if symbol == "=?=" else unary("!", same)
    if left is ERROR or right is ERROR:
        return ERROR
    if isinstance(left, Partial) or isinstance(right, Partial):
        return _partly_known(symbol, left, right)
    if left is UNDEFINED or right is UNDEFINED:
        return UNDEFINED
    if symbol == "[]":
        # Only the low 32 bits of an index count.
        if isinstance(left, tuple) and type(right) is int and (index := right % 2**32) < len(left):
            return left[index]
        return ERROR
    if isinstance(left, str) and isinstance(right, str) and symbol in COMPARISONS:
        return COMPARISONS[symbol](fold(left), fold(right))
    if isinstance(left, int | float) and isinstance(right, int | float):
        return _numeric(symbol, left, right)
    return ERROR


def _logic(decisive: Outcome, left: Outcome, right: Outcome) -> Outcome:
    for side in (left, right):
        if side is decisive:
            return side
        if side is Outcome.ERROR or side is Outcome.OTHER:
            return Outcome.ERROR
    return Outcome.UNDEFINED if left is Outcome.UNDEFINED else right


def _identical(left: Result, right: Result) -> Result:
    if isinstance(left, Partial) or isinstance(right, Partial):
        shared = outcomes_of(left) & outcomes_of(right)
        if Outcome.OTHER in shared and not isinstance(left, str) and not isinstance(right, str):
            return one_of(TRUTHS | {Outcome.ERROR})
        return one_of(TRUTHS) if shared else False
    if type(left) is not type(right):
        return False
    return ERROR if isinstance(left, tuple | Ad) else left == right


def _partly_known(symbol: str, left: Result, right: Result) -> Result:
    """What is known of a strict operator's result, where error beats undefined and undefined any value."""
    first, second = outcomes_of(left), outcomes_of(right)
    possible = set((first | second) & FAILURES)
    if first - FAILURES and second - FAILURES:
        possible.add(Outcome.ERROR)
        unfit = tuple | Ad if symbol in COMPARISONS else tuple | Ad | str
        if symbol == "[]":
            possible.update(Outcome)
        elif not isinstance(left, unfit) and not isinstance(right, unfit):
            # Arithmetic on times gives a time.
            possible |= TRUTHS if symbol in COMPARISONS else TRUTHS | {Outcome.OTHER}
    return one_of(possible)


def _numeric(symbol: str, left: float, right: float) -> Result:
    if isinstance(left, float) or isinstance(right, float):
        return _real(symbol, float(left), float(right))
    if symbol in COMPARISONS:
        return COMPARISONS[symbol](left, right)
    if symbol in _ARITHMETIC:
        return wrap(_ARITHMETIC[symbol](left, right))
    if symbol in ("/", "%"):
        if right == 0:
            return ERROR
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return min(quotient, INT_MAX) if symbol == "/" else left - quotient * right
    if isinstance(left, bool) or isinstance(right, bool):
        return ERROR
    if symbol in _BITWISE:
        return wrap(_BITWISE[symbol](left, right))
    if not 0 <= right < 64 or (symbol == ">>>" and left < 0 and right == 0):
        return ANY_NUMBER  # The result depends on the processor.
    if symbol == "<<":
        return wrap(left << right)
    return (left if symbol == ">>" else left % 2**64) >> right


def _real(symbol: str, left: float, right: float) -> Result:
    if symbol in COMPARISONS:
        return COMPARISONS[symbol](left, right)
    result: float
    if symbol in _ARITHMETIC:
        result = _ARITHMETIC[symbol](left, right)
    elif symbol == "/":
        result = left / right if right else left * math.copysign(math.inf, right)
    else:
        return ERROR
    # HTCondor lets minus infinity and NaN through.
    return ERROR if result == math.inf else result
