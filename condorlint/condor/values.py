"""Typed readings of a setting, as a daemon would make them."""

from __future__ import annotations

from condorlint.condor.classad import UNKNOWN, read_boolean, read_number
from condorlint.condor.knobs import Kind, knob
from condorlint.model.settings import Setting

_LITERALS = {"true": True, "false": False}


def as_flag(setting: Setting, default: bool = False) -> bool | None:
    """The setting as a boolean, `default` when it is empty, or None when it is invalid or no constant."""
    text = setting.value.lower()
    if not text:
        return default
    if text in _LITERALS:
        return _LITERALS[text]
    facts = knob(setting.name)
    if facts is not None and facts.kind is Kind.LENIENT_BOOLEAN and text[0] in "tf":
        return text[0] == "t"
    flag = read_boolean(text)
    return None if flag is UNKNOWN else flag


def as_number(setting: Setting, default: float | None = None) -> float | None:
    """The setting as a number, `default` when it is empty, or None when it is invalid or no constant."""
    if not setting.value:
        return default
    number = read_number(setting.value, real=True)
    return None if number is UNKNOWN else number
