"""Built-in functions on numbers and lists, for arguments that are all known."""

import math
import re
from collections.abc import Callable
from typing import cast

from condorlint.condor.classad.operators import COMPARISONS, binary
from condorlint.condor.classad.values import (
    ANY_DEFINED,
    ANY_NUMBER,
    ERROR,
    INT_MAX,
    INT_MIN,
    UNDEFINED,
    Ad,
    Result,
    Value,
    fold,
    wrap,
)

_C_REAL = re.compile(
    r"\s*[-+]?(?:(?P<hex>0x(?:[0-9a-f]+(?:\.[0-9a-f]*)?|\.[0-9a-f]+)(?:p[-+]?\d+)?)"
    r"|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)",
    re.ASCII | re.IGNORECASE,
)


def leading_real(text: str) -> tuple[float | None, str]:
    """What C's strtod reads, and the rest of the text."""
    match = _C_REAL.match(text)
    if match is None:
        return None, text
    try:
        number = float.fromhex(match.group()) if match["hex"] else float(match.group())
    except OverflowError:
        number = -math.inf if match.group().lstrip().startswith("-") else math.inf
    return number, text[match.end() :]


def _as_real(value: Value) -> float | None:
    if isinstance(value, str):
        return leading_real(value)[0]
    return float(value) if isinstance(value, int | float) else None


def to_real(value: Value) -> Result:
    number = _as_real(value)
    return ERROR if number is None else number


def to_integer(value: Value, rounding: Callable[[float], int] = math.trunc) -> Result:
    if isinstance(value, int):
        return int(value)
    number = _as_real(value)
    if number is None:
        return ERROR
    return rounding(number) if INT_MIN <= number <= INT_MAX else ANY_NUMBER


def to_boolean(value: Value) -> Result:
    if isinstance(value, str):
        return fold(value) == "true" if fold(value) in ("true", "false") else UNDEFINED
    return bool(value) if isinstance(value, int | float) else ERROR


def power(base: Value, exponent: Value) -> Result:
    first, second = _as_real(base), _as_real(exponent)
    if first is None or second is None:
        return ERROR
    try:
        result = math.pow(first, second)
    except (OverflowError, ValueError):
        return ANY_NUMBER
    return to_integer(result + 0.5) if type(base) is type(exponent) is int and second >= 0 else result


def quantize(value: Value, steps: Value) -> Result:
    number = _as_real(value)
    if number is None:
        return ERROR
    step: Value = 0.0
    size = 0.0
    for step in steps if isinstance(steps, tuple) else (steps,):
        if (converted := _as_real(step)) is None:
            return ERROR
        size = converted
        if isinstance(steps, tuple) and size >= number:
            return step
    if abs(size) <= 1e-8:
        return value
    if type(value) is int and type(step) is int:
        return binary("*", binary("/", wrap(value + step - 1), step), step)
    if not math.isfinite(ratio := number / size):
        return ANY_NUMBER
    return math.copysign(math.ceil(ratio), ratio) * size


def interval(value: Value) -> Result:
    total = to_integer(value)
    if total is ERROR:
        return ERROR
    if not isinstance(total, int) or not 0 <= total < 2**31:
        return ANY_DEFINED
    days, hours, minutes, seconds = total // 86400, total // 3600 % 24, total // 60 % 60, total % 60
    if days:
        return f"{days}+{hours:02}:{minutes:02}:{seconds:02}"
    if hours:
        return f"{hours}:{minutes:02}:{seconds:02}"
    return f"{minutes}:{seconds:02}" if minutes else str(seconds)


def size(value: Value) -> Result:
    if isinstance(value, Ad):
        return len(value.attributes)
    return len(value) if isinstance(value, str | tuple) else ERROR


def summarise(kind: str, items: Value) -> Result:
    """The result of sum, avg, min or max."""
    if not isinstance(items, tuple):
        return ERROR
    numbers = [item for item in items if item is not UNDEFINED]
    if not all(isinstance(number, int | float) for number in numbers):
        return ERROR
    if not numbers:
        return 0 if kind in ("sum", "avg") else UNDEFINED
    result: Result = numbers[0]
    for number in numbers[1:]:
        if kind in ("sum", "avg"):
            result = binary("+", result, number)
        else:
            # Comparing two numbers also converts both to the wider type.
            widen = to_real if float in (type(result), type(number)) else to_integer
            better = binary("<" if kind == "min" else ">", number, result)
            result = widen(number if better else cast("Value", result))
    return binary("/", result, float(len(numbers))) if kind == "avg" else result


def member(symbol: str, wanted: Value, items: Value) -> Result:
    if items is UNDEFINED:
        return UNDEFINED
    if not isinstance(items, tuple) or isinstance(wanted, tuple | Ad) or (wanted is ERROR and symbol == "=="):
        return ERROR
    return any(binary(symbol, item, wanted) is True for item in items)


def compare_items(every: bool, name: Value, items: Value, wanted: Value) -> Result:
    """The result of allCompare or anyCompare."""
    if not isinstance(name, str) or name not in (*COMPARISONS, "is", "isnt"):
        return UNDEFINED if name is UNDEFINED else ERROR
    if not isinstance(items, tuple):
        return UNDEFINED if items is UNDEFINED else ERROR
    for item in items:
        result = binary({"is": "=?=", "isnt": "=!="}.get(name, name), item, wanted)
        if result is not every:
            return False if result is UNDEFINED else result
    return every
