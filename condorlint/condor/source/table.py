"""The macros that have been set so far in a reading."""

from typing import NamedTuple

from condorlint.condor.source.document import Assignment
from condorlint.condor.source.expansion import CharacterBudget, Lookup, is_macro, substitute
from condorlint.condor.source.macros import Reference


class Value(NamedTuple):
    raw: str  # a best guess when not certain
    certain: bool


class MacroTable:
    def __init__(self, default: Lookup, budget: CharacterBudget) -> None:
        self.raw: dict[str, str] = {}
        self._default = default
        self._budget = budget
        self._certain: set[str] = set()
        self._complete = True

    def forget(self) -> None:
        """Make every value uncertain, because something that could not be read may have set it."""
        self._certain.clear()
        self._complete = False

    def lookup(self, name: str) -> str | None:
        value = self._current(name.upper())
        return value.raw if value.certain else None

    def _current(self, name: str) -> Value:
        if name in self.raw:
            return Value(self.raw[name], name in self._certain)
        default = self._default(name)
        return Value(default or "", default is not None and self._complete)

    def set(self, name: str, value: Value) -> None:
        name = name.upper()
        self.raw[name] = value.raw
        if value.certain:
            self._certain.add(name)
        else:
            self._certain.discard(name)

    def result_of(self, name: str, assignment: Assignment) -> Value:
        """Return the raw value after "+=" and self-references, or raise Unknown past the limits."""
        name = name.upper()
        raw, certain = assignment.value, True
        if assignment.appends:
            before, certain = self._current(name)
            separator = assignment.operator[1:-1]
            joint = f" {separator} " if len(separator) == 2 else separator or " "
            raw = before + joint + raw if before else raw

        def value_of(reference: Reference) -> str | None:
            nonlocal certain
            if reference.body.partition(":")[0].upper() != name:
                return None
            if is_macro(reference):
                before = self._current(name)
                certain &= before.certain
                return before.raw or reference.default or ""
            if reference.kind == "function" and reference.function.startswith("F"):
                certain = False  # HTCondor would keep only a part of the path
                return self._current(name).raw
            return None

        raw = substitute(raw, value_of, self._budget)
        return Value(raw, certain)
