"""Views from a reading without HTCondor, in which an unknown value has `expanded` None."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest

from condorlint.condor.config_folders import USUAL_ROOT
from condorlint.condor.knobs import is_builtin, knob, knob_names
from condorlint.condor.knobs.tables import table
from condorlint.condor.source.expansion import CharacterBudget, Lookup, expand
from condorlint.condor.source.limits import MAX_CHARACTERS_READ
from condorlint.condor.source.macros import NAME
from condorlint.condor.source.reader import Reading
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.condor.source.stand_ins import differs_by_process
from condorlint.model.facts import Daemon
from condorlint.model.host import TOOL_VIEW
from condorlint.model.settings import DEFAULT, DETECTED, Config, Origin, Setting, split_list

_MAIN_DAEMONS = ("MASTER", "COLLECTOR", "NEGOTIATOR", "SCHEDD", "STARTD")
_SYSTEMS = {"ISLINUX": "linux", "ISWINDOWS": "windows", "ISMACOS": "macos"}
_MOST_ALTERNATIVES = 30

Settings = dict[str, Setting]


@dataclass(frozen=True)
class StartingValues:
    """What a macro holds before any file is read."""

    os: str | None
    whole: bool
    has_root: bool

    def __call__(self, name: str) -> str | None:
        if name in _SYSTEMS:
            return self.os and str(self.os == _SYSTEMS[name]).lower()
        if name == "CONFIG_ROOT" and self.has_root:
            return USUAL_ROOT
        if is_detected(name):
            return None
        return self.default(name) or ("" if self.whole else None)

    def default(self, name: str) -> str | None:
        # Only literal names have defaults, and matching the others against patterns is slow.
        facts = knob(name) if name in table("generated/knobs").keys else None
        if facts is None:
            return None
        return facts.windows_default if self.os == "windows" else facts.default


def is_detected(name: str) -> bool:
    return name in _SYSTEMS or differs_by_process(name) or is_builtin(name)


class _Defaults(Mapping[str, Setting]):
    """HTCondor's defaults, made on demand because a lint run looks at few of them."""

    def __init__(self, start: StartingValues, lookup: Lookup) -> None:
        self._start, self._lookup = start, lookup

    def __getitem__(self, name: str) -> Setting:
        if is_detected(name):
            value = self._start(name)
            return Setting(name, value or "", value, None, DETECTED)
        if raw := self._start.default(name):
            return Setting(name, raw, expand(raw, self._lookup), raw, DEFAULT)
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (
            name for name in map(str.upper, knob_names()) if is_detected(name) or self._start.default(name)
        )

    def __len__(self) -> int:
        return sum(1 for _ in iter(self))


def tables_of(reading: Reading, start: StartingValues) -> list[Settings]:
    """The last assignment of each name, then those that may win instead if other branches are taken."""
    candidates: dict[str, list[Assigned]] = {}
    for step in reading.settings:
        if step.state != "skipped" and NAME.fullmatch(step.name):
            rivals = candidates.setdefault(step.name.upper(), [])
            if step.state == "taken" and not step.template:
                rivals.clear()
            rivals.append(step)
    budget = CharacterBudget(MAX_CHARACTERS_READ)
    # Final values, so that a chain of macros is followed once and not once for each link.
    settled: dict[str, str | None] = {}

    def setting_of(step: Assigned) -> Setting:
        prefix, dot, _ = step.name.upper().rpartition(".")

        def lookup(name: str) -> str | None:
            if name in settled and not prefix:
                return settled[name]
            return reading.lookup(prefix + dot + name if prefix + dot + name in reading.raw else name)

        known = step.certain and not (step.template and step.state != "taken")
        origin = Origin(step.path, step.line if step.template else step.statement.last_line, step.template)
        value = expand(step.raw, lookup, budget) if known else None
        if (
            known
            and not prefix
            and reading.lookup(step.name) == step.raw
            and value != ""
            and "$" not in (value or "")
        ):
            settled[step.name.upper()] = value
        return Setting(step.name, step.raw, value, start.default(step.name.upper()), origin)

    columns = (
        [rivals[-1], *(step for step in rivals[-_MOST_ALTERNATIVES:-1] if not step.template)]
        for rivals in candidates.values()
    )
    rows = zip_longest(*columns)
    return [{step.name.upper(): setting_of(step) for step in row if step} for row in rows] or [{}]


def daemons_of(reading: Reading, *, whole: bool) -> dict[str, Daemon]:
    """The listed daemons, and for a fragment all the main ones, since any of them may read it."""
    raw = reading.raw.get("DAEMON_LIST", "")
    listed = expand(raw, reading.lookup)
    sure = whole and listed is not None and reading.lookup("DAEMON_LIST") is not None
    names = ("MASTER", *split_list((listed or raw).upper()), *(() if sure else _MAIN_DAEMONS))
    return {name: Daemon(name, name) for name in names if name.isidentifier()}


def views_of(
    tables: list[Settings], daemons: Mapping[str, Daemon], start: StartingValues, lookup: Lookup
) -> dict[str, Config]:
    defaults = _Defaults(start, lookup)
    own, *alternatives = tables
    return {
        **{name: Config(defaults, own, {}, name) for name in (TOOL_VIEW, *daemons)},
        **{f"BRANCH {number}": Config(defaults, own, rival) for number, rival in enumerate(alternatives, 1)},
    }
