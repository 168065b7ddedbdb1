"""Assignments that never take effect, because of what comes after them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import ConfigLine
from condorlint.analysis.reading import base_name, expanded, location_of, reading_of
from condorlint.checks import Observed, Problem, config_check
from condorlint.checks.citing import listed
from condorlint.checks.edits import replacing, row_of
from condorlint.condor.knobs import knob
from condorlint.condor.knobs.policies import policy_knob
from condorlint.condor.security import admits_everyone
from condorlint.condor.source import Elif, If, Include, Use
from condorlint.condor.source.macros import referenced_names
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.condor.source.reader import Step
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, plain_name, split_list
from condorlint.model.text_edits import TextEdit

_ACCUMULATES = re.compile(r"DAEMON_LIST|.*_(ATTRS|EXPRS|JOBLIST|NAMES)|(ALLOW|DENY)_.*")
_PACKAGED = re.compile(
    r"/usr/(share|lib)/.*|.*[/\\]00-(htcondor[^/]*|security|minicondor|kbdd|small-shadow|access-point|execution-point)"
)
_PACKAGED_BANNER = "This is the global configuration file for condor"
_GENERATED_BANNER = re.compile(r"^#.*\b(auto-?)?generated\b", re.I | re.M)
_OVERRIDE_COMMENT = re.compile(r"\s*#[^=]*\bover(rid|writ)[^=]*", re.I)
_FARTHEST_REPLACEMENT = 500


def extends_itself(step: Assigned) -> bool:
    name = step.name.upper()
    used = referenced_names(step.statement.value)
    return step.statement.operator.startswith("+") or name in used or name.rpartition(".")[2] in used


def reassignments(host: Host) -> Iterator[tuple[Assigned, Assigned]]:
    """Each line that no directive has used, with the next assignment to its name, which may be a template's."""
    in_force: dict[str, Assigned] = {}
    for step in reading_of(host).steps:
        if not isinstance(step, Assigned):
            for name in _used_at_once(step):
                in_force.pop(name, None)
        elif step.state != "skipped" and "$" not in step.name:
            earlier = in_force.pop(step.name.upper(), None)
            if not step.template:
                in_force[step.name.upper()] = step
            if earlier and earlier.raw.strip():
                yield earlier, step


def replacements(host: Host) -> Iterator[tuple[Assigned, Assigned]]:
    """Pairs of a line and the later one that discards it, unused."""
    return ((earlier, later) for earlier, later in reassignments(host) if _discards(later, earlier))


def _used_at_once(step: Step) -> list[str]:
    """The names that a directive expands as it is read; other references only ever see the final value."""
    statement = step.statement
    if isinstance(statement, If | Elif):
        text = statement.condition
    elif isinstance(statement, Include):
        text = f"{statement.target} {statement.into or ''}"
    elif isinstance(statement, Use):
        text = " ".join(template.arguments or "" for template in statement.templates)
    else:
        return []
    return re.findall(r"[\w.]+", text.upper())


def _discards(later: Assigned, earlier: Assigned) -> bool:
    if later.template or extends_itself(later) or _plain(later.raw) == _plain(earlier.raw):
        return False
    branches = later.statement.branches
    if later.path == earlier.path:
        # A default and a conditional override, or two arms, are alternatives.
        return later.line != earlier.line and earlier.statement.branches[: len(branches)] == branches
    return not branches and later.state == "taken" and not later.name.upper().startswith("LOCAL_CONFIG_")


def _plain(raw: str) -> list[str]:
    return [word.lower() if word.lower() in ("true", "false") else word for word in split_list(raw)]


def packaged_sources(host: Host) -> set[str]:
    return {
        source.name
        for source in host.sources
        if _PACKAGED.fullmatch(source.name) or _PACKAGED_BANNER in (source.text or "")[:1000]
    }


@config_check("shadowed-setting", lint=True)
def shadowed_setting(host: Host) -> Iterator[Problem]:
    packaged = packaged_sources(host)
    for earlier, later in replacements(host):
        same_file = earlier.path == later.path
        if earlier.path in packaged and not same_file:
            continue
        name, severity, fix = later.name, Severity.INFO, None
        edits = []
        if lost := lost_members(host, earlier, later):
            message = f"{name} is replaced and not extended, so it loses {listed(lost)}."
            fix = f"Write `{name} = $({name}) ...` to keep the earlier members, or delete the earlier line."
            if _was_meant_to_add(host, earlier, later):
                severity, edits = Severity.WARNING, _extending(later)
        elif same_file and (user := _user_of_first_value(host, earlier, later)):
            message = f"{name} is set twice, for different settings. Macros expand only when all is read, "
            message += f"so {user.name} gets the second value too."
            severity, fix = Severity.WARNING, "Give each of the two values a name of its own."
        elif same_file:
            edits = _commenting_out(host, earlier, later)
            message = f"{name} is set twice in one file. Only the last value counts, so edits to the first do nothing."
        else:
            first, second = base_name(earlier.path), base_name(later.path)
            message = f"{name} in {first} has no effect: {second} replaces it."
        if is_deliberate(host, earlier, later):
            severity, edits = Severity.INFO, []
        yield Problem(
            message,
            blame=[location_of(later), location_of(earlier)],
            context=[Observed(step.name, step.raw, f"{step.path}:{step.line}") for step in (earlier, later)],
            knobs=[name],
            severity=severity,
            fix=fix,
            subject=base_name(earlier.path),
            edits=edits,
        )


