"""The references to macros in a raw value."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from condorlint.condor.source.cycles import cycles_in
from condorlint.condor.source.limits import MAX_MACRO_NESTING
from condorlint.condor.source.lines import SPACE

Kind = Literal[
    "macro",  # $(X), $(X:default)
    "function",  # $INT(X), $ENV(X), $Fn(X)
    "job",  # $$(X), $$([expression]): filled in when a job is matched
    "argument",  # $(1), $(1?), $(0#), $(2+): filled in when a template is used
    "computed",  # $(X_$(Y)): the name is known only when the inner macro is
    # HTCondor leaves the rest as plain text.
    "unclosed",  # $(X
    "malformed",  # $(X Y), $(X:a-b)
    "unknown-function",  # $int(X)
    "braces",  # ${X}
]

NAME = re.compile(r"[A-Za-z0-9_./]+")
# Stands for what a template's tag prints. No file defines this macro, so its value is unknown.
PLACEHOLDER = "$(...)"
_OPENING = re.compile(r"\$(\$?\w*)(\(|\{[\w.]+\})?", re.ASCII)
_NAME_RUN = re.compile(r"[A-Za-z0-9_./]*")
_DEFAULT_RUN = re.compile(r"[A-Za-z0-9_./$ ,\\:]*")
_ARGUMENT = re.compile(r"[0-9]+[?#+]?(?=[:)])")
_NUMBER = re.compile(r"[0-9.]+")
_FUNCTION = re.compile(
    r"ENV|RANDOM_CHOICE|RANDOM_INTEGER|CHOICE|SUBSTR|INT|REAL|STRING|EVAL|BASENAME|DIRNAME|F(?i:[pnxdqabfwu]*)"
)


@dataclass(frozen=True, slots=True)
class Reference:
    kind: Kind
    start: int
    end: int  # for the kinds with no proper end, just past the name
    function: str  # "INT" or "Fnx"; empty for the other kinds
    body: str
    depth: int = 0  # how many references enclose it

    @property
    def name(self) -> str:
        """The macro, variable or first argument, as written."""
        takes_list = self.function not in ("", "ENV")
        return self.body.partition("," if takes_list else ":")[0]

    @property
    def default(self) -> str | None:
        _, colon, default = self.body.partition(":")
        return default if colon and self.function in ("", "ENV") else None

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(argument.strip(SPACE) for argument in self.body.split(","))

    @property
    def names(self) -> tuple[str, ...]:
        """The upper-cased macros that it looks up, for which most functions use the word itself if unset."""
        if self.kind == "macro":
            words: tuple[str, ...] = () if self.body.upper() == "DOLLAR" else (self.name,)
        elif self.kind != "function" or self.function in ("ENV", "RANDOM_INTEGER"):
            words = ()
        else:
            words = self.arguments
            if self.function == "RANDOM_CHOICE":
                words = words if len(words) == 1 else ()
            elif self.function != "SUBSTR" and not (self.function == "CHOICE" and len(words) == 2):
                words = words[:1]
        return tuple(word.upper() for word in words if NAME.fullmatch(word) and not _NUMBER.fullmatch(word))


class _Scanner:
    """Finds where HTCondor thinks that a reference ends, which is not always the matching parenthesis."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self._closers = [match.start() for match in re.finditer(r"\)", raw)]
        self._default_ends: dict[int, int | None] = {}
        self._last_bracket = raw.rfind("])")

    def closer(self, start: int) -> int | None:
        index = bisect_left(self._closers, start)
        return self._closers[index] if index < len(self._closers) else None

    def name_end(self, start: int) -> int:
        return self._run_end(_NAME_RUN, start)

    def _run_end(self, run: re.Pattern[str], start: int) -> int:
        match = run.match(self.raw, start)
        return match.end() if match else start

    def _macro_end(self, start: int) -> int | None:
        at = self.name_end(start)
        if self.raw.startswith(":", at):
            return self._default_end(at)
        return at if self.raw.startswith(")", at) else None

    def _default_end(self, at: int) -> int | None:
        visited = []
        while at not in self._default_ends:
            visited.append(at)
            stop = self._run_end(_DEFAULT_RUN, at)
            closer = self.closer(stop)
            if closer is not None and self.raw[stop] == "(":
                at = closer + 1
            else:
                self._default_ends[at] = closer if closer == stop else None
        end = self._default_ends[at]
        self._default_ends.update(dict.fromkeys(visited, end))
        return end

    def classify(self, prefix: str, start: int) -> tuple[Kind, int | None]:
        """The kind of the reference whose body begins at `start`, and its closing parenthesis."""
        kind: Kind
        if prefix == "$" and self.raw.startswith("[", start):
            kind, end = "job", self.raw.index("])", start) + 1 if start < self._last_bracket else None
        elif prefix == "$":
            kind, end = "job", self._macro_end(start)
        elif not prefix and _ARGUMENT.match(self.raw, start):
            kind, end = "argument", self._macro_end(start) or self.closer(start)
        elif not prefix:
            kind, end = "macro", self._macro_end(start)
        elif _FUNCTION.fullmatch(prefix):
            kind, end = "function", self._macro_end(start) if prefix == "ENV" else self.closer(start)
        else:
            return "unknown-function", None
        if end is not None:
            return kind, end
        if self.closer(start) is None:
            return "unclosed", None
        return "computed" if self.raw.startswith("$", self.name_end(start)) else "malformed", None


