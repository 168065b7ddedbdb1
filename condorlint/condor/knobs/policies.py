"""The knobs that daemons evaluate against ads, the knobs that switch them off, and the types of attributes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from fnmatch import fnmatchcase
from functools import lru_cache
from math import inf

from condorlint.condor.knobs.catalogue import Kind, knob
from condorlint.condor.knobs.tables import table
from condorlint.model.settings import plain_name

NO_AD = "nothing"
ANY_AD = "any"
_FOR_ONE_SLOT = re.compile(r"^SLOT(?:_TYPE_)?\d+_")
_FOR_ONE_UNIVERSE = re.compile(r"(?<!^APPEND_REQ)_(?:VANILLA|VM)$")


class Type(str, Enum):
    TRUTH = "truth"
    TEXT = "text"
    NUMBER = "number"
    RANK = "rank"  # a number, for which a truth value does as well
    BYTES = "bytes"
    KIB = "KiB"
    MIB = "MiB"
    SECONDS = "seconds"
    DATE = "date"
    PAST = "past"

    @property
    def is_number(self) -> bool:
        return self not in (Type.TRUTH, Type.TEXT)


@dataclass(frozen=True)
class AttributeType:
    ad: str
    type: Type
    minimum: float
    maximum: float
    # The values that it is known to take, and whether there may be others.
    values: tuple[int | str, ...]
    is_open: bool
    absent_until_run: bool
    is_optional: bool
    is_whole: bool


@dataclass(frozen=True)
class PolicyKnob:
    daemon: str
    # The ads behind MY and TARGET: "job", "machine", a daemon's own, "group", "token", NO_AD or ANY_AD.
    my: str
    target: str
    gives: Type | None
    admits_jobs: bool = False
    acts_on_jobs: bool = False
    # The only values that some attributes, by lower-case name, have when it is evaluated.
    sees: Mapping[str, list[str]] = field(default_factory=dict)
    if_never_true: str = ""

    def ads_behind(self, scope: str | None) -> tuple[str, ...]:
        """The ads in which a name with this scope is looked up."""
        ads = {"MY": (self.my,), "TARGET": (self.target,), None: (self.my, self.target)}[scope]
        return tuple(ad for ad in dict.fromkeys(ads) if ad != NO_AD)

    def attribute(self, scope: str | None, name: str) -> AttributeType | None:
        """The type of a standard attribute, if the scope leads to the ad that has it."""
        facts = attribute_type(name)
        return facts if facts and {facts.ad, ANY_AD, "master"}.intersection(self.ads_behind(scope)) else None


@dataclass(frozen=True)
class Switch:
    """The knobs that decide whether a daemon looks at a policy at all."""

    daemon: str
    off_when: str
    # Whether a site that sets those knobs itself has chosen to switch the policy off.
    may_be_meant: bool
    effect: str
    remedy: str


def general_name(name: str) -> str:
    """The name without its daemon, slot and universe, such as SUSPEND for SLOT1_SUSPEND_VANILLA."""
    return _FOR_ONE_UNIVERSE.sub("", _FOR_ONE_SLOT.sub("", plain_name(name)))


def _rows(source: str, name: str) -> list[list[str]]:
    facts, rows, general = knob(name), table(source), general_name(name)
    if facts is None or (facts.kind is not Kind.EXPRESSION and general not in rows.keys):
        return []
    return [row for row in rows.rows() if fnmatchcase(general, row[0]) or fnmatchcase(name.upper(), row[0])]


@lru_cache(maxsize=4096)
def policy_knob(name: str) -> PolicyKnob | None:
    if not (rows := _rows("curated/policies", name)):
        return None
    _, daemon, my, target, gives, role, sees, if_never_true = rows[0]
    seen = {name.lower(): values.split(",") for name, values in (each.split("=") for each in sees.split())}
    return PolicyKnob(daemon, my, target, Type(gives), role == "admits", role == "acts", seen, if_never_true)


@lru_cache(maxsize=4096)
def switches_of(name: str) -> list[Switch]:
    return [
        Switch(daemon, off_when, if_set == "meant", effect, remedy)
        for _, daemon, off_when, if_set, effect, remedy in _rows("curated/switches", name)
    ]


@lru_cache(maxsize=4096)
def attribute_type(attribute: str) -> AttributeType | None:
    name, ad, kind, values, absent, whole = table("curated/attribute_types").row(attribute.upper())
    if not name:
        return None
    low, is_range, high = values.partition("..")
    words = [] if is_range else values.split()
    return AttributeType(
        ad,
        Type(kind),
        minimum=int(low) if is_range else -inf,
        maximum=int(high) if high else inf,
        values=tuple(int(word) if word.isdigit() else word for word in words if word != "*"),
        is_open=not words or "*" in words,
        absent_until_run=absent == "until-run",
        is_optional=absent == "optional",
        is_whole=bool(whole) or Type(kind) in (Type.DATE, Type.PAST),
    )
