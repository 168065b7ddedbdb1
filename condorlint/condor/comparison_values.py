"""When two spellings of a knob's value mean the same."""

from __future__ import annotations

import re
from functools import lru_cache

from condorlint.condor.classad import UNKNOWN, canonical, read_boolean, read_number
from condorlint.condor.knobs import Kind, Trait, knob, traits
from condorlint.model.secrets import is_redacted, known_to_differ
from condorlint.model.settings import plain_name, split_list

_MACRO = re.compile(r"\$\(([\w.]+)\)", re.ASCII)
_OPERATOR = re.compile(r"&&|\|\||[=!]=|=[?!]=|[<>(]| [-+*/] ")
_ARITHMETIC = re.compile(r"[0-9\s()*+-]+")
_QUOTED = re.compile(r'("[^"]*")')


@lru_cache(maxsize=65536)
def meaning(name: str, text: str) -> str:
    """One spelling, for comparison only, of all the ways to write this value of this knob."""
    text = text.strip()
    if not text or is_redacted(text):
        return text
    text = _MACRO.sub(lambda match: match[0].upper(), text)
    facts, known = knob(name), traits(name)
    kind = facts.kind if facts else Kind.TEXT
    if Trait.CASE_INSENSITIVE in known or text.lower() in ("true", "false"):
        text = text.lower()
    if kind is Kind.LIST or Trait.ORDERED in known:
        items = split_list(text)
        if plain_name(name).startswith(("ALLOW_", "DENY_")):
            items = [_with_host_in_lower_case(item) for item in items]
        return ",".join(items if Trait.ORDERED in known else sorted(set(items)))
    if kind is Kind.PATH:
        return text.rstrip("/\\") or text
    if (constant := _constant(kind, text)) is not None:
        return constant
    if kind is not Kind.TEXT or (_OPERATOR.search(text) and "\n" not in text):
        expression = canonical(_MACRO.sub(lambda match: f"_macro_{match[1]}", text))
        if expression is not None:
            return expression
    return "\n".join(_evenly_spaced(line) for line in text.split("\n") if line.strip())


def _with_host_in_lower_case(entry: str) -> str:
    user, slash, host = entry.rpartition("/")
    return entry if "@" in host or "$" in host else user + slash + host.lower()


def _constant(kind: Kind, text: str) -> str | None:
    if kind is Kind.LENIENT_BOOLEAN and text[0] in "tf":
        return str(text[0] == "t").lower()
    if kind.is_boolean and isinstance(flag := read_boolean(text), bool):
        return str(flag).lower()
    is_number = kind.is_number or (kind is Kind.EXPRESSION and _ARITHMETIC.fullmatch(text))
    if is_number and (number := read_number(text, real=True)) is not None and number is not UNKNOWN:
        return repr(int(number) if number % 1 == 0 else number)
    return None


def _evenly_spaced(line: str) -> str:
    pieces = _QUOTED.split(line.strip())
    pieces[::2] = [re.sub(r" ?, ?", ",", re.sub(r"\s+", " ", piece)) for piece in pieces[::2]]
    return "".join(pieces)


def values_differ(name: str, first: str, second: str) -> bool:
    """Whether two values are known to differ in meaning, which secrets marked under different keys are not."""
    return first != second and known_to_differ(meaning(name, first), meaning(name, second))