def scan(raw: str, *, nested: bool = True) -> Iterator[Reference]:
    """The references in order of their start, or without `nested` only those that HTCondor expands first."""
    if "$" not in raw:
        return
    scanner = _Scanner(raw)
    enclosing: list[int] = []
    at = 0
    while match := _OPENING.search(raw, at):
        at = match.end()
        prefix, opening = match.groups()
        if not opening:
            continue
        while enclosing and enclosing[-1] <= match.start():
            enclosing.pop()
        depth = len(enclosing)
        if opening != "(":
            if not prefix:
                yield Reference("braces", match.start(), at, "", opening[1:-1], depth)
            continue
        kind, end = scanner.classify(prefix, at)
        function = prefix.lstrip("$")
        if end is None:
            stop = scanner.name_end(at)
            yield Reference(kind, match.start(), stop, function, raw[at:stop], depth)
            continue
        yield Reference(kind, match.start(), end + 1, function, raw[at:end], depth)
        # HTCondor looks inside what it does not expand itself.
        is_unnamed_argument = kind == "argument" and not NAME.fullmatch(raw[at:end].partition(":")[0])
        if depth < MAX_MACRO_NESTING and (nested or kind == "job" or is_unnamed_argument):
            enclosing.append(end + 1)
        else:
            at = end + 1


@lru_cache(maxsize=16384)
def referenced_names(raw: str) -> tuple[str, ...]:
    """Every macro that the value may look up: upper-cased, in order, each once."""
    return tuple(dict.fromkeys(name for reference in scan(raw) for name in reference.names))


def find_cycles(raw_by_name: Mapping[str, str]) -> tuple[tuple[str, ...], ...]:
    """One loop of upper-cased names for each set of macros whose final values refer to each other."""
    table = {name.upper(): raw for name, raw in raw_by_name.items()}
    graph = {name: _names_reached(raw, table) for name, raw in table.items() if "$" in raw}
    return cycles_in(graph)


def _names_reached(raw: str, table: Mapping[str, str]) -> tuple[str, ...]:
    if ":" not in raw:
        return referenced_names(raw)
    names: list[str] = []
    unused_until = 0
    for reference in scan(raw):
        if reference.start >= unused_until:
            names += reference.names
            if reference.kind == "macro" and table.get(reference.name.upper()):
                unused_until = reference.end  # its default is never expanded
    return tuple(names)
