"""What the site wrote: its assignments, and the names that it defines and uses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from condorlint.analysis.reading import document, documents, reading_of
from condorlint.condor.source import Assignment
from condorlint.condor.source.macros import referenced_names
from condorlint.model.grouping import group_by
from condorlint.model.host import Basis, Host, Version
from condorlint.model.remembering import remembered
from condorlint.model.report import Location
from condorlint.model.settings import plain_name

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


def is_deferred(name: str) -> bool:
    return bool(_DEFERRED.fullmatch(plain_name(name)))


# Checks ask once for each macro of a line.
@lru_cache(maxsize=16)
def _is_for_a_program(name: str, value: str) -> bool:
    return bool(_FOR_A_PROGRAM.search(plain_name(name)) or _SHELL.search(value))


class ConfigLine(NamedTuple):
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
        """Whether the value is arguments, an environment or shell text, in which `#`, `$` and `=` are data."""
        return _is_for_a_program(self.name, self.value)

    @property
    def start(self) -> Location:
        return Location(self.file, self.assignment.line, self.assignment.column, len(self.name))

    def at(self, offset: int, length: int = 1) -> Location:
        return Location(self.file, *self.assignment.position(offset), length)


@remembered
def all_lines(host: Host) -> list[ConfigLine]:
    return [ConfigLine(file, each) for file, parsed in documents(host) for each in parsed.assignments]


@remembered
def skipped_lines(host: Host) -> frozenset[tuple[str, int]]:
    """The file and line of each statement in a branch that is certainly not taken."""
    if not any(statement.branches for _, parsed in documents(host) for statement in parsed.statements):
        return frozenset()
    steps = [step for step in reading_of(host).steps if not step.template]
    skipped = {(step.path, step.line) for step in steps if step.state == "skipped"}
    # A file that is included twice may take the branch once.
    skipped -= {(step.path, step.line) for step in steps if step.state != "skipped"}
    if host.views and host.basis is not Basis.LINT:
        # HTCondor has read the files, and the origins that it reports tell more than their text.
        origins = {(setting.origin.source, setting.origin.line) for _, setting in host.configured()}
        for line in all_lines(host):
            if (line.file, line.assignment.last_line) in origins:
                skipped.discard((line.file, line.assignment.line))
            elif line.assignment.branches and _left_no_trace(host, line):
                skipped.add((line.file, line.assignment.line))
    return frozenset(skipped)


def _left_no_trace(host: Host, line: ConfigLine) -> bool:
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


@remembered
def lines(host: Host) -> list[ConfigLine]:
    """Every assignment but those in branches that are certainly not taken."""
    skipped = skipped_lines(host)
    return [line for line in all_lines(host) if (line.file, line.assignment.line) not in skipped]


@remembered
def lines_by_name(host: Host) -> Mapping[str, list[ConfigLine]]:
    return group_by(lines(host), lambda line: line.name.upper())


@remembered
def defined_names(host: Host) -> frozenset[str]:
    """Plain names that the site sets, in any branch and for any daemon."""
    names = [line.name for line in all_lines(host)] + [setting.name for _, setting in host.configured()]
    return frozenset(map(plain_name, names))


@remembered
def used_names(host: Host) -> frozenset[str]:
    """Plain names that another value, a condition, an include or a template's argument refers to."""
    values = [(line.name, line.value) for line in all_lines(host)]
    values += [(setting.name, setting.raw) for _, setting in host.configured()]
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
    """The value with the inside of each double-quoted string blanked, at the same length."""
    return _STRING.sub(lambda match: f'"{"~" * (len(match[0]) - 2)}"' if match[1] else match[0], value)
