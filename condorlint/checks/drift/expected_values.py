"""Whether a host's values pass the test of an `expect` entry."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from condorlint.checks.drift.expected_names import knobs_named
from condorlint.condor import classad
from condorlint.condor.comparison_values import meaning, values_differ
from condorlint.condor.knobs import Kind, Trait, knob, traits
from condorlint.condor.source.expansion import expand
from condorlint.model.errors import UnknownEvidence
from condorlint.model.inventory import Expectation
from condorlint.model.settings import Setting, split_list


def passes(expected: Expectation, settings: Sequence[Setting]) -> bool:
    """Return the outcome of the test on the settings of `knobs_named`, or raise UnknownEvidence."""
    if expected.test == "holds":
        return _holds(expected.values[0], dict(zip(knobs_named(expected), settings, strict=True)))
    (setting,) = settings
    if expected.test == "unset":
        return not setting.is_configured or not setting.raw.strip()
    _refuse_secret(setting)
    if expected.test in ("matches", "not_matches"):
        flags = re.IGNORECASE if Trait.CASE_INSENSITIVE in traits(setting.name) else 0
        return bool(re.search(expected.values[0], setting.value, flags)) == (expected.test == "matches")
    if expected.test == "contains":
        return all(all(_occurrences(setting, wanted)) for wanted in expected.values)
    if expected.test == "not_contains":
        return not any(any(_occurrences(setting, wanted)) for wanted in expected.values)
    if expected.test in ("at_least", "at_most"):
        return _is_within_bound(expected, setting)
    return _is_one_of(expected.values, setting)


def _holds(text: str, settings: Mapping[str, Setting]) -> bool:
    for setting in settings.values():
        _refuse_secret(setting)
    values = {name: setting.value for name, setting in settings.items()}
    outcome = classad.read_boolean(expand(text, values.get) or "")
    if outcome is classad.UNKNOWN:
        raise UnknownEvidence(f"`{text}` depends on more than the configuration")
    if outcome is None:
        for setting in settings.values():
            _refuse_hidden_default(setting)
    return bool(outcome)


def _refuse_secret(setting: Setting) -> None:
    if setting.is_redacted:
        raise UnknownEvidence(f"{setting.name} holds a secret, which is never collected")


def _refuse_hidden_default(setting: Setting) -> None:
    """Raise for a knob whose default may be in a daemon's code, which the tools show as empty."""
    if not setting.raw and knob(setting.name) is not None:
        raise UnknownEvidence(f"{setting.name} is not set, and HTCondor does not show its default")


def _is_one_of(values: tuple[str, ...], setting: Setting) -> bool:
    if any(not values_differ(setting.name, text, wanted) for wanted in values for text in _texts(setting)):
        return True
    facts = knob(setting.name)
    if facts and facts.kind.is_boolean and any(meaning(setting.name, value) == "false" for value in values):
        _refuse_hidden_default(setting)
    return False


def _is_within_bound(expected: Expectation, setting: Setting) -> bool:
    _refuse_hidden_default(setting)
    number, bound = (classad.read_number(text) for text in (setting.value, expected.values[0]))
    if number is classad.UNKNOWN and setting.value:
        raise UnknownEvidence(f"the value of {setting.name} depends on more than the configuration")
    if not isinstance(number, int | float) or not isinstance(bound, int | float):
        return False
    return number >= bound if expected.test == "at_least" else number <= bound


def _texts(setting: Setting) -> tuple[str, str]:
    """Return the two forms in which an entry may give the value: expanded, and as written."""
    return setting.value, setting.raw


def _occurrences(setting: Setting, wanted: str) -> list[bool]:
    """Return whether an expression has this clause, or whether a list has each of these items."""
    facts = knob(setting.name)
    if facts is not None and facts.kind is Kind.EXPRESSION:
        clause = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", wanted)))
        return [any(re.search(rf"(?<!\w){clause}(?!\w)", text, re.IGNORECASE) for text in _texts(setting))]
    items = {meaning(setting.name, item) for item in setting.items}
    return [meaning(setting.name, item) in items for item in split_list(wanted)]
