"""What is kept of a host's map files."""

from __future__ import annotations

import sys

from condorlint.collect.options import MAX_MAP_BYTES
from condorlint.condor.map_files import looks_like_a_map
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.facts import Source


def map_source(path: str, text: str, redactor: Redactor) -> Source:
    """A map with its redacted text, which is left out where it is too large or the file is something else."""
    is_kept = len(text.encode("utf-8", "surrogateescape")) <= MAX_MAP_BYTES and looks_like_a_map(text)
    return Source(redactor.text(path), sys.intern(redactor.lines(text)) if is_kept else None)
