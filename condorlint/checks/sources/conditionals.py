"""Macros that are set only after the `if` that tests them has been decided."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from condorlint.analysis.reading import location_of, reading_of, starting_value
from condorlint.checks import Location, Problem, config_check
from condorlint.checks.citing import listed
from condorlint.checks.sources.shadowing import extends_itself
from condorlint.condor.source import Elif, Else, Endif, If
from condorlint.condor.source.conditions import InvalidCondition, decide
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.condor.source.reader import Step
from condorlint.condor.source.stand_ins import differs_by_process
from condorlint.model.host import Host
from condorlint.model.settings import DETECTED

_INCLUDE_GUARD = re.compile(r"INCLUDED|LOADED|GUARD|ONCE|DONE")


@dataclass
class _Conditional:
    open_to_test: bool
    skipped: bool = False
    tested: set[str] = field(default_factory=set)
    sets: dict[str, str] = field(default_factory=dict)


@dataclass
class _Test:
    step: Step
    condition: str
    holds: bool
    # What each macro that it looked at held then.
    seen: dict[str, str]
    conditional: _Conditional
    late: dict[str, Assigned] = field(default_factory=dict)


@config_check("conditional-before-definition", lint=True)
def conditional_before_definition(host: Host) -> Iterator[Problem]:
    reading = reading_of(host)
    final = dict(reading.raw)
    for test in _tests(host, reading.steps):
        late = [step for name, step in test.late.items() if set(test.conditional.sets) != {name}]
        now = ChainMap({step.name.upper(): step.raw for step in late}, test.seen, final)
        if not late or _outcome(host, test.condition, now)[0] in (None, test.holds):
            continue
        names, governed = [step.name for step in late], list(test.conditional.sets.values())
        how = "changed" if any(test.seen[name.upper()] for name in names) else "set"
        effect = f"on {listed(governed)}" if governed else "here"
        condition = Location(test.step.path, test.step.line, test.step.statement.column, 2)
        yield Problem(
            f"`{test.condition}` is decided as {str(test.holds).lower()} when the line is read, and"
            f" {listed(names)} is only {how} later. That setting has no effect {effect}.",
            blame=[condition, *map(location_of, late)],
            knobs=[*names, *governed],
            fix=f"Set {listed(names)} before the `if`: higher in the file, or in a file that is read earlier.",
        )


def _tests(host: Host, steps: Sequence[Step]) -> list[_Test]:
    tests: list[_Test] = []
    last_test: dict[str, list[_Test]] = {}
    values: dict[str, str] = {}
    stack: list[_Conditional] = []
    for step in steps:
        statement = step.statement
        if isinstance(step, Assigned):
            name = step.name.upper()
            for conditional in () if step.template else stack:
                conditional.sets.setdefault(name, step.name)
            if step.state != "skipped":
                values[name] = step.raw
                for test in last_test.get(name, ()) if _is_switch(step, stack) else ():
                    test.late[name] = step
        elif step.template:
            continue
        elif isinstance(statement, If):
            stack.append(_Conditional(open_to_test=not (stack and stack[-1].skipped)))
        elif isinstance(statement, Endif):
            del stack[-1:]
        if isinstance(statement, If | Elif | Else) and stack:
            current = stack[-1]
            if not isinstance(statement, Else):
                holds, seen = _outcome(host, statement.condition, values)
                current.tested.update(seen)
                if holds is not None and current.open_to_test:
                    tests.append(test := _Test(step, statement.condition, holds, seen, current))
                    _watch(test, last_test)
            current.skipped = step.state == "skipped"
            current.open_to_test &= step.state != "taken"
    return tests


def _watch(test: _Test, watching: dict[str, list[_Test]]) -> None:
    for name in test.seen:
        earlier = watching.setdefault(name, [])
        # A macro that is set before each of several tests is a scratch variable.
        if earlier and name in earlier[-1].late and earlier[-1].seen[name]:
            for each in earlier:
                each.late.pop(name, None)
            earlier.clear()
        earlier.append(test)


def _is_switch(step: Assigned, stack: Sequence[_Conditional]) -> bool:
    """Whether the assignment is a choice, and not a guarded default, addition, clean-up or include guard."""
    name = step.name.upper()
    return not (
        step.template
        or not step.raw.strip()
        or extends_itself(step)
        or _INCLUDE_GUARD.search(name)
        or any(name in conditional.tested for conditional in stack)
    )


def _outcome(host: Host, condition: str, values: Mapping[str, str]) -> tuple[bool | None, dict[str, str]]:
    seen: dict[str, str] = {}

    def lookup(name: str) -> str | None:
        name = name.upper()
        value = values.get(name)
        if value is None:
            if differs_by_process(name) or name.startswith("USE "):
                return None
            value = starting_value(host, name)
            if value is None and host.config[name].origin == DETECTED:
                return None
        seen[name] = value or ""
        return seen[name]

    def is_defined(name: str) -> bool | None:
        value = lookup(name)
        return None if value is None else bool(value)

    try:
        return decide(condition, host.version, lambda text: expand(text, lookup), is_defined), seen
    except InvalidCondition:
        return None, seen
