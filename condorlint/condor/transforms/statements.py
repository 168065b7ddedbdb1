"""What the parser makes of a transform."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from condorlint.condor.traced import Span, Traced
from condorlint.model.settings import Setting

ATTRIBUTE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Keyword(Enum):
    SET = auto()
    DEFAULT = auto()
    EVALSET = auto()
    EVALMACRO = auto()
    COPY = auto()
    RENAME = auto()
    DELETE = auto()
    IF = auto()
    ELIF = auto()
    ELSE = auto()
    ENDIF = auto()
    MACRO = auto()  # name = value
    INVALID = auto()  # the transform fails when it comes to this line
    UNREADABLE = auto()  # an include, a template or a redacted line: it may do anything


# The keywords that give an attribute of the job a value.
ASSIGNMENTS = (Keyword.SET, Keyword.DEFAULT, Keyword.EVALSET)


class Effect(Enum):
    TRANSFORM_IGNORED = auto()
    TRANSFORM_FAILS = auto()
    STATEMENT_IGNORED = auto()


@dataclass(frozen=True)
class TransformFault:
    effect: Effect
    message: str
    span: Span

    @classmethod
    def at(cls, text: Traced, effect: Effect, message: str) -> TransformFault:
        """The fault at a part of the transform that is not empty."""
        return cls(effect, message, text.spans[0])


@dataclass(frozen=True)
class Statement:
    keyword: Keyword
    line: Traced
    name: str = ""  # of an attribute or macro, or a pattern
    # An expression, a new name or a condition, with its macros unexpanded.
    value: Traced = field(default_factory=Traced)
    is_pattern: bool = False
    fault: TransformFault | None = None


@dataclass(frozen=True)
class Transform:
    setting: Setting
    statements: tuple[Statement, ...] = ()
    requirements: Traced | None = None
    # Why the daemon drops the whole transform when it reads its configuration.
    rejection: TransformFault | None = None

    def statements_with(self, *keywords: Keyword) -> list[Statement]:
        return [each for each in self.statements if each.keyword in keywords]

    @property
    def faults(self) -> list[TransformFault]:
        return [self.rejection] if self.rejection else [each.fault for each in self.statements if each.fault]
