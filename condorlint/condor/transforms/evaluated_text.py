"""How EVALSET, EVALMACRO and the ClassAd form read an expression, which is not as config does."""

from __future__ import annotations

import re

from condorlint.condor import classad
from condorlint.model.host import Version

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ADJACENT_STRINGS = re.compile(r'(?:[^"]*"[^"]*")+?\s*"')
_NO_OPERATOR = re.compile(r"""[\w;#,)\]}"]""")


def is_readable(text: str) -> bool:
    """Whether the text is free of escapes such as \\n, and of adjacent strings, which HTCondor joins."""
    return set(_ESCAPE.findall(text)) <= {"\\", '"'} and not _ADJACENT_STRINGS.match(_ESCAPE.sub("", text))


def unescaped(text: str) -> str:
    """The text with its strings as config writes them."""
    return text.replace("\\\\", "\\")


def leading_expression(text: str, version: Version | None) -> str:
    """The text without what follows a whole expression, which HTCondor ignores."""
    try:
        classad.parse(text, version)
    except classad.ExpressionError as error:
        if _NO_OPERATOR.match(text, error.offset) and classad.canonical(text[: error.offset], version):
            return text[: error.offset]
    except classad.ExpressionLimitError:
        pass
    return text
