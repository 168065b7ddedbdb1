"""The text of HTCondor's config files, which never gives the effective values of a live host."""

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
