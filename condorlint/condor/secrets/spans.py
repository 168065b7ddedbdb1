"""Parts of a text, by their start and end."""

from __future__ import annotations

import re
from collections.abc import Iterable

Span = tuple[int, int]


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans from left to right, with those that overlap as one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        elif start < end:
            result.append((start, end))
    return result


class Phrases:
    """Texts to look for, by their first letters if there are many, so that the time does not grow with them."""

    _FEW = 32
    _FIRST_LETTERS = 8

    def __init__(self, phrases: Iterable[str]) -> None:
        self._all = frozenset(phrases)
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._all:
            self._lengths.setdefault(phrase[: self._FIRST_LETTERS], set()).add(len(phrase))
        self._widths = {len(start) for start in self._lengths}

    def spans(self, text: str) -> list[Span]:
        if len(self._all) <= self._FEW:
            return [
                found.span()
                for each in self._all
                if each in text
                for found in re.finditer(re.escape(each), text)
            ]
        return [
            (at, at + length)
            for width in self._widths
            for at in range(len(text) - width + 1)
            for length in self._lengths.get(text[at : at + width], ())
            if at + length <= len(text) and text[at : at + length] in self._all
        ]
