"""The edits that several checks offer."""

from __future__ import annotations

from functools import lru_cache

from condorlint.analysis.assignments import ConfigLine, defined_names, lines_by_name
from condorlint.model.host import Host
from condorlint.model.report import Location
from condorlint.model.settings import plain_name
from condorlint.model.text_edits import TextEdit


def row_of(host: Host, file: str, line: int) -> str:
    """One line of a file, with any carriage return at its end."""
    rows = _rows(host.source_text(file) or "")
    return rows[line - 1] if 0 < line <= len(rows) else ""


@lru_cache(maxsize=512)
def _rows(text: str) -> list[str]:
    return text.split("\n")


def replacing(place: Location | None, old: str, new: str, *, is_safe: bool = False) -> list[TextEdit]:
    """The edit of the text that starts at the place, or none if the column is not known."""
    if place is None or place.line is None or place.column is None:
        return []
    return [TextEdit(place.file, place.line, place.column, old, new, is_safe)]


def renaming(host: Host, name: str, new: str) -> list[TextEdit]:
    """Renames each assignment, unless the new name is set too and the author must choose a value."""
    if plain_name(new) != plain_name(name) and plain_name(new) in defined_names(host):
        return []
    edits = []
    for line in lines_by_name(host).get(name.upper(), []):
        edits += replacing(line.start, line.name, new)
        if (at := line.value.upper().find(f"$({name.upper()})")) >= 0:
            edits += replacing(line.at(at + 2), line.value[at + 2 : at + 2 + len(name)], new)
    return edits


def moving_comment(line: ConfigLine, start: int, comment: str) -> list[TextEdit]:
    """Cuts the value off at `start`, and puts the comment on a line of its own above the assignment."""
    end = len(line.value[:start].rstrip())
    cut = replacing(line.at(end), line.value[end:], "")
    return cut + replacing(line.start, line.name, f"{comment}\n{line.name}") if comment else cut
