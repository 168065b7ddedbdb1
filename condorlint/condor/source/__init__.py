"""The text of HTCondor's config files. On a live host, effective values come from HTCondor, not from here."""

from condorlint.condor.source.document import (
    Assignment,
    Continuation,
    Document,
    Elif,
    Else,
    Endif,
    If,
    Include,
    ParseError,
    Statement,
    Use,
)
from condorlint.condor.source.parser import parse

__all__ = [
    "Assignment",
    "Continuation",
    "Document",
    "Elif",
    "Else",
    "Endif",
    "If",
    "Include",
    "ParseError",
    "Statement",
    "Use",
    "parse",
]
