"""Whether a config tree may run a program, in any branch and with any value that its macros have."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from condorlint.collect.lint.loose_files import read_bytes
from condorlint.condor.config_folders import EXCLUSION_KNOB, below_usual_root, in_reading_order
from condorlint.condor.knobs import is_builtin, knob
from condorlint.condor.source import Assignment, Include, parse
from condorlint.condor.source.macros import Reference, scan
from condorlint.model.errors import InputError
from condorlint.model.settings import split_list

# Stands for a detected value, such as OPSYS: any text without a slash or a bar.
_ANYTHING = "\0"
_GRAMMARS = (None, (24, 0, 0))
_MOST_STEPS = 50_000
_MOST_FILES = 2000
_DEEPEST = 50


class _Unresolved(Exception):
    pass


@dataclass
class Scan:
    texts: dict[str, str] = field(default_factory=dict)
    # Why the tree must not be evaluated; None when it is safe.
    risk: str | None = None


def scan_tree(root: str, given: Mapping[str, str]) -> Scan:
    """What the tree may read and run, with the macros in `given` set before its root file."""
    return _Scanner(root, given).run()


class _Scanner:
    def __init__(self, root: str, given: Mapping[str, str]) -> None:
        self._root, self._given = root, given
        self._scan = Scan()
        self._values: dict[str, dict[str, str]] = {}
        self._computed: list[tuple[re.Pattern[str], str, str]] = []
        self._includes: dict[tuple[str, str], str] = {}
        self._steps = 0

    def run(self) -> Scan:
        pending = [self._root]
        while pending and len(self._scan.texts) + len(pending) <= _MOST_FILES:
            for path in pending:
                self._read(path)
            pending = [path for path in dict.fromkeys(self._named_files()) if path not in self._scan.texts]
        if pending:
            self._refuse(f"it names more than {_MOST_FILES} files, which may name a program")
        return self._scan

    def _refuse(self, reason: str) -> None:
        self._scan.risk = self._scan.risk or reason

    def _read(self, path: str) -> None:
        try:
            text = read_bytes(path).decode("utf-8", "surrogateescape")
        except InputError:
            text = ""  # HTCondor, under the same account, cannot read it either.
        self._scan.texts[path] = text
        for document in (parse(text, version) for version in _GRAMMARS):
            if any(error.kind == "too-large" for error in document.errors):
                self._refuse(f"{path} is too large to search for programs")
            for statement in document.statements:
                place = f"{path}:{statement.line}"
                if isinstance(statement, Assignment):
                    self._assign(statement, place)
                elif isinstance(statement, Include) and statement.command:
                    self._refuse(f"{place} runs a program")
                elif isinstance(statement, Include):
                    self._includes[statement.target, os.path.dirname(path)] = place

    def _assign(self, assignment: Assignment, place: str) -> None:
        name = assignment.name.upper()
        if assignment.unbalanced_line:
            self._refuse(f"the block at {place} may be read as statements, and so run a program")
        if "$" in name:
            fixed_start = name.partition("$")[0].rpartition(".")[2]
            pattern = f"({re.escape(fixed_start)}.*|.*\\..*)" if name.endswith(")") else ".*"
            ending = "" if "." in name.rpartition(")")[2] else re.escape(name.rpartition(")")[2])
            self._computed.append((re.compile(pattern + ending), assignment.value, place))
        else:
            self._values.setdefault(name.rpartition(".")[2], {}).setdefault(assignment.value, place)

    def _assignments(self, name: str) -> dict[str, str]:
        computed = {value: place for pattern, value, place in self._computed if pattern.fullmatch(name)}
        return computed | self._values.get(name, {})

    def _named_files(self) -> Iterator[str]:
        self._steps = 0
        for (raw, folder), place in self._includes.items():
            for target in self._targets(raw, place):
                yield from filter(os.path.isfile, (*self._paths(target), *self._paths(target, folder)))
        for name in ("LOCAL_CONFIG_DIR", "LOCAL_CONFIG_FILE", "USER_CONFIG_FILE"):
            for raw, place in self._assignments(name).items():
                if name == "USER_CONFIG_FILE" and raw:
                    self._refuse(f"{place} names a file of this account's, which may run a program")
                for value in self._targets(raw, place, frozenset({(name, raw)})):
                    for member in (value, *split_list(value)):
                        for path in self._paths(member):
                            yield from filter(os.path.isfile, (path, *self._members(path)))

    def _members(self, folder: str) -> list[str]:
        try:
            names = os.listdir(folder)
        except OSError:
            return []
        exclusion = "" if self._assignments(EXCLUSION_KNOB) else None
        return [os.path.join(folder, name) for name in in_reading_order(names, exclusion)]

    def _paths(self, target: str, folder: str | None = None) -> list[str]:
        tree, target = os.path.dirname(self._root), target.strip()
        paths = [os.path.join(folder or tree, target)] if target else []
        if rest := below_usual_root(target):
            paths.append(os.path.join(tree, rest))
        patterns = ("*".join(map(glob.escape, path.split(_ANYTHING))) for path in paths)
        found = sorted(each for pattern in patterns for each in glob.glob(pattern))
        return [os.path.normpath(each) if ".." not in each else each for each in found]

    def _targets(self, raw: str, place: str, active: frozenset[tuple[str, str]] = frozenset()) -> list[str]:
        try:
            values = self._expansions(raw, active)
        except _Unresolved:
            self._refuse(f"the path at {place} cannot be worked out in advance, so it may name a program")
            values = set()
        if "|" in raw or any("|" in value for value in values):
            self._scan.risk = f"{place} runs a program"
            return []
        return sorted(values)

    def _expansions(self, raw: str, active: frozenset[tuple[str, str]]) -> set[str]:
        parts: list[set[str]] = []
        at, count = 0, 1
        for reference in scan(raw, nested=False):
            parts += [{raw[at : reference.start]}, self._candidates(reference, active)]
            at = reference.end
            count = min(count * len(parts[-1]), _MOST_STEPS)
        self._steps += count + count * len(raw) // 100
        if self._steps > _MOST_STEPS or len(active) > _DEEPEST:
            raise _Unresolved
        found = {"".join(pieces) for pieces in product(*parts, {raw[at:]})}
        if any(len(value) > _MOST_STEPS or "$" in value for value in found):
            raise _Unresolved
        return found

    def _candidates(self, reference: Reference, active: frozenset[tuple[str, str]]) -> set[str]:
        name = reference.name.upper().rpartition(".")[2]
        if reference.kind != "macro" or name == "DOLLAR":
            raise _Unresolved
        if name in self._given:
            found = {self._given[name]}
        elif name in ("TILDE", "RELEASE_DIR", "LOCAL_DIR"):
            found = {"", "/usr", os.path.expanduser("~condor")}
        else:
            found = {_ANYTHING if is_builtin(name) else ""}
        facts = knob(name)
        defaults = filter(None, (reference.default, facts.default if facts else None))
        for raw in (*self._assignments(name), *defaults):
            if (name, raw) not in active:
                found |= self._expansions(raw, active | {(name, raw)})
        return found
