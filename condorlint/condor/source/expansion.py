"""A bounded, best-effort expansion of macros, for when there is no HTCondor to ask."""

import re
from collections.abc import Callable

from condorlint.condor.source.limits import MAX_CHARACTERS, MAX_EXPANSION_DEPTH, MAX_MACRO_NESTING
from condorlint.condor.source.lines import SPACE
from condorlint.condor.source.macros import NAME, Reference, scan

# From an upper-cased name to its raw value: "" if it is known to be unset, None if that is unknown.
Lookup = Callable[[str], str | None]

_INTEGER = re.compile(r"\s*-?(0|[1-9][0-9]{0,8})\s*", re.ASCII)


class Unknown(Exception):
    """The text depends on something that is not known, or is past the limits."""


class CharacterBudget:
    """How many characters may still be read or written."""

    def __init__(self, characters: int) -> None:
        self.left = characters

    def spend(self, characters: int) -> None:
        self.left -= characters
        if self.left < 0:
            raise Unknown


def substitute(
    text: str, value_of: Callable[[Reference], str | None], budget: CharacterBudget, *, nested: bool = False
) -> str:
    """Replace references until `value_of` has a value for none, or raise Unknown."""
    for _ in range(MAX_MACRO_NESTING + 1):
        # A reference takes far longer to handle than a character takes to copy.
        budget.spend(len(text) + 10 * text.count("$"))
        parts = []
        at = 0
        for reference in scan(text, nested=nested):
            value = value_of(reference) if reference.start >= at else None
            if value is not None:
                budget.spend(len(value))
                parts += [text[at : reference.start], value]
                at = reference.end
        if not parts:
            return text
        text = "".join([*parts, text[at:]])
    raise Unknown


def is_macro(reference: Reference) -> bool:
    """Whether the reference is to a macro, as $(1) is outside a template."""
    return reference.kind == "macro" or (reference.kind == "argument" and reference.name.isdigit())


def expand(raw: str, lookup: Lookup, budget: CharacterBudget | None = None) -> str | None:
    """The expanded value, or None when anything in it is unknown, cyclic or too large."""
    # `lookup` gets an upper-cased name, and gives "" for an unset macro and None for an unknown one.
    # Functions are unknown, except $INT, $SUBSTR and $CHOICE on whole numbers.
    if "$" not in raw:
        return raw
    budget = budget or CharacterBudget(4 * MAX_CHARACTERS)
    try:
        text = substitute(_Expansion(lookup, budget).text(raw), _dollar, budget)
    except Unknown:
        return None
    return text if len(text) <= MAX_CHARACTERS else None


def _dollar(reference: Reference) -> str | None:
    return "$" if reference.kind == "macro" and reference.body.upper() == "DOLLAR" else None


class _Expansion:
    def __init__(self, lookup: Lookup, budget: CharacterBudget) -> None:
        self._lookup = lookup
        self._budget = budget
        self._active: set[str] = set()
        self._done: dict[str, str] = {}

    def text(self, raw: str) -> str:
        return substitute(raw, self._value_of, self._budget)

    def _value_of(self, reference: Reference) -> str | None:
        if reference.kind == "function":
            return self._function(reference)
        if not is_macro(reference) or _dollar(reference):
            return None
        value = self._macro(reference.name)
        return (reference.default or "") if value is None else value

    def _macro(self, name: str) -> str | None:
        """The macro's expanded value, or None if it is unset or empty, so that a default applies."""
        name = name.upper()
        if name not in self._done:
            raw = self._lookup(name)
            if raw is None or name in self._active or len(self._active) >= MAX_EXPANSION_DEPTH:
                raise Unknown
            if not raw:
                return None
            self._active.add(name)
            self._done[name] = self.text(raw)
            self._active.remove(name)
        return self._done[name]

    def _integer(self, word: str) -> int:
        text = self._macro(word) if NAME.fullmatch(word) and not word.isdigit() else word
        if text is None or not _INTEGER.fullmatch(text):
            raise Unknown
        return int(text)

    def _function(self, reference: Reference) -> str:
        first, *rest = reference.body.split(",")
        if reference.function == "INT" and not rest:
            return str(self._integer(first))
        if reference.function == "SUBSTR" and len(rest) in (1, 2) and NAME.fullmatch(first):
            start, *length = map(self._integer, rest)
            text = self._macro(first) or ""
            if text.isascii():  # HTCondor counts bytes
                return text[start:][: length[0] if length else None]
        if reference.function == "CHOICE" and rest:
            index = self._integer(first.strip(SPACE))
            items = rest if len(rest) > 1 else (self._macro(rest[0].strip(SPACE)) or "").split(",")
            if 0 <= index < len(items) and (item := items[index].strip(SPACE)):
                return item
        raise Unknown
