"""Points findings at what the author wrote, where the checks saw text that was taken out of a carrier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from condorlint.collect.lint.carriers import Extract
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.report import Finding, Location
from condorlint.model.secrets import is_redacted, without_digests

_LONGEST_LINE = 2000


@dataclass(frozen=True)
class Carriers:
    extracts: Mapping[str, Extract]
    redactor: Redactor

    def as_written(self, finding: Finding) -> Finding:
        return replace(finding, locations=tuple(map(self._location, finding.locations)))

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
