"""Points findings at what the author wrote, where the checks saw text that was taken out of a template or script."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from condorlint.collect.lint.embedded import Extract
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.report import Finding, Location
from condorlint.model.secrets import is_redacted, without_digests
from condorlint.model.text_edits import TextEdit

_LONGEST_LINE = 2000
_WORD = re.compile(r"[\w.]+")


@dataclass(frozen=True)
class OriginalLines:
    extracts: Mapping[str, Extract]
    redactor: Redactor

    def as_written(self, finding: Finding) -> Finding:
        edits = tuple(filter(None, map(self._edit, finding.edits)))
        return replace(
            finding,
            locations=tuple(map(self._location, finding.locations)),
            edits=edits if len(edits) == len(finding.edits) else (),
        )

    def _edit(self, edit: TextEdit) -> TextEdit | None:
        """The edit in the outer file if it replaces a word, since `$`, quotes and line ends mean something there."""
        if edit.file not in self.extracts:
            return edit
        at = self._location(Location(edit.file, edit.line, edit.column, len(edit.old)))
        if not (at.column and _WORD.fullmatch(edit.old) and _WORD.fullmatch(edit.new)):
            return None
        moved = replace(edit, column=at.column)
        # A line without tags is quoted as it is.
        return moved if at.text is None or (moved.fits(at.text) and not is_redacted(at.text)) else None

    def _location(self, at: Location) -> Location:
        extract = self.extracts.get(at.file)
        if extract is None or at.line is None or at.line not in extract.written:
            return at
        # A tag may hold a secret too, and a line may continue a secret's value.
        rows = "\n".join(extract.written.get(number, "") for number in range(1, at.line + 1))
        written = self.redactor.lines(rows + "\n").split("\n")[at.line - 1]
        if is_redacted(self.redactor.lines(extract.text).split("\n")[at.line - 1]) and not is_redacted(
            written
        ):
            return replace(at, column=None)
        column, length = extract.place(at.line, at.column, at.length) if at.column else (None, at.length)
        if is_redacted(written[: column or 0]):
            column = None
        shown = without_digests(written).removesuffix("\r")[:_LONGEST_LINE]
        return replace(at, column=column, length=length, text=shown)
