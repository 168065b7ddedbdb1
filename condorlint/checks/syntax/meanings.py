"""Values that are valid text, and that a daemon cannot use or that stop its work."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value, knob_values
from condorlint.analysis.tracing import written_at
from condorlint.checks import Problem, config_check
from condorlint.checks.syntax.faults import ValueFault, problems
from condorlint.condor import classad
from condorlint.condor.grammars import misfit
from condorlint.condor.knobs import Kind, Knob
from condorlint.condor.knobs.meanings import harm_of, holds_on, measure_of, pitfalls_of, syntax_of
from condorlint.condor.macro_chain import rests_on_built_in
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity

# A round number of seconds that is this many times the default was probably meant as milliseconds.
_FAR_ABOVE_THE_DEFAULT = 200
# Other rules name these causes: an unexpanded macro, a comment, and quotes or brackets around names.
_FAULT_OF_THE_TEXT = re.compile(r"\$|\s(?:#|//|;)\s|;$")
_QUOTES_OR_LIST = re.compile(r"""["'{]|^\[[^:]*$""")
_DURATIONS = ((86400, "days"), (3600, "hours"), (60, "minutes"))


@config_check("invalid-value", lint=True)
def invalid_value(host: Host) -> Iterator[Problem]:
    return problems(_ungrammatical(host, value) or _mistaken(host, value) for value in knob_values(host))


def _mistaken(host: Host, value: Value) -> ValueFault | None:
    for pitfall in pitfalls_of(value.name):
        if holds_on(host, pitfall.where) and (match := re.search(pitfall.value, value.text)):
            written = written_at(host, value, match.start(1), len(match[1]))
            message = f"has `{match[1][:60]}`, {pitfall.effect}."
            return ValueFault(value, written, message, pitfall.fix, pitfall.severity)
    return None


def _ungrammatical(host: Host, value: Value) -> ValueFault | None:
    syntax = syntax_of(value.name)
    if syntax is None or UNKNOWN_MACRO in value.text or _FAULT_OF_THE_TEXT.search(value.text):
        return None
    takes_quotes = syntax.grammar in ("environment", "dedicated scheduler", "pattern")
    if not takes_quotes and _QUOTES_OR_LIST.search(value.text):
        return None
    found = misfit(syntax.grammar, value.text, syntax.words)
    if found is None:
        return None
    written = written_at(host, value, max(value.text.find(found.part), 0), len(found.part))
    message = f"has `{found.part[:60]}`, which {found.reason}, so {syntax.effect}."
    return ValueFault(value, written, message, found.fix, syntax.severity)


@config_check("harmful-number", lint=True)
def harmful_number(host: Host) -> Iterator[Problem]:
    return problems(_harmful(host, value) for value in knob_values(host))


def _harmful(host: Host, value: Value) -> ValueFault | None:
    facts = value.facts
    if facts is None or not (facts.kind.is_number or harm_of(value.name)):
        return None
    if (number := _number(host, value, facts)) is None:
        return None
    harm, (unit, zero) = harm_of(value.name), measure_of(value.name)
    is_rounded = number == 0 and ("/" in value.text or (value.text.strip("0.") != "" and "." in value.text))
    rounding = "Division of whole numbers rounds down: multiply first, or use max({1, ...})."
    severity = Severity.INFO
    if harm and harm.lowest <= number <= harm.highest:
        if not host.may_run(harm.daemon):
            return None
        effect, severity = f"so {harm.effect}", harm.severity
        fix = rounding if is_rounded else f"It counts in {unit}." if unit and number > 0 else None
    elif is_rounded and zero:
        effect, fix = f"which means {zero}", rounding
    elif unit == "seconds" and _looks_like_milliseconds(number, value, facts):
        effect, fix = f"where the default is {facts.default}", "It counts in seconds, not in milliseconds."
    elif unit == "fraction" and number > 1:
        effect, fix = "which is more than the whole", "Write 0.1 for ten percent."
    else:
        return None
    message = f"comes to {_amount(number, unit)}, {effect}."
    return ValueFault(value, written_at(host, value, 0, len(value.text)), message, fix, severity)


def _number(host: Host, value: Value, facts: Knob) -> float | None:
    """The number that the daemon gets, unless it rests on hardware that is not the host's own."""
    if host.basis is not Basis.LIVE and rests_on_built_in(value.view, value.setting, "DETECTED_"):
        return None
    number = classad.read_number(value.text, host.version, real=facts.kind is Kind.REAL)
    if number is None or number is classad.UNKNOWN or not abs(number) < 2**63:
        return None
    return number if facts.kind is Kind.REAL else int(number)


def _looks_like_milliseconds(number: float, value: Value, facts: Knob) -> bool:
    default = int(facts.default) if facts.default and facts.default.isdigit() else 0
    # Far larger numbers are a way to say "never".
    is_in_range = _FAR_ABOVE_THE_DEFAULT * default <= number <= 10_000 * default
    return default > 0 and is_in_range and value.text.isdigit() and number % 1000 == 0


def _amount(number: float, unit: str) -> str:
    text = f"{number:,} {unit}" if number and unit and unit != "fraction" else f"{number:,}"
    for length, name in _DURATIONS if unit == "seconds" else ():
        if number >= 2 * length:
            return f"{text} ({number / length:.3g} {name})"
    return text
