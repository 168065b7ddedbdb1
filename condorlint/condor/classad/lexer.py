"""Split an expression into tokens, with the old-ClassAd rules that the daemons use for config values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.condor.classad.number_functions import leading_real
from condorlint.condor.classad.values import ERROR, UNDEFINED, Special

LITERAL, NAME, END, BAD = "literal", "name", "end", "bad"
UNITS = {"B": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}


class Token(NamedTuple):
    """A token of one of the four kinds above or an operator; a BAD one has any complaint as its value."""

    kind: str
    start: int
    end: int
    value: bool | int | float | str | Special = ""
    unit: str = ""


_TOKEN = re.compile(
    r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/)
      | (?P<name>[A-Za-z_]\w*)
      | (?P<number>-?0[xX][0-9a-fA-F]*(?:\.\d+)?|(?:-?(?:\d+(?:\.\d*)?|\.\d+)|\.\.\d+)(?:[eE][-+]?\d*)?)
      | (?P<quote>["'])
      | (?P<dot>\.\.?)
      | (?P<spaced_elvis>\?\s+:)
      | (?P<operator>\?:|=[?!]=|>>>|<<|>>|[<>=!]=|&&|\|\||/(?!\*)|[-+*%~^?:;,()\[\]{}&|<>=!])""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)
_REAL = re.compile(r"-?(?:\d*\.\d+|\d+)(?:[eE][-+]?\d+)?")
_KEYWORDS: dict[str, bool | Special] = {"true": True, "false": False, "undefined": UNDEFINED, "error": ERROR}
_WORD_OPERATORS = {"is": "=?=", "isnt": "=!="}
# HTCondor reads two dots as one.
_SPELLINGS: dict[str | None, str] = {"dot": ".", "spaced_elvis": "? :"}
_BEFORE_SUBTRACTION = {LITERAL, NAME, ".", ")", "]", "}"}
_LONGEST_INTEGER = 40


def tokens(text: str, *, units: bool) -> Iterator[Token]:
    """The tokens of the text, of which the last is END or BAD."""
    position, previous = 0, ""
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            yield Token(BAD, position, position + 1)
            return
        group, word, end = match.lastgroup, match.group(), match.end()
        if group == "skip":
            position = end
            continue
        if group == "name":
            token = _word(word, position)
        elif group == "quote":
            token = _quoted(text, position)
        elif group != "number":
            token = Token(_SPELLINGS.get(group, word), position, end)
        elif word[0] == "-" and previous in _BEFORE_SUBTRACTION:
            token = Token("-", position, position + 1)
        else:
            token = _number(word, position, text[end : end + 1].upper() if units else "")
        yield token
        if token.kind == BAD:
            return
        position, previous = token.end, token.kind
    yield Token(END, position, position)


def _word(word: str, start: int) -> Token:
    lower, end = word.lower(), start + len(word)
    if lower in _KEYWORDS:
        return Token(LITERAL, start, end, _KEYWORDS[lower])
    return Token(_WORD_OPERATORS.get(lower, NAME), start, end, word)


def _number(word: str, start: int, following: str) -> Token:
    end = start + len(word)
    digits = word.lstrip("-")
    value: int | float
    if digits.isdigit():
        # HTCondor's test for a leading zero overlooks a negative number.
        if len(digits) > 1 and digits[0] == "0" and (word[0] == "0" or "8" in digits or "9" in digits):
            return Token(BAD, start, end, "a number in an expression cannot start with 0")
        value = int(digits.lstrip("0")[:_LONGEST_INTEGER] or "0") * (-1 if word[0] == "-" else 1)
    elif digits[1:2] in ("x", "X"):
        whole, dot, _ = digits.partition(".")
        if len(whole) == 2 or (word[0] != "-" and not dot):
            return Token(BAD, start, end, "hexadecimal numbers are not allowed: write it in decimal")
        value = (leading_real(word)[0] or 0.0) if dot else 0
    elif word.startswith("..") and word[-1].isdigit():
        value = 0.0
    elif _REAL.fullmatch(word):
        value = float(word)
    else:
        return Token(BAD, start, end, "a number needs digits after its decimal point or exponent")
    if following in UNITS:
        return Token(LITERAL, start, end + 1, float(value) * UNITS[following], following)
    return Token(LITERAL, start, end, value)


def _quoted(text: str, start: int) -> Token:
    """The quoted token at `start`, in which a backslash escapes only a quote that does not end a line."""
    quote, end = text[start], start
    while (end := text.find(quote, end + 1)) >= 0:
        if text[end - 1] != "\\" or text[end + 1 : end + 2] in ("", "\n"):
            value = text[start + 1 : end].replace("\\" + quote, quote)
            return Token(LITERAL if quote == '"' else NAME, start, end + 1, value)
    complaint = f"unterminated string: the {quote} here is never closed"
    if "\\" + quote in text[start:]:
        complaint += f" (\\{quote} does not close it)"
    return Token(BAD, start, len(text), complaint)
