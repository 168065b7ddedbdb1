"""Finds the line and column where someone wrote a setting."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from condorlint.analysis.reading import document
from condorlint.checks.edits import row_of
from condorlint.condor.source import Statement
from condorlint.condor.source.document import Assignment
from condorlint.model.host import Basis, Host, Version
from condorlint.model.report import Location
from condorlint.model.secrets import is_redacted, without_digests
from condorlint.model.settings import UNSET, Setting

_LONGEST_LINE = 2000


class ShownOrigin(NamedTuple):
    """An origin as a table shows it for one host, and for many config trees that each have their own folder."""

    exact: str
    in_any_tree: str


def locate(host: Host, setting: Setting, marked: str = "") -> Location | None:
    """The start of the assignment, of which HTCondor names the last line, or the marked text in it."""
    origin = setting.origin
    if not origin.is_file:
        return None
    text = host.source_text(origin.source)
    statement = _by_last_line(text, host.version).get(origin.line or 0) if text else None
    if statement is None:
        return Location(origin.source, origin.line)
    if not isinstance(statement, Assignment):
        return Location(origin.source, statement.line)
    if marked and (offset := _find(marked, statement.value)) is not None:
        return Location(origin.source, *statement.position(offset), len(marked))
    return Location(origin.source, statement.line, statement.column, len(statement.name))


def shown_origin(host: Host, setting: Setting, location: Location | None) -> ShownOrigin:
    """The setting's origin, with the line of the location where there is one."""
    exact = without_digests(str(setting.origin._replace(line=location.line) if location else setting.origin))
    root = host.config["CONFIG_ROOT"].expanded if host.basis is Basis.FILES else None
    if root and exact.startswith((f"{root}/", f"{root}\\")):
        return ShownOrigin(exact, "$(CONFIG_ROOT)" + exact[len(root) :])
    return ShownOrigin(exact, exact)


def shown_text(setting: Setting, text: str | None) -> str | None:
    """A setting's raw or expanded text as a table shows it, or None if it is not set."""
    return None if setting.origin == UNSET else without_digests(setting.raw if text is None else text).strip()


def quoted(host: Host, place: Location) -> Location:
    """The location with its host and the text of its line, or of a long line the part around the column."""
    text = row_of(host, place.file, place.line or 0)
    # Shortening a mark moves what follows it.
    column = None if is_redacted(text[: place.column or 0]) else place.column
    shown = without_digests(text).removesuffix("\r")
    skipped = column - _LONGEST_LINE // 2 if column and column > _LONGEST_LINE * 3 // 4 else 0
    skipped = skipped if len(shown) > _LONGEST_LINE else 0
    shown = shown[skipped : skipped + _LONGEST_LINE]
    return Location(
        without_digests(place.file), place.line, column, place.length, host.name, shown or None, skipped
    )


def _find(marked: str, value: str) -> int | None:
    escaped = re.escape(marked)
    match = re.search(rf"(?<!\w){escaped}(?!\w)", value, re.I) or re.search(escaped, value, re.I)
    return match.start() if match else None


@lru_cache(maxsize=512)
def _by_last_line(text: str, version: Version | None) -> dict[int, Statement]:
    return {statement.last_line: statement for statement in document(text, version).statements}
