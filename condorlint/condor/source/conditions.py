"""Decides the conditions of if and elif."""

import re
from collections.abc import Callable

from condorlint.condor.source.lines import SPACE
from condorlint.condor.source.macros import scan
from condorlint.model.host import Version

_WORDS = {"true": True, "yes": True, "t": True, "false": False, "no": False, "f": False}
_KEYWORD = re.compile(r"(version|defined)(?![a-z0-9])\s*", re.ASCII | re.IGNORECASE)
_COMPARISON = re.compile(
    r"(!?)([<=>]?)(=?)\s*(?:[vV]\s*)?(\d{1,9})\.\s*(\d{1,9})(?:\.\s*(\d{1,9}))?", re.ASCII
)
_MANTISSA = re.compile(r"-?([0-9]*\.?[0-9]*)")
_NEVER_LEGAL = re.compile(r"""[&|"']""")
_HOW = "a condition must be true, false, a number, `defined NAME` or `version >= X.Y.Z`"


class InvalidCondition(Exception):
    pass


class _Has:
    """The classes of character by which HTCondor tells the forms of a condition apart."""

    SPACE = 1
    DIGIT = 2
    LETTER = 4
    PUNCTUATION = 8
    COMPARISON = 16
    COLON = 32
    FRACTION = 64
    OTHER = 128


_NUMBER = _Has.DIGIT | _Has.FRACTION
_NAME_EXTRAS = [number | marks for number in (0, _Has.DIGIT, _NUMBER) for marks in (0, _Has.PUNCTUATION)]
_NUMBERS = {_Has.DIGIT, _NUMBER}
_NAMES = {_Has.LETTER | extra for extra in _NAME_EXTRAS}
_VERSION_TESTS = {_Has.LETTER | _Has.SPACE | _Has.COMPARISON | number for number in _NUMBERS}
_DEFINED_TESTS = {_Has.LETTER} | {
    _Has.LETTER | _Has.SPACE | extra for extra in (*_NAME_EXTRAS, _Has.COLON, _Has.COLON | _Has.PUNCTUATION)
}


def _classes(text: str) -> int:
    seen = 0
    text = text.removeprefix("-")
    for character, following in zip(text, text[1:] + "0", strict=False):
        if "0" <= character <= "9":
            seen |= _Has.DIGIT
        elif character == ".":
            seen |= _Has.FRACTION if seen == _Has.DIGIT or "0" <= following <= "9" else _Has.PUNCTUATION
        elif character in "eE" and seen in _NUMBERS:
            seen |= _Has.FRACTION
        elif character in "+-":
            seen |= 0 if seen == _NUMBER else _Has.OTHER
        elif character.isascii() and character.isalpha():
            seen |= _Has.LETTER
        elif character in "_/":
            seen |= _Has.PUNCTUATION
        elif character in "<=>" or character + following == "!=":
            seen |= _Has.COMPARISON
        elif character in SPACE:
            seen |= _Has.SPACE
        else:
            seen |= _Has.COLON if character == ":" else _Has.OTHER
    return seen


def decide(
    condition: str,
    version: Version | None,
    expand: Callable[[str], str | None] = lambda _: None,
    is_defined: Callable[[str], bool | None] = lambda _: None,
) -> bool | None:
    """Return the condition's truth, or None if it cannot be decided, or raise InvalidCondition."""
    # `is_defined` gets a macro's name, or "use CATEGORY:Name".
    text = expand(condition) if "$" in condition else condition
    if text is None:
        _reject_hopeless(condition)
        return None
    text = text.strip(SPACE)
    negated = text.startswith("!")
    text = text.removeprefix("!").lstrip(SPACE)
    result = False if "$" in condition and not text else _evaluate(text, version, is_defined)
    return None if result is None else result != negated


def _reject_hopeless(condition: str) -> None:
    """Reject what is wrong whatever its macros hold."""
    literal = []
    at = 0
    for reference in scan(condition, nested=False):
        if reference.kind in ("macro", "function", "argument") and reference.start >= at:
            literal.append(condition[at : reference.start])
            at = reference.end
    text = "".join([*literal, condition[at:]])
    if _NEVER_LEGAL.search(text) or (re.search("[<=>]", text) and "version" not in text.lower()):
        raise InvalidCondition(f"it cannot compare or combine values; {_HOW}")


def _evaluate(text: str, version: Version | None, is_defined: Callable[[str], bool | None]) -> bool | None:
    classes = _classes(text)
    if classes in _NUMBERS and (mantissa := _MANTISSA.match(text)):
        return bool(mantissa[1].strip("0."))
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if keyword := _KEYWORD.match(text):
        rest = text[keyword.end() :]
        if keyword[1].lower() == "version" and classes in _VERSION_TESTS:
            return _compare_version(rest, version)
        if keyword[1].lower() == "defined" and classes in _DEFINED_TESTS:
            return _test_defined(rest, is_defined)
    raise InvalidCondition(_HOW)


def _compare_version(text: str, version: Version | None) -> bool | None:
    match = _COMPARISON.match(text)
    if not match or int(match[4]) < 6:
        raise InvalidCondition("the version must look like 23.0 or 23.0.3")
    negated, operator, or_equal, major, minor, patch = match.groups()
    if version is None or int(minor) > 99 or int(patch or 0) > 99:
        return None
    other = (int(major), int(minor), int(patch) if patch else version[2])
    holds = {"<": version < other, ">": version > other}.get(operator, version == other)
    return (holds or (bool(or_equal) and version == other)) != bool(negated)


def _test_defined(text: str, is_defined: Callable[[str], bool | None]) -> bool | None:
    if not text:
        return False
    classes = _classes(text)
    if classes in _NUMBERS or text.lower() in _WORDS:
        return True
    if classes in _NAMES:
        return is_defined(text)
    template = text[4:].lstrip(SPACE)
    if text[:4].lower() == "use " and not any(space in template for space in " \t\r"):
        return is_defined(f"use {template}")
    raise InvalidCondition("`defined` takes one name")
