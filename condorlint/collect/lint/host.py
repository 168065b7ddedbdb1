"""A Host from loose files, with no HTCondor. It runs nothing, and follows paths only within the files' folder."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from condorlint.collect.lint.loose_files import (
    ROOT_NAME,
    STDIN,
    Unit,
    entries_of,
    inside,
    read_source,
    refuse_a_slip,
)
from condorlint.collect.lint.templating import Masked, mask_template
from condorlint.collect.lint.views import USUAL_ROOT, StartingValues, daemons_of, tables_of, views_of
from condorlint.condor.config_folders import EXCLUSION_KNOB, in_reading_order
from condorlint.condor.secrets.redaction import Redactor
from condorlint.condor.source import Document, Use, parse
from condorlint.condor.source.content import content_of
from condorlint.condor.source.reader import Reader, Reading
from condorlint.condor.source.stand_ins import template_body
from condorlint.model.errors import InputError
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import Basis, Host, Version
from condorlint.model.secrets import DigestKey
from condorlint.model.settings import split_list

_NAMES_LOCAL_SOURCES = re.compile(r"^[ \t]*LOCAL_CONFIG_(DIR|FILE)[ \t]*=[ \t]*\S", re.I | re.M)
_LOCAL_KNOBS = ("LOCAL_CONFIG_DIR", "LOCAL_CONFIG_FILE")


def read_unit(unit: Unit, version: Version | None, system: str | None, key: DigestKey) -> Host:
    files = _Files(unit, version)
    has_root = files.starts_with_root()
    start = StartingValues(system, has_root or unit.declared_whole, has_root)
    reading = files.read(start)
    if start.whole and (
        files.templates
        or _past_limits(reading)
        or _leaves_gaps(reading)
        or not (files.found_all or unit.declared_whole)
    ):
        start = replace(start, whole=False)
        reading = files.read(start)

    tables = tables_of(reading, start)
    redactor = Redactor(key, tables, files.texts)
    daemons = daemons_of(reading, whole=start.whole)
    return Host(
        " ".join(unit.paths),
        basis=Basis.LINT,
        gaps=(
            *(Gap(GapKind.UNREADABLE_SOURCE, redactor.text(reason)) for reason in files.unread),
            *_past_limits(reading),
            *(
                Gap(GapKind.TEMPLATE, f"{name} {masked.reason}", name)
                for name, masked in files.templates.items()
            ),
        ),
        os=system,
        version=version,
        sources=tuple(
            replace(redactor.source(name, text), is_template=name in files.templates)
            for name, text in files.texts.items()
        ),
        views=views_of([redactor.table(table) for table in tables], daemons, start, reading.lookup),
        daemons=daemons,
        files=files.facts,
        is_fragment=not start.whole,
    )


def _past_limits(reading: Reading) -> list[Gap]:
    refused = (each for each in reading.failures if each.error.kind == "too-large")
    return [
        Gap(GapKind.OVERSIZED_SOURCE, f"{each.path}:{each.error.line}: {each.error.message}", each.path)
        for each in refused
    ]


def _leaves_gaps(reading: Reading) -> bool:
    """A template with arguments may set knobs whose names come from them."""
    uses = (step.statement for step in reading.steps if isinstance(step.statement, Use))
    return (
        bool(reading.gaps)
        or any(template.arguments for use in uses for template in use.templates)
        or any(name.startswith("AUTO_USE_") for name in reading.raw)
    )


class _Files:
    def __init__(self, unit: Unit, version: Version | None) -> None:
        self._paths, self._version = unit.paths, version
        self._base = Path(unit.paths[0]).parent
        self._has_root = False
        self.texts: dict[str, str] = {}
        self.templates: dict[str, Masked] = {}
        self.facts: dict[str, FileFact] = {}
        self.unread: dict[str, None] = {}
        self.found_all = True

    def starts_with_root(self) -> bool:
        first = self._paths[0]
        if first != STDIN and not os.path.isdir(first) and not os.path.abspath(self._base).endswith(".d"):
            self._document(first, named=True)
            self._has_root = Path(first).name == ROOT_NAME or bool(
                _NAMES_LOCAL_SOURCES.search(self.texts[first])
            )
        return self._has_root

    def read(self, start: StartingValues) -> Reading:
        body = partial(template_body, self._version)
        reader = Reader(
            version=self._version, subsystem=None, default=start, include=self._include, template=body
        )
        done: set[str] = set()
        for path in self._paths:
            self._read_path(reader, path, done, named=True)
            while self._has_root and (local := self._next_local(reader, done)):
                self._read_path(reader, local, done)
        return reader.result()

    def _next_local(self, reader: Reader, done: set[str]) -> str | None:
        for name in _LOCAL_KNOBS:
            value = reader.expand(f"$({name})")
            if value is None or "|" in value:
                self.found_all = False
                continue
            for member in split_list(value):
                path = self._locate(member, self._base)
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
                self._read_path(reader, member, done)
        elif document := self._document(path, named=True) if named else self._readable(path):
            reader.read(path, document)

    def _members(self, folder: str, exclusion: str | None) -> list[str]:
        entries = entries_of(folder)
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

    def _include(self, target: str, parent: str) -> tuple[str, Document] | None:
        path = None if parent == STDIN else self._locate(target, Path(parent).parent)
        document = self._readable(path) if path and os.path.isfile(path) else None
        return (path, document) if path and document else None

    def _locate(self, target: str, folder: Path) -> str | None:
        """A root config's folder stands for /etc/condor, so that a checkout can be read as it will be installed."""
        if self._has_root and f"{target}/".startswith(f"{USUAL_ROOT}/"):
            target, folder = target[len(USUAL_ROOT) :].lstrip("/"), self._base
        path = Path(os.path.normpath(folder / target))
        near = Path(os.path.abspath(path)).is_relative_to(os.path.abspath(self._base))
        return path.as_posix() if near and (os.path.isfile(path) or os.path.isdir(path)) else None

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
                refuse_a_slip(path, text)
            if masked := mask_template(path, text):
                self.templates[path], text = masked, masked.text
            self.texts[path] = text
        text = self.texts[path]
        return parse(text, self._version) if content_of(text).is_configuration else Document()
