"""Reads a unit's files and those that they name within the first file's folder, and runs nothing."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from condorlint.collect.lint.embedded import BrokenTemplate, Extract, as_template
from condorlint.collect.lint.exclusions import Exclusions
from condorlint.collect.lint.loose_files import (
    ROOT_NAME,
    STDIN,
    entries_of,
    inside,
    is_dot_d,
    read_source,
    refuse_wrong_file,
)
from condorlint.collect.lint.search import Unit
from condorlint.collect.lint.views import StartingValues
from condorlint.condor.config_folders import EXCLUSION_KNOB, USUAL_ROOT, below_usual_root, in_reading_order
from condorlint.condor.source import Document, Include, parse
from condorlint.condor.source.content import content_of
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.reader import Reader, Reading
from condorlint.condor.source.stand_ins import template_body
from condorlint.model.errors import InputError
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Version
from condorlint.model.settings import split_list

_NAMES_LOCAL_SOURCES = re.compile(r"^[ \t]*LOCAL_CONFIG_(DIR|FILE)[ \t]*=[ \t]*\S", re.I | re.M)
_LOCAL_KNOBS = ("LOCAL_CONFIG_DIR", "LOCAL_CONFIG_FILE")


def _listed_paths(raw: str, reading: Reading) -> list[tuple[str, str | None]]:
    """Each path as written and as expanded, on the assumption that nothing unread has changed a macro."""

    def lookup(name: str) -> str | None:
        return USUAL_ROOT if name == "CONFIG_ROOT" else reading.raw.get(name, reading.lookup(name))

    value = expand(raw, lookup)
    listed = raw if value is None else value
    return [] if "|" in listed else [(member, expand(member, lookup)) for member in split_list(listed)]


class Files:
    """The texts of one unit, with what was learnt in reading them."""

    def __init__(self, unit: Unit, version: Version | None, exclusions: Exclusions) -> None:
        self._unit, self._version, self._exclusions = unit, version, exclusions
        first = unit.paths[0]
        self._base = Path(first).parent
        self.texts = {first: unit.part.text} if unit.part else {}
        self.extracts: dict[str, Extract] = {first: unit.part} if unit.part else {}
        self.facts: dict[str, FileFact] = {}
        self.unread: dict[str, None] = {}
        self.found_all = True
        self.has_root = self._starts_with_root()

    def _starts_with_root(self) -> bool:
        first = self._unit.paths[0]
        if first == STDIN or self._unit.part or os.path.isdir(first) or is_dot_d(self._base):
            return False
        self._document(first, named=True)
        return Path(first).name == ROOT_NAME or bool(_NAMES_LOCAL_SOURCES.search(self.texts[first]))

    def read(self, start: StartingValues) -> Reading:
        body = partial(template_body, self._version)
        reader = Reader(version=self._version, default=start, include=self._include, template=body)
        done: set[str] = set()
        for path in self._unit.paths:
            self._read_path(reader, path, done, named=True)
            while self.has_root and (local := self._next_local(reader, done)):
                self._read_path(reader, local, done)
        return reader.result()

    def not_followed(self, reading: Reading) -> Iterator[tuple[str, int, str]]:
        """The file, the line and the reason for each path that a line names and that was not read."""
        for step in reading.gaps:
            include = step.statement
            if isinstance(include, Include) and not include.command and not step.template:
                reason = self._why_not(
                    expand(include.target, reading.lookup), Path(step.path).parent, optional=include.ifexist
                )
                if reason:
                    yield step.path, step.line, f"the included file {include.target} {reason}"
        last = {step.name.upper(): step for step in reading.settings if step.state != "skipped"}
        files_are_optional = reading.raw.get("REQUIRE_LOCAL_CONFIG_FILE", "").lower() == "false"
        for name, step in last.items():
            if name in _LOCAL_KNOBS and not step.template:
                optional = files_are_optional and name == "LOCAL_CONFIG_FILE"
                for member, target in _listed_paths(step.raw, reading):
                    if reason := self._why_not(target, self._base, optional=optional):
                        yield step.path, step.line, f"the {name} {member} {reason}"

    def _why_not(self, target: str | None, folder: Path, *, optional: bool) -> str | None:
        if target is None:
            return "has a path that depends on the host"
        named = {os.path.basename(os.path.abspath(path)) for path in self._unit.paths}
        if os.path.basename(target.rstrip("/")) in named:
            return None
        path = self._within_reach(target, folder)
        if path is None:
            return "lies outside the files that were given"
        if path in self.texts or path in self.facts:
            return None
        if os.path.exists(path):
            return "was not read"
        return None if optional else "is not among the files that were given"

    def _next_local(self, reader: Reader, done: set[str]) -> str | None:
        for name in _LOCAL_KNOBS:
            reading = reader.result()
            value = reading.raw.get(name, "")
            self.found_all &= reader.expand(f"$({name})") is not None and "|" not in value
            for _, target in _listed_paths(value, reading):
                path = self._locate(target, self._base) if target else None
                self.found_all &= path is not None
                if path is not None and path not in done:
                    return path
        return None

    def _read_path(self, reader: Reader, path: str, done: set[str], *, named: bool = False) -> None:
        if path in done:
            return
        done.add(path)
        if os.path.isdir(path):
            for member in self._members(path, reader.expand(f"$({EXCLUSION_KNOB})")):
                self._read_path(reader, member, done, named=member in self._unit.asked_for)
        elif document := self._document(path, named=True) if named else self._readable(path):
            reader.read(path, document)

    def _members(self, folder: str, exclusion: str | None) -> list[str]:
        entries = [name for name in entries_of(folder) if self._is_wanted(inside(folder, name))]
        self.facts[folder] = FileFact(FileKind.DIRECTORY, readable=True, entries=tuple(entries))
        for path in (inside(folder, name) for name in entries):
            self.facts.setdefault(
                path, FileFact(FileKind.DIRECTORY if os.path.isdir(path) else FileKind.FILE, True)
            )
        try:
            names = in_reading_order(entries, exclusion)
        except re.error:
            names = in_reading_order(entries)
        return [path for name in names if os.path.isfile(path := inside(folder, name))]

    def _is_wanted(self, path: str) -> bool:
        if path in self._unit.asked_for or not self._exclusions.reason(path):
            return True
        self.found_all = False
        return False

    def _include(self, target: str, parent: str) -> tuple[str, Document] | None:
        path = None if parent == STDIN else self._locate(target, Path(parent).parent)
        document = self._readable(path) if path and os.path.isfile(path) else None
        return (path, document) if path and document else None

    def _locate(self, target: str, folder: Path) -> str | None:
        path = self._within_reach(target, folder)
        exists = path and (os.path.isfile(path) or os.path.isdir(path))
        return path if path and exists and self._is_wanted(path) else None

    def _within_reach(self, target: str, folder: Path) -> str | None:
        """The path if it lies in the first file's folder, which for a root config stands for /etc/condor."""
        if self.has_root and (rest := below_usual_root(target)) is not None:
            target, folder = rest, self._base
        path = Path(os.path.normpath(folder / target))
        is_inside = Path(os.path.abspath(path)).is_relative_to(os.path.abspath(self._base))
        return path.as_posix() if is_inside else None

    def _readable(self, path: str) -> Document | None:
        try:
            return self._document(path)
        except InputError as error:
            self.unread[str(error)] = None
            self.found_all = False
            return None

    def _document(self, path: str, *, named: bool = False) -> Document:
        if path not in self.texts:
            text = read_source(path)
            if named:
                refuse_wrong_file(path, text)
            self.texts[path] = self._without_tags(path, text)
        text = self.texts[path]
        return parse(text, self._version) if content_of(text).is_configuration else Document()

    def _without_tags(self, path: str, text: str) -> str:
        try:
            extracts = as_template(path, text)
        except BrokenTemplate as error:
            self.unread[error.reason_for(path)] = None
            return ""
        if extracts:
            self.extracts[path] = extracts[0]
        return extracts[0].text if extracts else text