def _was_meant_to_add(host: Host, earlier: Assigned, later: Assigned) -> bool:
    """Whether the later line brings only new members. One that repeats some, or has none, states the whole list."""
    name = plain_name(later.name)
    before, after = (set(split_list(expanded(host, step.raw).upper())) for step in (earlier, later))
    if not after - {"MASTER"} or (before & after) - {"MASTER"}:
        return False
    # A site may well give a host another role, or other people access. It would not add to a list in vain.
    is_often_replaced = name.startswith("ALLOW_") or "MASTER" in after
    return not is_often_replaced or extends_itself(earlier)


def _user_of_first_value(host: Host, earlier: Assigned, later: Assigned) -> Assigned | None:
    """The line in force that uses a site's macro between its two values, if another line uses the second."""
    name, reading = later.name.upper(), reading_of(host)
    users = [
        each for each in _users(host).get(name, ()) if each.path == later.path and each.name.upper() != name
    ]
    after = {each.name.upper() for each in users if each.line > later.line}
    if knob(name) or not after:
        return None
    first = (each for each in users if each.line > earlier.line and each.name.upper() not in after)
    return next((each for each in first if each.raw in reading.raw.get(each.name.upper(), "")), None)


def is_deliberate(host: Host, earlier: Step, later: Assigned) -> bool:
    """Whether a comment calls the later line an override, or a program wrote the file that has both."""
    above = row_of(host, later.path, later.line - 1)
    is_generated = earlier.path == later.path and later.path in _generated_sources(host)
    return is_generated or bool(_OVERRIDE_COMMENT.fullmatch(above))


@remembered
def _generated_sources(host: Host) -> set[str]:
    """A template's banner speaks of its output, and people write the template itself."""
    files = (source for source in host.sources if not source.is_template)
    return {source.name for source in files if _GENERATED_BANNER.search((source.text or "")[:300])}


def _extending(step: Assigned) -> list[TextEdit]:
    line = ConfigLine(step.path, step.statement)
    if line.is_block or not line.value:
        return []
    first = line.value.split()[0]
    return replacing(line.at(0), first, f"$({line.name}) {first}")


def _commenting_out(host: Host, earlier: Assigned, later: Assigned) -> list[TextEdit]:
    """The edit for a dead line, if nothing that is read before its replacement can use its value."""
    start, end = (_positions(host)[id(step)] + 1 for step in (earlier, later))
    statement = earlier.statement
    if statement.line != statement.last_line or end - start > _FARTHEST_REPLACEMENT:
        return []
    is_unused = all(
        isinstance(step, Assigned)
        and "$" not in step.statement.name
        and plain_name(earlier.name) not in step.statement.value.upper()
        for step in reading_of(host).steps[start:end]
    )
    place = location_of(earlier) if is_unused else None
    return replacing(place, statement.name, f"# {statement.name}", is_safe=True)


@remembered
def _positions(host: Host) -> dict[int, int]:
    return {id(step): number for number, step in enumerate(reading_of(host).steps)}


def lost_members(host: Host, earlier: Assigned, later: Assigned) -> list[str]:
    name = later.name.upper()
    if not _ACCUMULATES.fullmatch(name.rpartition(".")[2]):
        return []
    final = reading_of(host).raw.get(name, "")
    kept = {
        member.upper() for raw in (later.raw, final) for member in split_list(f"{raw} {expanded(host, raw)}")
    }
    members = expanded(host, later.raw)
    if any(map(admits_everyone, kept)) or "$" in members:
        return []
    if name == "DAEMON_LIST":
        kept |= {"MASTER", "SHARED_PORT"}  # These run without being listed.
    # Narrowing a bare "*" is never an accident.
    before = dict.fromkeys(member for member in split_list(earlier.raw) if not admits_everyone(member))
    return [
        member
        for member in before
        if member.upper() not in kept and not kept.issuperset(split_list(expanded(host, member).upper()))
    ]


@config_check("shadowed-setting", lint=True)
def hidden_by_prefix(host: Host) -> Iterator[Problem]:
    configured = {setting.name.upper(): setting for _, setting in host.configured()}
    for key, prefixed in configured.items():
        subsystem, _, name = key.partition(".")
        plain = configured.get(name)
        if (
            plain is None
            or plain.raw == prefixed.raw
            or not (plain.is_site_written and prefixed.is_site_written)
        ):
            continue
        facts, policy = knob(name), policy_knob(name)
        readers = {"STARTD"} if policy and policy.daemon == "STARTD" else facts and facts.read_by
        if readers == {subsystem} and name not in _users(host):
            yield Problem(
                f"{plain.name} has no effect: only the {subsystem.lower()} reads it, and {prefixed.name} hides it.",
                blame=[plain, prefixed],
                # In the other order, it is the usual way to override a common setting for one daemon.
                severity=None if _place(host, plain) > _place(host, prefixed) else Severity.INFO,
                fix=f"Keep one of the two, or refer to $({plain.name}) in {prefixed.name}.",
                subject="prefix",
            )


def _place(host: Host, setting: Setting) -> int:
    """How many assignments are read before the last one to this name."""
    names = [step.name.upper() for step in reading_of(host).settings]
    return max((at for at, name in enumerate(names) if name == setting.name.upper()), default=0)


@remembered
def _users(host: Host) -> dict[str, list[Assigned]]:
    """The lines that refer to each macro."""
    users: dict[str, list[Assigned]] = {}
    for step in reading_of(host).settings:
        for name in referenced_names(step.statement.value):
            users.setdefault(name, []).append(step)
    return users
