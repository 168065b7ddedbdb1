"""Built-in functions on strings and string lists, for arguments that are all known."""

import re
from collections.abc import Callable
from string import whitespace

from condorlint.condor.classad.limits import WorkLimit
from condorlint.condor.classad.number_functions import leading_real, to_integer
from condorlint.condor.classad.patterns import compile_pattern
from condorlint.condor.classad.values import (
    ANY_DEFINED,
    ANY_NUMBER,
    ANY_OTHER,
    ANYTHING,
    ERROR,
    UNDEFINED,
    Partial,
    Result,
    Special,
    Value,
    fold,
)

_DIGITS = re.compile(r"[0-9]*")


def to_string(value: Value) -> str | Special | Partial:
    if isinstance(value, str | Special):
        return value
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float) and 0 < abs(value) < float("inf"):
        return f"{value:.15E}"
    return ANY_OTHER


def on_strings(function: Callable[..., Result]) -> Callable[..., Result]:
    """The function, given its arguments converted to strings."""

    def converted(*values: Value) -> Result:
        texts = [to_string(value) for value in values]
        if any(isinstance(text, Special) for text in texts):
            return ERROR
        return ANY_DEFINED if ANY_OTHER in texts else function(*texts)

    return converted


def concatenate(*values: Value) -> Result:
    for value in values:
        if isinstance(value, Special):
            return value
    return on_strings(lambda *texts: "".join(texts))(*values)


def join(budget: WorkLimit, *values: Value) -> Result:
    if 0 < len(values) <= 2 and isinstance(values[-1], tuple):
        values = (values[0] if len(values) == 2 else "", *values[-1])
    if ERROR in values:
        return ERROR
    items = [value for value in values[1:] if value is not UNDEFINED]
    if not items:
        return UNDEFINED if UNDEFINED in values else ""

    def joined(separator: str, *texts: str) -> str:
        budget.spend_on_text(len(separator) * len(texts))
        first = next((index for index, text in enumerate(texts) if text), 0)
        return separator.join(texts[first:])

    return on_strings(joined)("" if values[0] is UNDEFINED else values[0], *items)


def substring(text: Value, offset: Value, length: Value = 2**31 - 1) -> Result:
    if not isinstance(text, str) or type(offset) is not int or type(length) is not int:
        return ERROR
    return text[offset:][:length] if max(abs(offset), abs(length)) < 2**31 else ANY_OTHER


def compare(left: str, right: str) -> int:
    return (left > right) - (left < right)


def compare_versions(left: str, right: str) -> int:
    """The order of two versions, where runs of digits compare as numbers and more leading zeros sort first."""
    if left == right:
        return 0
    pairs = enumerate(zip(left + "\0", right + "\0", strict=False))
    common, by_character = next((index, ord(a) - ord(b)) for index, (a, b) in pairs if a != b)
    start = len(left[:common].rstrip("0123456789"))
    numbers = [match.group() for text in (left, right) if (match := _DIGITS.match(text, start))]
    if not all(numbers):
        return by_character
    left_zeros, right_zeros = (len(number) - len(number.lstrip("0") or "0") for number in numbers)
    if left_zeros or right_zeros:
        return right_zeros - left_zeros or by_character
    return len(numbers[0]) - len(numbers[1]) or by_character


def version_in_range(version: Value, lowest: Value, highest: Value) -> Result:
    if lowest is UNDEFINED or highest is UNDEFINED:
        return UNDEFINED
    between = on_strings(lambda it, low, high: compare_versions(low, it) <= 0 >= compare_versions(it, high))
    return between(version, lowest, highest)


def _cut(text: str, delimiters: str) -> list[str]:
    if not delimiters:
        return [text]
    return text.translate(dict.fromkeys(map(ord, delimiters), delimiters[0])).split(delimiters[0])


def string_list(text: str, delimiters: str = ", ") -> list[str]:
    return [item for piece in _cut(text, delimiters) if (item := piece.strip(whitespace))]


def split(text: str, delimiters: str = ", \t") -> Result:
    """The items of the text, with an empty one only where a delimiter other than white space repeats."""
    items, position, last = [], 0, ""
    for piece in _cut(text, delimiters):
        position += len(piece) + 1
        delimiter = text[position - 1 : position]
        if piece or (delimiter and delimiter == last):
            items.append(piece)
        last = delimiter.strip(whitespace) or last
    return tuple(items)


