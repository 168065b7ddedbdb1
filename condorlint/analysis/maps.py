"""The maps that a host's daemons load, with their included files in place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.condor.config_folders import in_reading_order
from condorlint.condor.map_files import Field, MapLine, parse_map
from condorlint.condor.values import as_flag
from condorlint.model.facts import FileKind
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.report import Location
from condorlint.model.settings import Config, Setting


class Placed(NamedTuple):
    """A line of a map, in its file or else in the knob's own value."""

    file: str | None
    line: MapLine
    is_included: bool = False

    def at(self, field: Field) -> Location | None:
        if self.file is None:
            return None
        return Location(self.file, self.line.number, field.start + 1, max(field.end - field.start, 1))


class Map(NamedTuple):
    """The lines that were read of one map, in HTCondor's order."""

    setting: Setting
    hash_keys: bool
    lines: tuple[Placed, ...] = ()
    is_whole: bool = True

    def look_up(self, method: str, principal: str | None) -> str | bool | None:
        """What the first line that fits gives, False if none fits, or None if that cannot be told."""
        if not self.is_whole:
            return None
        lines = (each.line for each in self.lines if each.line.method.text.upper() == method)
        results = (None if principal is None else line.maps(principal) for line in lines)
        return next((result for result in results if result is not False), False)


@remembered
def identity_map(host: Host, daemon: str, /) -> Map:
    """The daemon's CERTIFICATE_MAPFILE, which is empty where it has none."""
    view = host.seen_by(daemon)
    hash_keys = bool(as_flag(view["CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS"]))
    return _from_file(host, view["CERTIFICATE_MAPFILE"], hash_keys)


def user_map(host: Host, view: Config, name: str) -> Map:
    """The map that `userMap` knows by this name."""
    file, data = view[f"CLASSAD_USER_MAPFILE_{name}"], view[f"CLASSAD_USER_MAPDATA_{name}"]
    if file or not data:
        return _from_file(host, file, hash_keys=True)
    lines = tuple(Placed(None, line) for line in parse_map(data.value, True))
    return Map(data, True, lines, not any(each.line.is_include for each in lines))


def _from_file(host: Host, setting: Setting, hash_keys: bool) -> Map:
    lines = list(_lines(host, setting.value, hash_keys, is_included=False)) if setting else []
    return Map(setting, hash_keys, tuple(filter(None, lines)), None not in lines)


def _lines(host: Host, path: str, hash_keys: bool, is_included: bool) -> Iterator[Placed | None]:
    """The lines of a file, with None in the place of what was not read."""
    text = next((each.text for each in host.maps if each.name == path), None)
    if text is None:
        yield None
        return
    for line in parse_map(text.replace("\r\n", "\n") if host.is_windows else text, hash_keys):
        placed = Placed(path, line, is_included)
        yield placed
        if line.is_include and not is_included:
            for member in _members(host, line.included_path(path)):
                yield from _lines(host, member, hash_keys, is_included=True)


def _members(host: Host, path: str) -> list[str]:
    fact = host.files.get(path)
    if fact is None or fact.kind is not FileKind.DIRECTORY or fact.entries is None:
        return [path]
    separator = "\\" if "\\" in path else "/"
    return [path.rstrip(separator) + separator + name for name in in_reading_order(fact.entries)]
