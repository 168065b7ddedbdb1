"""Which of a finding's values and source lines the text and the pages show."""

from __future__ import annotations

from pathlib import PureWindowsPath

from condorlint.model.report import Finding, Location
from condorlint.model.settings import Origin

MOST_ROWS = 12
MOST_EXCERPTS = 3


def place_of(at: Location) -> str:
    return str(Origin(at.file, at.line))


def knobs_and_place(finding: Finding) -> str:
    """Return what tells a finding from others of its rule on the same hosts."""
    place = next((place_of(at) for at in finding.locations if at.host in finding.affected), "")
    return " at ".join(filter(None, (", ".join(finding.knobs) or finding.subject, place)))


def lines_to_quote(finding: Finding) -> list[Location]:
    """Return the lines at fault that say more than the table, and only one of a line's copies."""
    affected = set(finding.affected)
    rows = {(_in_any_tree(row.origin), _squeezed(f"{row.name}={row.value}")) for row in finding.facts}
    origins = {origin for origin, _ in rows}
    lines: dict[tuple[str, int | None, str | None], Location] = {}
    # Most hosts of a large pool have the same few lines.
    for at in {
        (at.file, at.line, at.column, at.text): at for at in finding.locations if at.host in affected
    }.values():
        place = _in_any_tree(place_of(at))
        if at.text is None:
            is_in_table = place in origins
        else:
            marks_the_name = not at.text[: at.offset].strip()
            is_in_table = marks_the_name and (place, _squeezed(at.text)) in rows
        if not is_in_table:
            lines.setdefault((place, at.column, at.text or at.file), at)
    return list(lines.values())


def _in_any_tree(place: str) -> str:
    """Return the file's own name and the line, since each config tree has a folder of its own."""
    return PureWindowsPath(place).name


def _squeezed(text: str) -> str:
    return "".join(text.split()).upper()
