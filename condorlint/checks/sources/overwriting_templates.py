"""A site's setting that a later `use` line replaces, and a template's limit or role that a later line replaces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from condorlint.analysis.assignments import WORD
from condorlint.analysis.reading import expanded, location_of, reading_of
from condorlint.checks import Observed, Problem, config_check
from condorlint.checks.citing import listed
from condorlint.checks.edits import row_of
from condorlint.checks.sources.shadowing import (
    extends_itself,
    is_deliberate,
    lost_members,
    packaged_sources,
    reassignments,
)
from condorlint.condor.knobs import knob, template
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source import Use
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.condor.source.reader import Step
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import split_list

# The facts merge every release's templates. These are the settings that all releases agree on.
_STABLE_TEMPLATE = re.compile(r"(?i)(?:POLICY|ROLE|SECURITY):.*")
_VARIES_BY_RELEASE = re.compile(r"ALLOW_(?:OWNER|\w+_(?:COLLECTOR|STARTD|SCHEDD))|JAVA_.*")
_LIMIT_TEMPLATE = re.compile(r"(?i)POLICY:(?:\w+_IF\w*|LIMIT_JOB_RUNTIMES)")
_SLOT_TEMPLATES = ("partitionableslot", "staticslots")
# Other roles also bring settings, for which a site may use them.
_ROLE_ONLY = re.compile(r"(?i)^\s*use\s+ROLE\s*:\s*(?:Execute|Submit|CentralManager)\b")
_DAEMONS_OF_ROLES = ("STARTD", "SCHEDD", "COLLECTOR", "NEGOTIATOR")
_COMMON_VALUE = re.compile(r"(?i)true|false|[0-9]+|required|optional|\*")


@config_check("shadowed-setting", lint=True)
def replaced_by_template(host: Host) -> Iterator[Problem]:
    for earlier, later in _pairs(host):
        same_file = earlier.path == later.path
        severity = Severity.WARNING if same_file else Severity.INFO
        use, effect = f"`use {later.template}`", "so the earlier line has no effect"
        if later.name == "DAEMON_LIST":
            if not (lost := lost_members(host, earlier, later)):
                continue
            severity, effect = Severity.WARNING, f"so it loses {listed(lost)}"
        elif host.basis is Basis.LINT:
            if not _is_always_replaced(later):
                continue
            if _COMMON_VALUE.fullmatch(earlier.raw):
                severity = Severity.INFO  # The template may well set the same.
        elif not _was_replaced(host, earlier, later):
            continue
        yield Problem(
            f"{use} comes after {earlier.name} and replaces it, {effect}.",
            blame=[location_of(earlier), location_of(later)],
            context=[Observed(earlier.name, earlier.raw, f"{earlier.path}:{earlier.line}")],
            knobs=[earlier.name],
            severity=severity,
            fix=f"Set {earlier.name} after the `use` line, or delete the setting.",
            subject="template",
        )


@config_check("shadowed-setting", lint=True)
def template_limit_replaced(host: Host) -> Iterator[Problem]:
    for limit, later in _replaced_limits(host):
        facts = template(*(limit.template or "").split(":"))
        # The site may have written the template's condition into its own policy.
        conditions = {
            *(facts.sets if facts else ()),
            *WORD.findall(row_of(host, limit.path, limit.line).upper()),
        }
        macros = with_its_macros(host.config, host.config[later.name])
        if any(each.name.upper() in conditions - {later.name.upper()} for each in macros):
            continue
        is_switched_off = not later.template and later.raw.strip().lower() == "false"
        yield Problem(
            f"{later.name} is replaced after `use {limit.template}`, which had put its condition there, so "
            "that policy is not applied to any job.",
            blame=[location_of(later), location_of(limit)],
            knobs=[later.name],
            severity=Severity.INFO if is_switched_off else Severity.WARNING,
            fix=f"Put `use {limit.template}` last, or write `{later.name} = ($({later.name})) || ...`.",
            subject="limit",
        )


@config_check("shadowed-setting", lint=True)
def role_replaced(host: Host) -> Iterator[Problem]:
    reading = reading_of(host)
    lines = [
        each for each in reading.settings if each.name.upper() == "DAEMON_LIST" and each.state != "skipped"
    ]
    final = set(split_list(expanded(host, reading.raw.get("DAEMON_LIST", "")).upper()))
    # A list with another role's daemon, or with the master alone, states what the host is to be.
    if not final.isdisjoint(_DAEMONS_OF_ROLES) or final <= {"MASTER"} or "$" in "".join(final):
        return
    for role, later in pairwise(lines):
        is_plain = not (later.template or later.statement.branches or extends_itself(later))
        is_role_only = _ROLE_ONLY.search(row_of(host, role.path, role.line))
        if is_plain and is_role_only and role.path == later.path and not is_deliberate(host, role, later):
            yield Problem(
                f"DAEMON_LIST is replaced after `use {role.template}`, so no daemon of that role runs.",
                blame=[location_of(later), location_of(role)],
                knobs=["DAEMON_LIST"],
                fix="Write `DAEMON_LIST = $(DAEMON_LIST) ...`, or delete the `use` line.",
                subject="role",
            )


@config_check("shadowed-setting", lint=True)
def slot_type_used_twice(host: Host) -> Iterator[Problem]:
    # Another file, or a branch, may well replace a common layout.
    sized: dict[tuple[str, str], tuple[Step, tuple[str, str]]] = {}
    for step in reading_of(host).steps:
        if not isinstance(step.statement, Use) or step.template or step.statement.branches:
            continue
        for each in step.statement.templates:
            number, _, size = (part.strip() for part in (each.arguments or "").partition(","))
            if each.name.lower() not in _SLOT_TEMPLATES:
                continue
            number = number or "1"
            layout = each.name.lower(), size
            earlier, replaced = sized.pop((step.path, number), (step, layout))
            if replaced != layout:
                yield Problem(
                    f"Two templates define slot type {number}, so the slots of the first are not made.",
                    blame=[location_of(step), location_of(earlier)],
                    knobs=[f"SLOT_TYPE_{number}"],
                    fix="The first argument is the number of the type. Give each template its own.",
                    subject="slot type",
                )
            if size:
                sized[step.path, number] = step, layout


def _replaced_limits(host: Host) -> Iterator[tuple[Assigned, Assigned]]:
    """Each assignment by which a template evicts or holds jobs, with the later one that discards it."""
    limits: dict[str, Assigned] = {}
    for step in reading_of(host).settings:
        name = step.name.upper()
        if name not in ("PREEMPT", "WANT_HOLD") or step.state == "skipped":
            continue
        keeps = _reads_it_first(step) if step.template else extends_itself(step) or step.state != "taken"
        if not keeps and name in limits:
            yield limits.pop(name), step
        if _LIMIT_TEMPLATE.fullmatch(step.template or ""):
            limits[name] = step


def _pairs(host: Host) -> Iterator[tuple[Assigned, Assigned]]:
    """Each line of the site's, with the assignment by which a `use` outside any `if` replaces it."""
    packaged = packaged_sources(host)
    uses = (step for step in reading_of(host).steps if isinstance(step.statement, Use) and not step.template)
    certain = {(step.path, step.line) for step in uses if not step.statement.branches}
    for earlier, later in reassignments(host):
        if later.template and (later.path, later.line) in certain and earlier.path not in packaged:
            yield earlier, later


def _reads_it_first(step: Assigned) -> bool:
    category, _, name = (step.template or "").partition(":")
    facts = template(category, name)
    return facts is None or step.name in facts.refers_to


def _is_always_replaced(step: Assigned) -> bool:
    facts = knob(step.name)
    if facts is None or facts.removed_in or _VARIES_BY_RELEASE.fullmatch(step.name):
        return False
    return bool(_STABLE_TEMPLATE.fullmatch(step.template or "")) and not _reads_it_first(step)


def _was_replaced(host: Host, earlier: Assigned, later: Assigned) -> bool:
    """Whether HTCondor itself reports the template as the origin of the value."""
    final = host.config[earlier.name]
    is_from_that_line = (final.origin.source, final.origin.line) == (later.path, later.line)
    has_the_value = earlier.raw.strip().lower() in final.raw.lower()
    return bool(final.origin.template) and is_from_that_line and not has_the_value
