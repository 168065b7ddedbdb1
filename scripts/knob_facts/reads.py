"""How HTCondor's C++ reads each knob that it names by a literal."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT_OR_LITERAL = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)')|//[^\n]*|/\*.*?\*/""", re.S)
_CALL = re.compile(r'param(\w*)\s*\(\s*(?:[\w.>&*\[\]-]+\s*,\s*)?"([A-Za-z]\w+)"\s*(?=[,)])')
_KINDS = {
    "": "text",
    "_boolean": "boolean",
    "_boolean_crufty": "lenient-boolean",
    "_integer": "integer",
    "_longlong": "long",
    "_double": "real",
    "_eval_string": "expression",
    "_and_insert_attrs": "list",
    "_and_insert_unique_items": "list",
    "_with_full_path": "path",
    "_true": "text",
    "_false": "text",
    "_without_default": "text",
    "_defined": "tested",
    "_defined_by_config": "tested",
}
# Where the ads come among the arguments after the name.
_AD_POSITION = {"boolean": 2, "integer": 6, "long": 6, "real": 3}


class Read(NamedTuple):
    name: str
    kind: str
    minimum: float | None = None
    maximum: float | None = None


def without_comments(code: str) -> str:
    return _COMMENT_OR_LITERAL.sub(r"\1", code)


def reads(code: str) -> Iterator[Read]:
    for call in _CALL.finditer(code):
        before = code[call.start() - 1 : call.start()]
        if call[1] not in _KINDS or before.isalnum() or before in ("_", "."):
            continue
        kind, rest = _KINDS[call[1]], _arguments(code, call.end())
        ads = rest[_AD_POSITION[kind] :][:2] if kind in _AD_POSITION else []
        if any(ad not in ("NULL", "nullptr", "0") for ad in ads):
            yield Read(call[2], "expression")
        elif kind in ("integer", "long", "real") and rest[1:2] not in (["true"], ["false"]):
            low, high = [*map(number, rest[1:3]), None, None][:2]
            yield Read(call[2], kind, low, high)
        else:
            yield Read(call[2], kind)


def number(text: str) -> float | None:
    """A literal, or a product of literals; None for anything that needs a compiler."""
    try:
        value = math.prod(float(factor) for factor in text.strip("() ").split("*"))
    except ValueError:
        return None
    return int(value) if value.is_integer() else value


def _arguments(code: str, at: int) -> list[str]:
    found, depth = [""], 0
    for character in code[at : at + 600]:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            break
        if character == "," and not depth:
            found.append("")
        else:
            found[-1] += character
    return [argument.strip() for argument in found[1:]]
