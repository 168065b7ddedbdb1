"""Turn the token at which parsing stopped into words that tell an administrator what to change."""

import re

from condorlint.condor.classad.lexer import BAD, END, LITERAL, NAME, Token
from condorlint.model.errors import InputError

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BRACKETS = {")": "parenthesis", "]": "bracket", "}": "brace"}
_UNIT = re.compile(r"[KMGT]i?B|[BKMGT]|[SHD]|secs?|mins?|hrs?|(?:second|minute|hour|day)s?", re.IGNORECASE)
_WORDS = {"and": "&&", "or": "||", "not": "!"}
_MISSPELT_OPERATORS = {"=>": ">=", "=<": "<=", "<>": "!=", "===": "==", "!==": "!=", "=?": "=?=", "=!": "=!="}
_CHARACTERS = {
    "#": "# starts a comment only at the start of a line: move the comment to a line of its own",
    "$": "$ is not part of an expression: a macro is written $(NAME)",
    "\\": "a backslash continues a line only as its last character",
    "/": "this /* comment is never closed",
    **dict.fromkeys("\u201c\u201d\u201e\u2018\u2019", 'curly quote: write a plain " instead'),
    **dict.fromkeys("\u2013\u2014\u2212", "typographic dash: write a plain - instead"),
    "\u00a0": "non-breaking space: write a plain space instead",
}


class ExpressionError(InputError):
    """Text that HTCondor cannot parse, with the offset of the fault in characters."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message, offset)
        self.message = message
        self.offset = offset

    def __str__(self) -> str:
        return self.message


def diagnose(
    text: str, previous: Token, token: Token, expected: str, opener: Token | None
) -> ExpressionError:
    """The error for an unexpected token, given the innermost bracket that is still open."""
    if token.kind == BAD:
        character = text[token.start]
        message = token.value or _CHARACTERS.get(character) or f"unexpected character {character!a}"
        return ExpressionError(str(message), token.start)
    if habit := _foreign_habit(text, previous, token):
        return habit
    if token.kind in _BRACKETS and opener is None:
        message = f"unbalanced {_BRACKETS[token.kind]}: this {token.kind} closes nothing"
        return ExpressionError(message, token.start)
    if token.kind == END and opener is not None:
        message = f"unbalanced {_BRACKETS[_CLOSERS[opener.kind]]}: this {opener.kind} is never closed"
        return ExpressionError(message, opener.start)
    if token.kind != END:
        return ExpressionError(f"expected {expected}, found {_shown(text, token)}", token.start)
    if previous.kind == END:
        return ExpressionError("the expression is empty", 0)
    return ExpressionError(f"expected {expected} after {_shown(text, previous)}", previous.start)


def _foreign_habit(text: str, previous: Token, token: Token) -> ExpressionError | None:
    """The error for syntax that would be right in another language."""
    word, before = text[token.start : token.end], text[previous.start : previous.end]
    if previous.kind == LITERAL and type(previous.value) in (int, float) and token.kind == NAME:
        suffix = previous.unit + word
        if _UNIT.fullmatch(suffix):
            message = f"the unit suffix {suffix} is not allowed here: write the number out"
            return ExpressionError(message, previous.end - 1 if previous.unit else token.start)
    if before.lower() == "not" and text[: previous.start].lower().split()[-1:] == ["is"]:
        return ExpressionError("write isnt instead of 'is not'", previous.start)
    for candidate, spelling in ((token, word.lower()), (previous, before.lower())):
        if candidate.kind == NAME and spelling in _WORDS:
            return ExpressionError(f"write {_WORDS[spelling]} instead of {spelling!r}", candidate.start)
    for start in (previous.start, token.start):
        for wrong, right in _MISSPELT_OPERATORS.items():
            if text.startswith(wrong, start) and not text.startswith(("=?=", "=!="), start):
                return ExpressionError(f"{wrong} is not an operator: write {right}", start)
    if token.kind == "=":
        return ExpressionError("= does not compare: write ==", token.start)
    if token.kind == ";" and not text[token.end :].strip():
        return ExpressionError("an expression does not end in a semicolon: remove it", token.start)
    if previous.kind == "," and token.kind in _BRACKETS:
        message = "a list does not end in a comma: remove it, or add the last item"
        return ExpressionError(message, previous.start)
    if previous.kind in ("?:", "? :") and token.kind in ("!", "-", "+", "~"):
        return ExpressionError("put the value after ?: in parentheses", token.start)
    return None


def _shown(text: str, token: Token) -> str:
    word = text[token.start : token.end]
    return repr(word if len(word) <= 30 else word[:27] + "...")
