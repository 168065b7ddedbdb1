"""What is known about one knob."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache

from condorlint.condor.knobs.patterns import Match, firm_match, without_prefixes
from condorlint.condor.knobs.series import Lifetime, lifetime
from condorlint.condor.knobs.tables import table
from condorlint.model.host import Version

_INT_LIMITS = (-(2**31), 2**31 - 1)
_TEXT_EXPRESSION = "text-expression"


class Kind(str, Enum):
    BOOLEAN = "boolean"
    LENIENT_BOOLEAN = "lenient-boolean"  # any value that starts with t or f passes too
    BOOLEAN_OR_AUTO = "boolean-or-auto"
    INTEGER = "integer"
    LONG = "long"
    REAL = "real"
    EXPRESSION = "expression"  # evaluated against an ad, so it may name attributes
    LIST = "list"
    PATH = "path"
    TEXT = "text"  # also what is read in several ways, or in a way that the facts do not know

    @property
    def is_boolean(self) -> bool:
        return self in (Kind.BOOLEAN, Kind.LENIENT_BOOLEAN, Kind.BOOLEAN_OR_AUTO)

    @property
    def is_number(self) -> bool:
        return self in (Kind.INTEGER, Kind.LONG, Kind.REAL)


@dataclass(frozen=True)
class Knob:
    name: str  # without prefixes
    kind: Kind
    minimum: float | None = None
    maximum: float | None = None
    read_by: frozenset[str] = frozenset()  # subsystems; empty when any daemon may read it
    default: str | None = None  # raw, from the newest release that has the knob
    windows_default: str | None = None
    gives_text: bool = False  # an expression for which a quoted string is right
    pattern: str | None = None  # set when the name is known only by a pattern
    lifetime: Lifetime = field(default_factory=Lifetime)

    @property
    def removed_in(self) -> Version | None:
        """The start of the first series that lacks it."""
        return self.lifetime.removed_in

    def exists_in(self, version: Version | None) -> bool:
        """Whether the version may have the knob, which is false only when it is known to lack it."""
        return self.lifetime.includes(version)


def knob_names() -> list[str]:
    """Every literal name of any release."""
    return [row[0] for row in table("generated/knobs").rows()]


def is_builtin(name: str) -> bool:
    """Whether HTCondor detects this macro's value itself, on some platform."""
    knobs = table("generated/knobs")
    return name.upper() in knobs.keys and "detected" in knobs.row(name.upper())[7]


@lru_cache(maxsize=8192)
def knob(name: str) -> Knob | None:
    """The facts for a literal or pattern name of any release, with or without `SUBSYS.` or `LOCALNAME.`."""
    for form in without_prefixes(name):
        match = firm_match(form)
        if form in table("generated/knobs").keys:
            return _literal(form, match if match and not match.chosen else None)
        if match:
            return _from_pattern(form, match)
    return None


def _kind(word: str) -> Kind:
    return Kind.EXPRESSION if word == _TEXT_EXPRESSION else Kind(word)


def _limits(kind: Kind, minimum: str = "", maximum: str = "") -> tuple[float | None, float | None]:
    if not kind.is_number:
        return None, None
    low, high = _INT_LIMITS if kind is Kind.INTEGER else (None, None)
    return json.loads(minimum) if minimum else low, json.loads(maximum) if maximum else high


def _literal(key: str, built: Match | None) -> Knob:
    """The facts for a listed name, with no readers or lifetime if HTCondor also builds it from a pattern."""
    row = table("generated/knobs").row(key)
    name, word, minimum, maximum, first, last, read_by, _, default, windows = row
    if built and word == "text":
        word = built.pattern.kind
    word = table("curated/kinds").row(key)[1] or word
    return Knob(
        name,
        _kind(word),
        *_limits(_kind(word), minimum, maximum),
        read_by=frozenset(() if built else read_by.split()),
        default=json.loads(default) if default else None,
        windows_default=json.loads(windows or default) if windows or default else None,
        gives_text=word == _TEXT_EXPRESSION,
        lifetime=Lifetime() if built else lifetime(first, last),
    )


def overridden_for_slot(match: Match) -> str | None:
    """The knob that a name for one slot overrides, such as START for SLOT_TYPE_1_START."""
    return match.chosen[-1][1] if match.pattern.kind == "inherited" else None


def _from_pattern(name: str, match: Match) -> Knob:
    if (inner := overridden_for_slot(match)) is None:
        kind, gives_text = _kind(match.pattern.kind), match.pattern.kind == _TEXT_EXPRESSION
        return Knob(name, kind, *_limits(kind), gives_text=gives_text, pattern=match.pattern.text)
    # Only policies and lists are read for each slot; SLOT1_MEMORY is an attribute of the site's own.
    base = knob(inner)
    if base is None or base.kind not in (Kind.EXPRESSION, Kind.LIST):
        base = Knob(name, Kind.TEXT)
    readers = frozenset({"STARTD"})
    return Knob(name, base.kind, read_by=readers, gives_text=base.gives_text, pattern=match.pattern.text)
