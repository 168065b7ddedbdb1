"""Holds the edits that a check offers against the text of the files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from condorlint.checks.edits import row_of
from condorlint.model.host import Basis, Host
from condorlint.model.secrets import is_redacted
from condorlint.model.text_edits import TextEdit


def fitted(host: Host, edits: Sequence[TextEdit]) -> list[TextEdit]:
    """The edits with their files' line ends and indents, or none if one of them cannot be made."""
    if host.basis is not Basis.LINT:
        return []  # Hosts are never edited.
    found = []
    for edit in edits:
        row = row_of(host, edit.file, edit.line)
        # A mark moves the columns after it, and a diff of its line would show the secret.
        if not edit.fits(row) or is_redacted(row):
            return []
        if _continues(edit.applied_to(row)) != _continues(row):
            return []
        line_end = "\r\n" if row_of(host, edit.file, 1).endswith("\r") else "\n"
        indent = re.split(r"[^ \t]", row, maxsplit=1)[0]
        found.append(replace(edit, new=edit.new.replace("\n", line_end + indent)))
    return found


def _continues(row: str) -> bool:
    return row.rstrip().endswith("\\")
