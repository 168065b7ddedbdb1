"""The arguments that macro functions such as `$INT` refuse."""

from __future__ import annotations

import re

from condorlint.condor.classad import read_number
from condorlint.condor.knobs import is_builtin, is_template_name, knob
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.macros import NAME, Reference, scan
from condorlint.model.settings import UNSET, Config, Setting

_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")
_STARTS_AS_NUMBER = re.compile(r"[-+]?[0-9]")


def calls_in(setting: Setting) -> list[Reference]:
    return [each for each in scan(setting.raw, nested=False) if each.kind == "function"]


def refusal(call: Reference, view: Config, whole: bool) -> str | None:
    """Why HTCondor certainly aborts at this call; unless the view is `whole`, an unset macro may be anything."""

    def lookup(name: str) -> str | None:
        if view[name].origin != UNSET:
            return view[name].raw
        return "" if whole and not (is_builtin(name) or knob(name) or is_template_name(name)) else None

    def argument(word: str) -> str | None:
        if not NAME.fullmatch(word) or _STARTS_AS_NUMBER.match(word):
            return word
        raw = lookup(word.upper())
        return None if raw is None else expand(raw, lookup) if raw else word

    if "$" in call.body:
        return None
    first, *rest = call.arguments
    if call.function in ("INT", "REAL"):
        text = argument(first)
        if text and read_number(text, real=call.function == "REAL") is None:
            found = f"{first} is neither a number nor a macro" if text == first else f"{first} is {text[:60]}"
            return f"${call.function} needs a number, and {found}"
    elif call.function == "RANDOM_INTEGER":
        if not rest or not all(_STARTS_AS_NUMBER.match(word) for word in call.arguments[:3]):
            return "$RANDOM_INTEGER needs a lowest and a highest value, as plain numbers"
        if _WHOLE.fullmatch(first) and _WHOLE.fullmatch(rest[0]) and int(first) > int(rest[0]):
            return "the lowest value of $RANDOM_INTEGER is above its highest"
    elif call.function == "CHOICE" and len(rest) > 1:
        index = argument(first)
        if index and _WHOLE.fullmatch(index) and not 0 <= int(index) < len(rest):
            return f"$CHOICE counts from 0, and has no item {index}"
    return None
