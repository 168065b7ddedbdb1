"""Changes to a line of a config file, with which `lint --fix` mends a finding."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TextEdit:
    """Puts `new` in the place of `old`, which starts at this column and ends on the same line."""

    file: str
    line: int
    column: int
    old: str
    new: str
    # Whether HTCondor reads the same values afterwards.
    is_safe: bool = False

    def fits(self, row: str) -> bool:
        return row.startswith(self.old, self.column - 1)

    def applied_to(self, row: str) -> str:
        return row[: self.column - 1] + self.new + row[self.column - 1 + len(self.old) :]


def edited(text: str, edits: Iterable[TextEdit]) -> str | None:
    """The text after the edits, or None if one of them does not find its old text."""
    rows = text.split("\n")
    for edit in sorted(edits, key=lambda each: -each.column):
        if edit.line > len(rows) or not edit.fits(row := rows[edit.line - 1]):
            return None
        rows[edit.line - 1] = edit.applied_to(row)
    return "\n".join(rows)
