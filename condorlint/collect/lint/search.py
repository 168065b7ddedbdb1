"""From the paths given to `lint` to the sets of files that belong together."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from condorlint.collect.lint.embedded import BrokenTemplate, Extract
from condorlint.collect.lint.exclusions import Exclusions
from condorlint.collect.lint.loose_files import ROOT_NAME, STDIN, entries_of, inside, is_dot_d, read_bytes
from condorlint.collect.lint.recognition import Recognised, is_named_like_config, recognise
from condorlint.condor.config_folders import in_reading_order
from condorlint.condor.source.limits import MAX_CHARACTERS
from condorlint.model.errors import InputError

_LEFT_BY_TOOLS = ("~", "#", ".rpmsave", ".rpmnew", ".dpkg-old", ".dpkg-dist")


@dataclass(frozen=True)
class Unit:
    """Files and config folders that HTCondor would read one after another, or one part of a template or script."""

    paths: tuple[str, ...]
    declared_whole: bool = False
    part: Extract | None = None
    # If only some files of a config folder were named: those. The others are read as their neighbours.
    asked_for: frozenset[str] = frozenset()


@dataclass
class Found:
    units: list[Unit] = field(default_factory=list)
    # These two hold a reason for each path.
    left_out: dict[str, str] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)


def search(
    paths: Sequence[str], exclusions: Exclusions, *, whole: bool = False, detect: bool = False
) -> Found:
    """What is found at the paths, where with `detect` even a named file must look like configuration."""
    names = list(dict.fromkeys(STDIN if path == "-" else Path(path).as_posix() for path in paths))
    if not names or "" in paths:
        raise InputError("give a file, a folder, or - for standard input")
    if whole:
        return Found([Unit(tuple(names), declared_whole=True)])
    return _Search(exclusions, detect).run(names)


class _Search:
    def __init__(self, exclusions: Exclusions, detect: bool) -> None:
        self._exclusions, self._detect = exclusions, detect
        self._found = Found()
        self._asked_for: dict[str, set[str]] = {}
        self._recognised: dict[str, Recognised] = {}
        self._searched: set[str] = set()

    def run(self, names: Sequence[str]) -> Found:
        found = self._found
        for name in sorted(names, key=lambda name: not os.path.isdir(name)):
            if os.path.isdir(name):
                self._named_folder(name)
            else:
                self._named_file(name)
        found.units += (
            Unit((folder,), asked_for=frozenset(files)) for folder, files in self._asked_for.items()
        )
        # Root configs come first, since they may read the others.
        found.units.sort(key=lambda unit: Path(unit.paths[0]).name != ROOT_NAME)
        return found

    def _named_folder(self, folder: str) -> None:
        found = self._found
        before = len(found.units) + len(found.unreadable)
        is_new = os.path.realpath(folder) not in self._searched
        self._folder(folder, named=True)
        if is_new and len(found.units) + len(found.unreadable) == before and not self._detect:
            raise InputError(
                f"{folder}: no HTCondor configuration in this folder; name the files to lint them"
            )

    def _named_file(self, path: str) -> None:
        if path == STDIN or not os.path.isfile(path):
            self._found.units.append(Unit((path,)))
            return
        if self._detect and self._exclusions.is_excluded(path):
            self._found.left_out[path] = "excluded"
            return
        folder, name = Path(path).parent.as_posix(), Path(path).name
        if in_reading_order([name]) and self._is_config_folder(folder):
            self._asked_for.setdefault(folder, set()).add(path)
            self._add_parts(path)
        elif self._detect or self._recognise(path).parts:
            self._file(path)
        elif path not in self._found.unreadable:
            self._found.units.append(Unit((path,)))

    def _folder(self, folder: str, *, named: bool = False) -> None:
        if os.path.realpath(folder) in self._searched:
            return
        self._searched.add(os.path.realpath(folder))
        paths = [path for name in entries_of(folder) if self._is_wanted(path := inside(folder, name))]
        files = list(filter(os.path.isfile, paths))
        if self._is_config_folder(folder) or (named and files and is_dot_d(folder)):
            self._found.units.append(Unit((folder,)))
            for path in files:
                self._add_parts(path)
        else:
            for path in files:
                self._file(path)
        for path in sorted(filter(os.path.isdir, paths), key=os.path.islink):
            try:
                self._folder(path)
            except InputError as error:
                self._found.unreadable[path] = str(error)

    def _is_wanted(self, path: str) -> bool:
        name = os.path.basename(path)
        if name.startswith("."):
            reason: str | None = "hidden"
        elif name.endswith(_LEFT_BY_TOOLS):
            reason = "a backup"
        elif os.path.isdir(path) and os.path.islink(path) and not is_dot_d(path):
            reason = "a link to a folder"
        else:
            reason = self._exclusions.reason(path)
        if reason:
            self._found.left_out[path] = reason
        return not reason

    def _is_config_folder(self, folder: str) -> bool:
        """Whether the files are read together, which numbered names alone do not prove."""
        if not is_dot_d(folder):
            return False
        names = in_reading_order(entries_of(folder))
        members = (path for name in names if os.path.isfile(path := inside(folder, name)))
        return ROOT_NAME not in names and any(
            not self._exclusions.reason(path) and self._recognise(path).is_config_file for path in members
        )

    def _file(self, path: str) -> None:
        recognised = self._recognise(path)
        if recognised.is_config_file:
            self._found.units.append(Unit((path,)))
        elif not recognised.parts and path not in self._found.unreadable:
            self._found.left_out.setdefault(path, "not HTCondor configuration")
        self._add_parts(path)

    def _add_parts(self, path: str) -> None:
        self._found.units += (Unit((path,), part=part) for part in self._recognise(path).parts)

    def _recognise(self, path: str) -> Recognised:
        if path not in self._recognised:
            self._recognised[path] = Recognised()
            try:
                text = read_bytes(path)[:MAX_CHARACTERS].decode("utf-8", "surrogateescape")
                self._recognised[path] = recognise(path, text)
            except InputError as error:
                if is_named_like_config(path):
                    self._found.unreadable[path] = str(error)
                else:
                    self._found.left_out[path] = "cannot be read"
            except BrokenTemplate as error:
                self._found.unreadable[path] = error.reason_for(path)
        return self._recognised[path]
