"""Reads a knob as a daemon does, giving None where it would abort and UNKNOWN where the text does not tell."""

import re
from string import whitespace
from typing import Literal, TypeAlias

from condorlint.condor.classad.diagnosis import ExpressionError
from condorlint.condor.classad.evaluator import evaluate, outcomes
from condorlint.condor.classad.limits import ExpressionLimitError
from condorlint.condor.classad.number_functions import leading_real
from condorlint.condor.classad.values import INT_MAX, INT_MIN, TRUTHS, UNKNOWN, Special
from condorlint.model.host import Version

Unknown: TypeAlias = Literal[Special.UNKNOWN]
_INTEGER = re.compile(r"[-+]?[0-9]+")


def read_boolean(text: str, version: Version | None = None) -> bool | Unknown | None:
    value = _evaluated(text, version)
    return value if value is None or value is UNKNOWN else bool(value)


def read_number(
    text: str, version: Version | None = None, *, real: bool = False
) -> int | float | Unknown | None:
    """The number before any rounding or range check; a `real` knob also takes C's forms, such as `1.`."""
    text = text.strip(whitespace)
    if _INTEGER.fullmatch(text):
        magnitude = int(text.lstrip("+-0")[:20] or "0")
        return max(-magnitude, INT_MIN) if text[0] == "-" else min(magnitude, INT_MAX)
    if real:
        number, rest = leading_real(text)
        if number is not None and not rest:
            return number
    value = _evaluated(text, version)
    return int(value) if isinstance(value, bool) else value


def _evaluated(text: str, version: Version | None) -> int | float | Unknown | None:
    text = text.strip(whitespace)
    if not text:
        return UNKNOWN
    try:
        value = evaluate(text, version=version)
        if value is UNKNOWN and outcomes(text, version=version) & TRUTHS:
            return UNKNOWN
    except ExpressionError:
        return None
    except ExpressionLimitError:
        return UNKNOWN
    return value if isinstance(value, int | float) else None
