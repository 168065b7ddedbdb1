"""Text that remembers which setting wrote each part of it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from condorlint.model.settings import Setting


class Span(NamedTuple):
    """A stretch of `setting.expanded`, or of `setting.raw` where HTCondor reads that, as it does a transform."""

    setting: Setting
    start: int
    end: int
    in_raw: bool = False

    @classmethod
    def whole(cls, setting: Setting) -> Span:
        return cls(setting, 0, len(setting.raw), in_raw=True)

    @property
    def text(self) -> str:
        return self._value[self.start : self.end]

    @property
    def position(self) -> tuple[int, int]:
        """The line and column of its start within the value, from 1."""
        return self._value.count("\n", 0, self.start) + 1, self.start - self._value.rfind("\n", 0, self.start)

    @property
    def line(self) -> str:
        """The line of the value in which it starts."""
        return self._value.split("\n")[self.position[0] - 1]

    @property
    def _value(self) -> str:
        return self.setting.raw if self.in_raw else self.setting.expanded or ""


class Piece(NamedTuple):
    """Text that was copied or computed from its span, or that a user or HTCondor wrote if it has none."""

    text: str
    span: Span | None = None

    def part(self, start: int, end: int) -> Piece:
        text, span = self.text[start:end], self.span
        if span is None or span.text != self.text:
            return Piece(text, span)
        return Piece(text, span._replace(start=span.start + start, end=span.start + start + len(text)))


@dataclass(frozen=True)
class Traced:
    """Text with its spans, which is added and sliced like a string."""

    pieces: tuple[Piece, ...] = ()

    @classmethod
    def of(cls, text: str, span: Span | None = None) -> Traced:
        return cls((Piece(text, span),))

    @classmethod
    def raw(cls, setting: Setting) -> Traced:
        return cls.of(setting.raw, Span.whole(setting))

    @classmethod
    def expanded(cls, setting: Setting) -> Traced:
        text = setting.expanded or ""
        return cls.of(text, Span(setting, 0, len(text))).strip()

    @cached_property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(piece.span for piece in self.pieces if piece.span)

    @property
    def span(self) -> Span | None:
        """The first that a setting wrote."""
        return next(iter(self.spans), None)

    def becomes(self, text: str) -> Traced:
        """Another text that was computed from this one."""
        return Traced.of(text, self.span)

    def strip(self) -> Traced:
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def __bool__(self) -> bool:
        return bool(self.text)

    def __add__(self, other: Traced | str) -> Traced:
        return Traced(self.pieces + (other.pieces if isinstance(other, Traced) else (Piece(other),)))

    def __radd__(self, other: str) -> Traced:
        return Traced.of(other) + self

    def __getitem__(self, part: slice) -> Traced:
        start, end, _ = part.indices(len(self.text))
        kept = []
        at = 0
        for piece in self.pieces:
            first, last = max(start - at, 0), min(end - at, len(piece.text))
            if first < last:
                kept.append(piece.part(first, last))
            at += len(piece.text)
        return Traced(tuple(kept))
