"""Regular expressions that are compiled when first used: a short run needs few of those that it imports."""

from __future__ import annotations

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, text: str, flags: int) -> None:
        self._text, self._flags = text, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._text, self._flags), name)
        setattr(self, name, found)
        return found


def regex(text: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods; the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(text, flags))