def split_at_sign(text: str, *, bare_is_first: bool) -> Result:
    first, sign, second = text.partition("@")
    return (first, second) if sign or bare_is_first else ("", first)


def summarise_list(kind: str, text: str, delimiters: str = ", ") -> Result:
    items = string_list(text, delimiters)
    numbers = [number for item in items if (number := leading_real(item)[0]) is not None]
    if len(numbers) < len(items):
        return ERROR
    if not numbers:
        return 0.0 if kind in ("sum", "avg") else UNDEFINED
    if not all(abs(number) < 1e38 for number in numbers) or (kind == "max" and max(numbers) < 1e-37):
        return ANY_NUMBER  # HTCondor starts from the limits of a 32-bit float, which then show.
    total = 0.0  # From Python 3.12 on, `sum` rounds otherwise than HTCondor.
    for number in numbers:
        total += number
    result = {"sum": total, "avg": total / len(numbers), "min": min(numbers), "max": max(numbers)}[kind]
    return result if any(item.strip("+-0123456789") for item in items) else to_integer(result)


def list_contains(
    wanted: Value, text: Value, delimiters: Value = UNDEFINED, *, subset: bool, blind: bool
) -> Result:
    if not all(value is UNDEFINED or isinstance(value, str) for value in (wanted, text, delimiters)):
        return ERROR
    if wanted is UNDEFINED and text is UNDEFINED:
        return UNDEFINED
    cuts = delimiters if isinstance(delimiters, str) else ", \t\r\n"
    key = fold if blind else str
    present = {key(item) for item in string_list(str(text or ""), cuts)}
    if not subset:
        return key(str(wanted or "")) in present
    needed = {key(item) for item in string_list(str(wanted or ""), cuts)}
    return needed <= present if needed else not wanted


def lists_intersect(first: str, second: str, delimiters: str = "") -> Result:
    return bool(set(_cut(first, delimiters or " ,")).intersection(_cut(second, delimiters or " ,")) - {""})


def matches(budget: WorkLimit, pattern: str, text: str, options: str = "") -> Result:
    compiled = compile_pattern(pattern, options, len(text), budget)
    return compiled.search(text) is not None if isinstance(compiled, re.Pattern) else compiled


def matches_item(budget: WorkLimit, pattern: Value, items: Value, options: Value = "") -> Result:
    if not isinstance(pattern, str) or not isinstance(items, tuple) or not isinstance(options, str):
        return ERROR
    for item in items:
        if isinstance(item, str):
            result = matches(budget, pattern, item, options)
            if result is True or isinstance(result, Partial):
                return True if result is True else ANYTHING
        elif item is not UNDEFINED:
            return ERROR
    return UNDEFINED if UNDEFINED in items else False


def matches_list_item(
    budget: WorkLimit, pattern: str, text: str, delimiters: str = ", ", options: str = ""
) -> Result:
    items = string_list(text, delimiters)
    for item in items or [""]:
        result = matches(budget, pattern, item, options.lower())
        if isinstance(result, Partial):
            return ANYTHING
        if result is ERROR or (result and items):
            return result
    return False if items else UNDEFINED


def substitute(
    implied: str, budget: WorkLimit, pattern: str, text: str, template: str, options: str = ""
) -> Result:
    """The result of regexps, replace or replaceAll, where option f keeps unmatched text and g takes every match."""
    options += implied
    compiled = compile_pattern(pattern, options, len(text), budget)
    if not isinstance(compiled, re.Pattern):
        return compiled
    parts = re.split(r"\\([0-9])", template)
    written, position = [], 0
    for match in compiled.finditer(text):
        if "g" in options and not match.group():
            return ANY_DEFINED  # PCRE steps past an empty match in its own way.
        budget.spend(len(parts))
        budget.spend_on_text(len(template) + len(parts) * len(match.group()))
        groups = [match.group(), *match.groups()]
        while groups[-1] is None:
            groups.pop()
        if any(int(number) >= len(groups) for number in parts[1::2]):
            return ERROR
        written.append(text[position : match.start()] if "f" in options else "")
        written += [groups[int(part)] or "" if index % 2 else part for index, part in enumerate(parts)]
        position = match.end()
        if "g" not in options:
            break
    return "".join(written) + (text[position:] if "f" in options else "")
