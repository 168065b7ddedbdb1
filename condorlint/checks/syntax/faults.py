"""Turns a fault in a value or a line into a problem that points at the place."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from condorlint.analysis.assignments import ConfigLine
from condorlint.analysis.equal_hosts import templates_of
from condorlint.analysis.knob_values import Value
from condorlint.analysis.site_attributes import Provided, provided_in
from condorlint.analysis.tracing import WrittenAt
from condorlint.checks import Citation, Location, Observed, Problem
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.text_edits import TextEdit


class ValueFault(NamedTuple):
    """Something wrong at a place in a value, with a message that follows the knob's name."""

    value: Value
    written: WrittenAt
    message: str
    fix: str | None = None
    severity: Severity | None = None
    subject: str = ""
    # Further macros that the finding names.
    also: tuple[str, ...] = ()
    edits: Sequence[TextEdit] = ()


def problems(faults: Iterable[ValueFault | None], hosts: Sequence[Host] = ()) -> Iterator[Problem]:
    """One problem for each faulty place, however many knobs use the macro there."""
    groups: dict[object, list[ValueFault]] = {}
    for fault in filter(None, faults):
        groups.setdefault((fault.written.place or fault.value.name, fault.subject), []).append(fault)
    for group in groups.values():
        first = max(group, key=lambda fault: fault.severity or Severity.ERROR)
        setting, place = first.written
        users = {each.value.name: each.value.setting for each in group if each.value.name != setting.name}
        message = f"{first.value.name} {first.message}"
        if setting.name != first.value.name:
            message += f" The fault comes in through $({setting.name})."
        blame: list[Citation] = [setting]
        if place is not None and place.column is not None:
            blame = [place, Observed(setting.name, setting.raw.strip(), f"{place.file}:{place.line}")]
        yield Problem(
            message,
            blame=blame,
            context=list(users.values()),
            hosts=hosts,
            knobs=[*users, setting.name, *first.also],
            severity=first.severity,
            fix=first.fix,
            subject=first.subject,
            edits=first.edits,
        )


def site_problems(faults: Iterable[ValueFault | None], hosts: Sequence[Host] = ()) -> Iterator[Problem]:
    """The problems of the faults that the site wrote, and not one of HTCondor's templates."""
    return problems((fault for fault in faults if fault and fault.written.is_site_written), hosts)


def judge_configurations(
    pool: Pool, faults: Callable[[Host, Provided], Iterable[ValueFault | None]]
) -> Iterator[Problem]:
    """The site's problems in each distinct configuration, given what the whole pool adds to its ads."""
    provided = provided_in(pool)
    for first, *others in templates_of(pool):
        if found := list(site_problems(faults(first[0], provided), first)):
            yield from found
            for group in others:
                yield from site_problems(faults(group[0], provided), group)


def line_problem(
    line: ConfigLine,
    place: Location,
    message: str,
    *,
    also: Sequence[str] = (),
    severity: Severity | None = None,
    fix: str | None = None,
    subject: str = "",
    edits: Sequence[TextEdit] = (),
) -> Problem:
    knobs = [line.name, *also]
    row = Observed(line.name, line.value, f"{line.file}:{line.assignment.line}")
    return Problem(
        message, blame=[place, row], knobs=knobs, severity=severity, fix=fix, subject=subject, edits=edits
    )
