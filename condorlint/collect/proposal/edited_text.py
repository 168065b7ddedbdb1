"""What the edits change in the text of the files, which is all that is known if those do not load."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from condorlint.collect.proposal.disk import Disk
from condorlint.condor.knobs import template
from condorlint.condor.source import Assignment, Include, Statement, Use, parse
from condorlint.condor.source.macros import referenced_names
from condorlint.model.host import Host
from condorlint.model.plan import Edit
from condorlint.model.settings import plain_name

_STEERING = ("LOCAL_CONFIG_DIR", "LOCAL_CONFIG_FILE", "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP")


def new_lines(disk: Disk, future: Host) -> Iterator[tuple[str, int]]:
    for source in future.sources:
        edit = disk.edit_of(source.name)
        if edit is not None and edit.content is not None:
            old = set(_lines(disk.known(edit.dest).data))
            yield from ((source.name, n) for n, line in enumerate(_lines(edit.content), 1) if line not in old)


def has_statements(data: bytes) -> bool:
    return any(_statements(data))


def edited_knobs(disk: Disk) -> frozenset[str]:
    config = (edit for edit in disk.edits if disk.known(edit.dest).is_fetched)
    return frozenset(knob for statement in _edited(disk, config) for knob in _assigned(statement))


def cannot_add_programs(disk: Disk, sources: Iterable[bytes]) -> bool:
    """Whether the edits leave alone every include, and every knob that steers what is read."""
    edited = list(_edited(disk, disk.edits))
    every = [*edited, *(statement for data in sources for statement in _statements(data))]
    steering = set(_STEERING)
    for _ in every:
        used = {name for statement in every if _steers(statement, steering) for name in _inputs(statement)}
        if used <= steering:
            break
        steering |= used
    return not any(_steers(statement, steering) for statement in edited)


def _edited(disk: Disk, edits: Iterable[Edit]) -> Iterator[Statement]:
    for edit in edits:
        sides = disk.known(edit.dest).data, edit.content or b""
        old, new = ({_essence(each): each for each in _statements(data)} for data in sides)
        yield from (old.get(essence) or new[essence] for essence in old.keys() ^ new.keys())


def _lines(data: bytes) -> list[str]:
    return [line.strip() for line in _text(data).split("\n")]


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "surrogateescape")


def _statements(data: bytes) -> Iterator[Statement]:
    for statement in parse(_text(data)).statements:
        if isinstance(statement, Assignment | Include | Use):
            yield statement


def _steers(statement: Statement, names: set[str]) -> bool:
    sets_one = any("$" in knob or knob in names for knob in _assigned(statement))
    return sets_one or isinstance(statement, Include)


def _assigned(statement: Statement) -> Iterator[str]:
    """The knobs that it sets, without their prefixes, of which a name with `$` may be any."""
    if isinstance(statement, Assignment):
        yield plain_name(statement.name)
    elif isinstance(statement, Use):
        for used in statement.templates:
            if known := template(statement.category, used.name):
                yield from map(plain_name, known.sets)
                yield from ["DAEMON_LIST"] if known.daemons else []
            if used.arguments or "$" in used.name:
                yield "$"


def _essence(statement: Statement) -> tuple[object, ...]:
    """A statement, wherever in its file it is."""
    conditions = tuple((branch.keyword, branch.condition) for branch in statement.branches)
    if isinstance(statement, Include):
        return conditions, statement.command, statement.into, statement.target
    if isinstance(statement, Use):
        used = tuple((each.name.upper(), each.arguments) for each in statement.templates)
        return conditions, statement.category.upper(), used
    assert isinstance(statement, Assignment)
    return conditions, statement.name.upper(), statement.value


def _inputs(statement: Statement) -> Iterator[str]:
    if isinstance(statement, Include):
        yield from referenced_names(f"{statement.target} {statement.into}")
    elif isinstance(statement, Assignment):
        yield from referenced_names(statement.value)
    elif isinstance(statement, Use):
        for used in statement.templates:
            known = template(statement.category, used.name)
            yield from referenced_names(f"{used.name} {used.arguments}")
            yield from known.refers_to if known else ()
    for branch in statement.branches:
        yield from (*referenced_names(branch.condition), *branch.condition.upper().split())
