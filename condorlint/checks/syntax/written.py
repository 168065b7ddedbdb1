"""What the site wrote: its assignments, and the names that it defines and uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from condorlint.checks import Location, Observed
from condorlint.condor.source import Assignment, Document, parse
from condorlint.condor.source.macros import referenced_names
from condorlint.condor.source.reader import read
from condorlint.model.host import Basis, Host, Version
from condorlint.model.settings import Config, Setting, plain_name

T = TypeVar("T")
WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*(")?')
# Bodies in a language of their own, whose macros are filled in for each job.
_DEFERRED = re.compile(
    r"(?:JOB_TRANSFORM|JOB_ROUTER_(?:ROUTE|TRANSFORM|CREATE_IDTOKEN)|SUBMIT_TEMPLATE|CLASSAD_USER_MAPDATA)"
    r"_(?!NAMES$).+|JOB_ROUTER_(?:ENTRIES|DEFAULTS).*|EXTENDED_SUBMIT_COMMANDS"
)
_FOR_A_PROGRAM = re.compile(
    r"(?:^|_)(?:ARGS|ARGUMENTS|ENV|ENVIRONMENT|CMD|COMMAND|OPTIONS|OPTS|EXTRA|TEMPLATE|INVENTORY)(?:_|$)"
)
_SHELL = re.compile(r"\b(?:ba|da|z|c)?sh\s+-\w*c\b|\|\s*$")


def per_host(function: Callable[[Host], T]) -> Callable[[Host], T]:
    """Rules share the result for as long as the host lives, so it must not refer to the host."""
    results: WeakKeyDictionary[Host, T] = WeakKeyDictionary()

    @wraps(function)
    def remembered(host: Host) -> T:
        if host not in results:
            results[host] = function(host)
        return results[host]

    return remembered


def is_deferred(name: str) -> bool:
    return bool(_DEFERRED.fullmatch(plain_name(name)))


class Line(NamedTuple):
    """An assignment and its file."""

    file: str
    assignment: Assignment

    @property
    def name(self) -> str:
        return self.assignment.name

    @property
    def value(self) -> str:
        return self.assignment.value

    @property
    def is_block(self) -> bool:
        return self.assignment.tag is not None

    @property
    def is_for_a_program(self) -> bool:
        """Arguments, environments and shell text, in which `#`, `$` and `=` are data."""
        return bool(_FOR_A_PROGRAM.search(plain_name(self.name)) or _SHELL.search(self.value))

    @property
    def row(self) -> Observed:
        return Observed(self.name, self.value, f"{self.file}:{self.assignment.line}")

    @property
    def start(self) -> Location:
        return Location(self.file, self.assignment.line, self.assignment.column, len(self.name))

    def at(self, offset: int, length: int = 1) -> Location:
        return Location(self.file, *self.assignment.position(offset), length)


@lru_cache(maxsize=1024)
def document(text: str, version: Version | None) -> Document:
    return parse(text, version)


def documents(host: Host) -> list[tuple[str, Document]]:
    return [(source.name, document(source.text, host.version)) for source in host.sources if source.text]


@lru_cache(maxsize=1024)
def _skipped(texts: tuple[str, ...], version: Version | None) -> frozenset[tuple[str, int]]:
    """The index of the text and the line of each statement that is certainly not read."""
    parsed = [(str(index), document(text, version)) for index, text in enumerate(texts)]
    if not any(statement.branches for _, each in parsed for statement in each.statements):
        return frozenset()
    steps = read(parsed, version=version).steps
    return frozenset((step.path, step.line) for step in steps if step.state == "skipped")


@per_host
def all_lines(host: Host) -> list[Line]:
    return [Line(file, each) for file, parsed in documents(host) for each in parsed.assignments]


@per_host
def skipped_lines(host: Host) -> frozenset[tuple[str, int]]:
    """By file and line. Where HTCondor has read the files, its result tells more than their text."""
    sources = [(source.name, source.text) for source in host.sources if source.text]
    evaluated = bool(host.views) and host.basis is not Basis.LINT
    found = {
        (batch[int(index)][0], line)
        for batch in ([[source] for source in sources] if evaluated else [sources])
        for index, line in _skipped(tuple(text for _, text in batch), host.version)
    }
    if evaluated:
        conditional = (line for line in all_lines(host) if line.assignment.branches)
        found |= {(line.file, line.assignment.line) for line in conditional if _left_no_trace(host, line)}
    return frozenset(found)


def _left_no_trace(host: Host, line: Line) -> bool:
    if "$" in line.name:
        return False
    order = {source.name: index for index, source in enumerate(host.sources)}
    own = order[line.file], line.assignment.last_line
    settings = (view.exact(line.name.upper()) for view in host.views.values())
    return not any(
        (order.get(each.origin.source, len(order)), each.origin.line or 0) >= own
        for each in settings
        if each is not None and each.is_configured
    )


@per_host
def lines(host: Host) -> list[Line]:
    """Every assignment but those in branches that are certainly not taken."""
    skipped = skipped_lines(host)
    return [line for line in all_lines(host) if (line.file, line.assignment.line) not in skipped]


@per_host
def lines_by_name(host: Host) -> Mapping[str, list[Line]]:
    found: dict[str, list[Line]] = {}
    for line in lines(host):
        found.setdefault(line.name.upper(), []).append(line)
    return found


@per_host
def configured(host: Host) -> list[tuple[Config, Setting]]:
    return list(host.configured())


@per_host
def defined_names(host: Host) -> frozenset[str]:
    """Plain names that the site sets, in any branch and for any daemon."""
    names = [line.name for line in all_lines(host)] + [setting.name for _, setting in configured(host)]
    return frozenset(map(plain_name, names))


@per_host
def used_names(host: Host) -> frozenset[str]:
    """Plain names that another value, a condition, an include or a template's argument refers to."""
    values = [(line.name, line.value) for line in all_lines(host)]
    values += [(setting.name, setting.raw) for _, setting in configured(host)]
    found = {
        plain_name(name)
        for own, raw in values
        for name in referenced_names(raw)
        if plain_name(name) != plain_name(own)
    }
    for source in host.sources:
        if source.text:
            found |= _words_in_directives(source.text, host.version)
    return frozenset(found)


@lru_cache(maxsize=1024)
def _words_in_directives(text: str, version: Version | None) -> frozenset[str]:
    rows = text.split("\n")
    found: set[str] = set()
    for statement in document(text, version).statements:
        if not isinstance(statement, Assignment):
            found.update(WORD.findall(" ".join(rows[statement.line - 1 : statement.last_line]).upper()))
        elif "$" in statement.name:
            found.update(referenced_names(statement.name))
    return frozenset(found)


def without_strings(value: str) -> str:
    """Of the same length, with the inside of each double-quoted string blanked."""
    return _STRING.sub(lambda match: f'"{"~" * (len(match[0]) - 2)}"' if match[1] else match[0], value)
