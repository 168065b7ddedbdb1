"""Map files, whose lines turn a method and a principal into an identity or another value."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from condorlint.condor.classad.patterns import is_invalid_pattern, search_pattern

INCLUDE = "@include"
# The knobs that name a map file, in the syntax that Python, awk and .NET share.
MAP_KNOBS = "(^|[.])(CERTIFICATE_MAPFILE|CLASSAD_USER_MAPFILE_.+)$"
_ABSOLUTE = re.compile(r"[\\/]|[A-Za-z]:")
# The end of the line also closes a field.
_DELIMITED = {'"': re.compile(r'"((?:\\.|[^"])*)"?()'), "/": re.compile(r"/((?:\\.|[^/])*)/?([iU]*)")}
# A pattern that spells out one name. A bare dot is nearly always meant as one.
_SPELT_OUT = re.compile(r"\^((?:\\\W|[^\\^$*+?|()[\]{}])+)\$")
_MOST_GENERAL_LINES = 20
_GROUP = re.compile(r"\\([0-9])")


class Field(NamedTuple):
    """A field without its quotes or slashes, and the columns from 0 at which it was written."""

    text: str
    start: int
    end: int
    delimiter: str = ""
    flags: str = ""


class MapLine(NamedTuple):
    """A line that is no comment, with empty fields for those it lacks and the path of an @include as principal."""

    number: int
    text: str
    method: Field
    principal: Field
    result: Field
    is_pattern: bool

    @property
    def is_include(self) -> bool:
        return self.method.text == INCLUDE

    @property
    def rest(self) -> str:
        """What follows the third field, and is never read."""
        return self.text[self.result.end :]

    @property
    def has_invalid_pattern(self) -> bool:
        return self.is_pattern and is_invalid_pattern(self.principal.text)

    @property
    def only_name(self) -> str | None:
        """The one principal that the line is for, if it spells that out."""
        if not self.is_pattern:
            return self.principal.text
        match = _SPELT_OUT.fullmatch(self.principal.text)
        return re.sub(r"\\(.)", r"\1", match[1]) if match else None

    def included_path(self, file: str) -> str:
        """The file or folder that an @include in this map file names."""
        path = self.principal.text
        return path if _ABSOLUTE.match(path) else re.sub(r"[^\\/]*$", "", file) + path

    def maps(self, principal: str) -> str | bool | None:
        """The result for a principal, False if the line does not fit it, or None if that cannot be told."""
        if not self.result.text:
            return False
        if not self.is_pattern:
            return self.principal.text == principal and self.result.text.replace("\\0", principal)
        match = search_pattern(self.principal.text, "i" * ("i" in self.principal.flags), principal)
        if not isinstance(match, re.Match):
            return match
        groups = dict(enumerate((match[0], *match.groups(""))))
        return _GROUP.sub(lambda used: groups.get(int(used[1]), used[0]), self.result.text)


@lru_cache(maxsize=256)
def parse_map(text: str, hash_keys: bool) -> tuple[MapLine, ...]:
    """The lines of a map, whose principals are all patterns, or with `hash_keys` only those between slashes."""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        method = _field(line, 0)
        if method.text.strip("\r\ufeff")[:1] in ("", "#"):
            continue
        principal = _field(line, method.end, slashes=hash_keys and method.text != INCLUDE)
        is_pattern = principal.delimiter == "/" or not hash_keys
        lines.append(MapLine(number, line, method, principal, _field(line, principal.end), is_pattern))
    return tuple(lines)


@lru_cache(maxsize=256)
def hidden_lines(lines: tuple[MapLine, ...]) -> dict[MapLine, MapLine]:
    """The lines for one name that an earlier, wider pattern maps otherwise, each with that earlier line."""
    general: list[MapLine] = []
    hidden = {}
    seen = set()
    for line in lines:
        method, name = line.method.text.upper(), line.only_name
        if name is None and len(general) < _MOST_GENERAL_LINES:
            general.append(line)
        elif name is not None and (method, name) not in seen:
            seen.add((method, name))
            results = ((each, each.maps(name)) for each in general if each.method.text.upper() == method)
            first, result = next((pair for pair in results if pair[1] is not False), (line, None))
            if result and result != line.maps(name):
                hidden[line] = first
    return hidden


def looks_like_a_map(text: str) -> bool:
    """Whether most lines have several fields, as those of a key or password file do not."""
    lines = parse_map(text, False)
    return "\0" not in text and 2 * sum(bool(line.principal.text) for line in lines) >= len(lines)


def _field(line: str, offset: int, slashes: bool = False) -> Field:
    start = len(line) - len(line[offset:].lstrip(" \t"))
    delimiter = line[start : start + 1]
    if (delimiter == '"' or (slashes and delimiter == "/")) and (
        match := _DELIMITED[delimiter].match(line, start)
    ):
        text = re.sub(rf"\\([\\{delimiter}])", r"\1", match[1])
        return Field(text, start, match.end(), delimiter, match[2])
    word = re.split(r"[ \t]", line[start:], maxsplit=1)[0]
    return Field(word, start, start + len(word))
