"""PCRE patterns, run only where Python reads them alike and backtracking is provably short."""

import re
from typing import Literal

from condorlint.condor.classad.limits import WorkLimit
from condorlint.condor.classad.values import ANY_DEFINED, ERROR, Partial, Special

_MAX_LENGTH = 2_000
_MAX_GROUPS = 30
_MAX_TRIES = 5_000_000
_TRIES_PER_STEP = 200

_ESCAPE = r"\\(?:[dDwWsStnr]|[^0-9A-Za-z])"
# PCRE reads [:a:], [.a.] and [=a=] as POSIX names, but [.] as a plain class.
_POSIX_NAME = "|".join(rf"[{mark}](?:\\\]|[^\]])*[{mark}]\]" for mark in ".:=")
_CLASS = rf"\[(?:\^|(?!\^|{_POSIX_NAME}))(?:{_ESCAPE}|(?!--|&&|~~|\|\|)[^\[\]\\])+\]"
_PIECE = re.compile(
    rf"""(?P<open>\((?:\?:|(?![?*])))
       | (?P<close>\))
       | (?P<bar>\|)
       | (?P<optional>\?\??)(?![*+?{{])
       | (?P<repeat>(?:[*+]|\{{\d{{1,2}}(?:,\d{{0,2}})?\}})\??)(?![*+?{{])
       | (?P<anchor>[$^]|\\b)
       | (?P<atom>{_ESCAPE}|{_CLASS}|[^\\\[(){{*+?|])""",
    re.VERBOSE,
)


def compile_pattern(
    pattern: str, options: str, length: int, budget: WorkLimit
) -> re.Pattern[str] | Special | Partial:
    """A pattern that is safe on a subject of this length; ERROR if it is invalid; else "cannot tell"."""
    if pattern.startswith("(?i)"):
        pattern, options = pattern[4:], options + "i"
    # PCRE and Python differ in details of the multi-line and extended modes.
    if len(pattern) > _MAX_LENGTH or pattern.count("(") > _MAX_GROUPS or "x" in options or "m" in options:
        return ANY_DEFINED
    budget.spend(len(pattern))
    paths = _paths(pattern, length)
    if paths is None or (tries := paths * (length + 1) * (len(pattern) + 1)) > _MAX_TRIES:
        return ANY_DEFINED
    budget.spend(tries // _TRIES_PER_STEP)
    flags = re.ASCII | (re.IGNORECASE if "i" in options else 0) | (re.DOTALL if "s" in options else 0)
    try:
        return re.compile(pattern, flags)
    except re.error:
        return ERROR


def search_pattern(pattern: str, options: str, subject: str) -> re.Match[str] | Literal[False] | None:
    """The match in the subject, False for none or an invalid pattern, and None where it cannot be told."""
    compiled = compile_pattern(pattern, options, len(subject), WorkLimit())
    if isinstance(compiled, re.Pattern):
        return compiled.search(subject) or False
    return False if compiled is ERROR else None


def is_invalid_pattern(pattern: str) -> bool:
    """Whether PCRE surely refuses the pattern."""
    return compile_pattern(pattern, "", 0, WorkLimit()) is ERROR


def _paths(pattern: str, length: int) -> int | None:
    """An upper bound on the ways to match from one position, or None for syntax that Python reads otherwise."""
    outer: list[tuple[int, int]] = []
    earlier_branches, branch = 0, 1
    position, previous = 0, ""
    while position < len(pattern):
        piece = _PIECE.match(pattern, position)
        if piece is None:
            return None
        kind = str(piece.lastgroup)
        if kind == "open":
            outer.append((earlier_branches, branch))
            earlier_branches, branch = 0, 1
        elif kind == "close" and outer:
            group = earlier_branches + branch
            earlier_branches, branch = outer.pop()
            branch *= group
        elif kind == "bar":
            earlier_branches, branch = earlier_branches + branch, 1
        elif kind in ("optional", "repeat"):
            if previous == "anchor" or (previous, kind) == ("close", "repeat"):
                return None
            branch *= 2 if kind == "optional" else length + 1
        position, previous = piece.end(), kind
    return earlier_branches + branch
