"""References to macros that expand to nothing, or not at all."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from condorlint.analysis.assignments import ConfigLine, defined_names, is_deferred, lines
from condorlint.checks import Evidence, Problem, Result, Unknown, config_check
from condorlint.checks.syntax.faults import line_problem
from condorlint.checks.syntax.typed_values import unreadable_knobs
from condorlint.condor.knobs import is_builtin, is_template_name, knob, newer_than_facts, suggest
from condorlint.condor.source.macros import Reference, referenced_names, scan
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name
from condorlint.model.spelling import near_words

_FUNCTIONS = ("ENV", "INT", "REAL", "STRING", "EVAL", "SUBSTR", "CHOICE", "RANDOM_CHOICE", "RANDOM_INTEGER")
_SET_AT_RUN_TIME = ("STARTER_SLOT_NAME", "LOCALNAME", "SUBSYSTEM", "CONFIG_ROOT", "TILDE", "DOLLAR")
# Common files leave such macros for single hosts to fill.
_FOR_ADDITIONS = re.compile(r"(?:^|_)(?:EXTRA|ADDITIONAL|OPTIONAL)(?:_|$)")
_SHELL_STYLE = re.compile(r"(?<![$\\])\$([A-Za-z_][A-Za-z0-9_]*)(?![\w(])")


def _with_macros(host: Host) -> Iterator[ConfigLine]:
    return (line for line in lines(host) if "$" in line.value and not is_deferred(line.name))


def _is_macro(host: Host, name: str) -> bool:
    return plain_name(name) in defined_names(host) or name in host.config or is_builtin(name)


@config_check("undefined-macro", needs=Evidence.SOURCES, lint=True)
def undefined_macro(host: Host) -> Iterator[Result]:
    for line in _with_macros(host):
        for reference in scan(line.value, nested=False):
            if reference.kind != "macro":
                yield from _left_as_text(host, line, reference)
            elif not host.is_fragment and _is_undefined(host, line, reference):
                if not host.has_whole_config:
                    yield Unknown("the host's configuration could not be read whole")
                elif _is_in_effect(host, line, reference.name):
                    yield _empty(host, line, reference)


def _is_undefined(host: Host, line: ConfigLine, reference: Reference) -> bool:
    name = reference.name.upper()
    if reference.default is not None or name in _SET_AT_RUN_TIME or _is_macro(host, name):
        return False
    if knob(name) or is_template_name(name) or any(name in view for view in host.views.values()):
        return False
    if any(name in branch.condition.upper() for branch in line.assignment.branches):
        return False
    # `$(hostname)` and `$(date)` are the shell's, and a newer release may have macros of its own.
    return not (line.is_for_a_program and reference.name.islower()) and not (
        newer_than_facts(host.version) and name.startswith("DETECTED_")
    )


def _is_in_effect(host: Host, line: ConfigLine, name: str) -> bool:
    settings = (view.exact(line.name.upper()) for view in host.views.values())
    return any(each is not None and name.upper() in referenced_names(each.raw) for each in settings)


@remembered
def _own_names(host: Host) -> list[str]:
    return sorted(defined_names(host))[:500]


def _empty(host: Host, line: ConfigLine, reference: Reference) -> Problem:
    name, key = reference.name, reference.name.upper()[:100]
    slips = near_words(key, _own_names(host), 1) or near_words(
        key, _own_names(host), 2 if len(key) > 8 else 1
    )
    near = next((each for each in slips if each != plain_name(line.name)), None) or suggest(name)
    fault = f"uses $({name}), which nothing defines, so it expands to nothing."
    fix = f"Write $({near}) if that is meant, or define {name}." if near else None
    problem = _problem(host, line, (reference.start, reference.end), fault, fix, also=[name])
    is_left_open = _FOR_ADDITIONS.search(key) and not near and problem.severity is None
    return replace(problem, severity=Severity.INFO) if is_left_open else problem


def _problem(
    host: Host,
    line: ConfigLine,
    span: tuple[int, int],
    fault: str,
    fix: str | None,
    subject: str = "",
    also: Sequence[str] = (),
) -> Problem:
    unreadable = unreadable_knobs(host, line.name)
    return line_problem(
        line,
        line.at(span[0], span[1] - span[0]),
        f"{line.name} {fault}{unreadable.sentence}",
        also=[*also, *unreadable.knobs],
        severity=unreadable.severity,
        fix=fix,
        subject=subject,
    )


def _left_as_text(host: Host, line: ConfigLine, reference: Reference) -> Iterator[Problem]:
    name = reference.body
    if line.is_for_a_program and not (name.isupper() and plain_name(name) in defined_names(host)):
        return
    if reference.kind == "braces":
        fault, fix = f"${{{name}}}, with braces", f"Write $({name}), or $ENV({name}) for a variable."
    elif reference.kind == "unclosed":
        fault, fix = f"$({name} without its closing parenthesis", f"Write $({name})."
    elif reference.kind == "unknown-function" and reference.function.upper() in _FUNCTIONS:
        fault, fix = f"${reference.function}(...)", f"Write ${reference.function.upper()} in capitals."
    elif reference.kind == "malformed" and "$" not in line.value[reference.end :].partition(")")[0][:1]:
        written = "".join(line.value[reference.start :].partition(")")[:2])[:60]
        fault = f"`{written}`, with a character that a macro's name or default cannot have"
        fix = "Put only the name inside $( ), with no spaces. Arithmetic goes outside it, and a default such "
        fix += "as a-b in a macro of its own."
    else:
        return
    fault = f"has {fault}. HTCondor does not expand that, and keeps it as text."
    yield _problem(host, line, (reference.start, reference.end), fault, fix, name)


@config_check("macro-used-as-attribute", needs=Evidence.SOURCES, lint=True)
def macro_without_parentheses(host: Host) -> Iterator[Problem]:
    for line in _with_macros(host):
        for match in _SHELL_STYLE.finditer(line.value):
            name = match[1]
            # A program's own $HOSTNAME or $PATH is not ours to judge.
            is_meant = _is_macro(host, name) or knob(name) is not None
            if line.is_for_a_program:
                is_meant = plain_name(name) in defined_names(host) and "_" in name and "sh " not in line.value
            if is_meant:
                fault = f"has ${name} without parentheses, which stays as text and never becomes the macro's value."
                yield _problem(host, line, match.span(), fault, f"Write $({name}).", name)
