"""Booleans, numbers and expressions that a daemon cannot read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from condorlint.analysis.assignments import WORD, without_strings
from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value, knob_values
from condorlint.analysis.tracing import written_at
from condorlint.checks import Problem, config_check
from condorlint.checks.edits import replacing
from condorlint.checks.syntax.faults import ValueFault, problems
from condorlint.checks.syntax.macro_functions import calls_in, refusal
from condorlint.condor import classad
from condorlint.condor.classad.functions import arguments_wanted
from condorlint.condor.knobs import Kind, Knob, newer_than_facts
from condorlint.condor.knobs.meanings import measure_of
from condorlint.condor.macro_chain import with_its_macros
from condorlint.model.host import Basis, Host, Version
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name
from condorlint.model.spelling import closest

_MEANT = dict.fromkeys(("yes", "y", "on", "t", "enable", "enabled", "true"), "True") | dict.fromkeys(
    ("no", "n", "off", "f", "disable", "disabled", "false"), "False"
)
_WITH_UNIT = re.compile(r"[0-9.]+\s*[A-Za-z%]{1,8}")
_EXITS = "The daemon that reads it exits when it does, which can be long after start-up."
_EFFECTS = (
    (r"(SLOT\w+_)?START", "The startd exits at its next reconfig or start, so no job starts here."),
    (r"SYSTEM_PERIODIC_\w+", "The schedd only logs that, and the policy is not applied to any job."),
    (r"SUBMIT_REQUIREMENT_\w+", "The schedd cannot check submissions as intended."),
    (r"APPEND_R\w+", "It becomes part of each job, so submissions fail."),
    (r".*", "The daemon that reads it exits, or carries on without this policy."),
)


class Flaw(NamedTuple):
    offset: int
    length: int
    reason: str
    parses: bool = False


@lru_cache(maxsize=4096)
def expression_flaw(text: str, version: Version | None, any_function: bool = False) -> Flaw | None:
    try:
        tree, tail = classad.parse(text, version), classad.ignored_tail(text, version)
    except classad.ExpressionLimitError:
        return None
    except classad.ExpressionError as error:
        word = WORD.match(text, error.offset)
        flaw = Flaw(error.offset, len(word[0]) if word else 1, error.message)
        return None if _beside_unknown_macro(text, error.offset) and _brackets_balance(text) else flaw
    if tail is not None and not _beside_unknown_macro(text, tail):
        return Flaw(tail, 1, "HTCondor drops all that follows the whole `a ? b : c` before it", parses=True)
    for call in () if any_function else classad.function_calls(tree):
        if not classad.is_function(call.name) and UNKNOWN_MACRO not in call.name:
            reason = f"there is no function {call.name}{_function_hint(call.name.lower())}"
            return Flaw(call.start, len(call.name), reason, parses=True)
        if UNKNOWN_MACRO not in text and (wanted := arguments_wanted(call.name, len(call.arguments))):
            reason = f"{call.name} takes {wanted}, and with {len(call.arguments)} it gives an error"
            return Flaw(call.start, len(call.name), reason, parses=True)
    return None


def _function_hint(name: str) -> str:
    if name in ("isdefined", "defined"):
        return " (write !isUndefined)"
    near = closest(name, classad.FUNCTION_NAMES, 0.75)
    return f" (did you mean {near}?)" if near else ""


def _beside_unknown_macro(text: str, offset: int) -> bool:
    """Whether the offset touches an unknown macro, which may be empty or bring its own operator."""
    return text.startswith(UNKNOWN_MACRO, offset) or text[:offset].rstrip().endswith(UNKNOWN_MACRO)


def _brackets_balance(text: str) -> bool:
    code = without_strings(text)
    return code.count("(") == code.count(")")


def flaw_in(host: Host, value: Value) -> Flaw | None:
    libraries = value.view["CLASSAD_USER_LIBS"].raw or value.view["CLASSAD_USER_PYTHON_MODULES"].raw
    return expression_flaw(value.text, host.version, bool(libraries) or newer_than_facts(host.version))


def _expression(host: Host, value: Value, facts: Knob) -> ValueFault | None:
    flaw = flaw_in(host, value)
    if flaw is None:
        return None
    effect = next(text for pattern, text in _EFFECTS if re.fullmatch(pattern, plain_name(value.name)))
    message = f"is not a valid expression: {flaw.reason}. {effect}"
    if flaw.parses:
        message = f"does not do what it says: {flaw.reason}. Jobs are not treated as the policy intends."
    fix = None
    if facts.gives_text and not flaw.parses and not re.search(r'["(]', value.text):
        fix = "This knob is an expression, so put plain text in double quotes."
    return ValueFault(value, written_at(host, value, flaw.offset, flaw.length), message, fix)


def _boolean(host: Host, value: Value, facts: Knob) -> ValueFault | None:
    text = value.text.lower()
    if facts.kind is Kind.LENIENT_BOOLEAN and text[0] in "tf":
        return None
    if facts.kind is Kind.BOOLEAN_OR_AUTO and text == "auto":
        return None
    if classad.read_boolean(value.text, host.version) is not None:
        return None
    effect = _EXITS
    if facts.kind is Kind.BOOLEAN_OR_AUTO:
        effect = "HTCondor refuses it, or decides as if it were not set."
    elif facts.name.upper().endswith("_PARTITIONABLE"):
        effect = "The startd does not take it for True, and may make other slots than intended."
    meant = _MEANT.get(text.strip("\"';"))
    message = f"is {_shown(value)}, which HTCondor does not read as True or False. {effect}"
    written = written_at(host, value, 0, len(text))
    edits = replacing(written.place, value.text, meant) if meant else []
    return ValueFault(value, written, message, meant and f"Write {meant}.", edits=edits)


def _number(host: Host, value: Value, facts: Knob) -> ValueFault | None:
    number = classad.read_number(value.text, host.version, real=facts.kind is Kind.REAL)
    if number is classad.UNKNOWN:
        return None
    if number is None:
        flaw = expression_flaw(value.text, host.version)
        has_unit = _WITH_UNIT.fullmatch(value.text)
        unit = measure_of(value.name).unit or "the unit that this knob counts in"
        fix = f"Write the number without a unit, in {unit}." if has_unit else None
        written = written_at(host, value, *((flaw.offset, flaw.length) if flaw else (0, len(value.text))))
        return ValueFault(value, written, f"is {_shown(value)}, which is not a number. {_EXITS}", fix)
    if facts.kind is not Kind.REAL and abs(number) < 2**63:
        number = int(number)
    if facts.minimum is not None and number < facts.minimum:
        limit = f"at least {facts.minimum}"
    elif facts.maximum is not None and number > facts.maximum:
        limit = f"at most {facts.maximum}"
    else:
        return None
    message = f"comes to {number}, and must be {limit}. {_EXITS}"
    return ValueFault(
        value, written_at(host, value, 0, len(value.text)), message, f"Give it a value of {limit}."
    )


def _shown(value: Value) -> str:
    return f"`{value.text}`" if len(value.text) <= 60 else f"`{value.text[:57]}...`"


@remembered
def _faults(host: Host) -> Mapping[str, list[ValueFault]]:
    typed = [(value, value.facts) for value in knob_values(host) if value.facts]
    known = [(value, facts) for value, facts in typed if UNKNOWN_MACRO not in value.text]
    found = {
        "expression": (_expression(host, value, facts) for value, facts in typed if value.is_expression),
        "boolean": (_boolean(host, value, facts) for value, facts in known if facts.kind.is_boolean),
        "number": (_number(host, value, facts) for value, facts in known if facts.kind.is_number),
    }
    return {kind: list(filter(None, faults)) for kind, faults in found.items()}


@remembered
def _unreadable_by_macro(host: Host) -> Mapping[str, list[str]]:
    broken = [(fault.value.view, fault.value.setting) for each in _faults(host).values() for fault in each]
    broken += [(host.config, host.config[name]) for name in host.aborts]
    for setting in host.config.configured.values() if host.basis is Basis.LINT else ():
        if any(refusal(call, host.config, not host.is_fragment) for call in calls_in(setting)):
            broken.append((host.config, setting))
    found: dict[str, list[str]] = {}
    for view, setting in broken:
        for each in with_its_macros(view, setting):
            found.setdefault(each.name.upper(), []).append(setting.name)
    return found


class Unreadable(NamedTuple):
    """The knobs that no daemon can read, among a macro and the knobs that use it."""

    knobs: list[str]

    @property
    def severity(self) -> Severity | None:
        return Severity.ERROR if self.knobs else None

    @property
    def sentence(self) -> str:
        if not self.knobs:
            return ""
        return f" HTCondor then cannot read {', '.join(self.knobs[:3])}: a daemon exits, or a policy is lost."


def unreadable_knobs(host: Host, name: str) -> Unreadable:
    return Unreadable(list(dict.fromkeys(_unreadable_by_macro(host).get(name.upper(), ()))))


@config_check("invalid-expression", lint=True)
def invalid_expression(host: Host) -> Iterator[Problem]:
    return problems(_faults(host)["expression"])


@config_check("invalid-expression", lint=True)
def expression_past_limits(host: Host) -> Iterator[Problem]:
    for value in knob_values(host):
        if value.is_expression and len(value.text) > classad.MAX_NESTING:
            try:
                classad.parse(value.text, host.version)
            except classad.ExpressionLimitError:
                yield Problem(
                    f"{value.name} was not checked: it is past condorlint's limit of {classad.MAX_LENGTH:,} "
                    f"characters or {classad.MAX_NESTING} levels of nesting.",
                    blame=[value.setting],
                    severity=Severity.INFO,
                    fix="Shorten or flatten the expression to have it checked.",
                )
            except classad.ExpressionError:
                continue


@config_check("invalid-boolean", lint=True)
def invalid_boolean(host: Host) -> Iterator[Problem]:
    return problems(_faults(host)["boolean"])


@config_check("invalid-number", lint=True)
def invalid_number(host: Host) -> Iterator[Problem]:
    return problems(_faults(host)["number"])
