"""What a `use` line applies."""

import re

from condorlint.condor.source.document import Use
from condorlint.condor.source.expansion import CharacterBudget, substitute
from condorlint.condor.source.lines import SPACE
from condorlint.condor.source.macros import Reference

_ARGUMENT = re.compile(r"([0-9]{1,9})([?#+]?)")


def applications(use: Use) -> list[tuple[str, str]]:
    """Each template's name, and its arguments or, without parentheses, those of the one before it."""
    applied = []
    arguments = ""
    for template in use.templates:
        arguments = arguments if template.arguments is None else template.arguments
        applied.append((template.name, arguments))
    return applied + applied[-1:] if use.trailing_comma else applied


def fill_arguments(body: str, arguments: str, budget: CharacterBudget) -> str:
    """Replace $(1) and the other references to arguments, or raise Unknown if that never ends."""
    budget.spend(len(arguments))
    words = list(re.finditer(r"[^,\s][^,]*", arguments, re.ASCII))

    def value_of(reference: Reference) -> str | None:
        match = _ARGUMENT.fullmatch(reference.name) if reference.kind == "argument" else None
        if not match:
            return None
        index, suffix = int(match[1]), match[2]
        default = reference.default or ""
        if index == 0:
            value = str(len(words)) if suffix in ("#", "+") else arguments
        elif suffix in ("#", "+"):
            rest = arguments[words[index - 2].end() :] if 1 < index <= len(words) + 1 else ""
            value = (arguments if index == 1 else rest).removeprefix(",") or default
        else:
            value = words[index - 1][0] if index <= len(words) else default
        value = value.strip(SPACE)
        return str(int(bool(value))) if suffix == "?" else value

    return substitute(body, value_of, budget, nested=True)
