"""The knobs that name a program, a file or a folder, and what HTCondor does with each."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from condorlint.condor.knobs.tables import table
from condorlint.model.report import Severity
from condorlint.model.settings import split_list


class PathKind(str, Enum):
    # Started directly, so a script needs its `#!` line.
    PROGRAM = "program"
    # A program that HTCondor refuses if every account could replace it.
    HOOK = "hook"
    # Looked for on the PATH, and given to the shell if it has no `#!` line.
    COMMAND = "command"
    FILE = "file"
    CERTIFICATE = "certificate"
    # A file that the daemon makes, in a folder that must exist.
    OUTPUT = "output"
    FOLDER = "folder"

    @property
    def is_run(self) -> bool:
        return self in (PathKind.PROGRAM, PathKind.HOOK, PathKind.COMMAND)


class Account(str, Enum):
    ROOT = "root"
    CONDOR = "condor"
    # Whoever submits, or the account that the job runs under.
    USER = "user"


class PathKnob(NamedTuple):
    """A row of curated/paths.tsv."""

    name: str
    kind: PathKind
    traits: frozenset[str] = frozenset()
    used_by: tuple[str, ...] = ()
    account: Account = Account.ROOT
    when: tuple[str, ...] = ()
    severity: Severity = Severity.ERROR
    effect: str = ""
    # Empty for the rule of its kind.
    rule: str = ""

    @property
    def pattern(self) -> str:
        """A regular expression for the name, in the syntax that Python, awk and .NET share."""
        daemons = f"({'|'.join(self.used_by)})"
        return self.name.replace("*", "(.+)").replace("<N>", "[0-9_]+").replace("<S>", daemons)

    def paths_in(self, value: str) -> list[str]:
        if "list" in self.traits:
            return split_list(value)
        if "arguments" in self.traits:
            return value.replace('"', " ").split()[:1]
        return [value] if value else []


@cache
def path_knobs() -> list[PathKnob]:
    rows = table("curated/paths").rows()
    return [
        PathKnob(
            name,
            PathKind(kind),
            frozenset(traits.split()),
            tuple(used_by.split()),
            Account(account or "root"),
            tuple(when.split()),
            Severity.named(severity or "error"),
            effect,
            rule,
        )
        for name, kind, traits, used_by, account, when, severity, effect, rule in rows
    ]


def pattern_for(knobs: Iterable[PathKnob]) -> str:
    return f"^({'|'.join(dict.fromkeys(knob.pattern for knob in knobs))})$"


@lru_cache(maxsize=8192)
def path_facts(name: str) -> tuple[tuple[PathKnob, str], ...]:
    """The rows for an upper-case name without prefix, each with the text that its `*` or `<S>` stands for."""
    if not _any_name().match(name):
        return ()
    found = ((knob, re.fullmatch(knob.pattern, name)) for knob in path_knobs())
    return tuple((knob, "".join(match.groups())) for knob, match in found if match)


@cache
def _any_name() -> re.Pattern[str]:
    return re.compile(pattern_for(path_knobs()))
