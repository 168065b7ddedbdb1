"""The knobs that daemons evaluate against ads, the knobs that switch them off, and the types of attributes."""

from __future__ import annotations

import re
from dataclasses import dataclass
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


@dataclass(frozen=True)
class PolicyKnob:
    daemon: str
    # The ads behind MY and TARGET: "job", "machine", "schedd", NO_AD or ANY_AD.
    my: str
    target: str
    gives: Type
    admits_jobs: bool
    acts_on_jobs: bool
    # The only values of JobStatus that it is evaluated for, or empty for all.
    statuses: tuple[int, ...]
    if_never_true: str

    def ads_behind(self, scope: str | None) -> tuple[str, ...]:
        return {"MY": (self.my,), "TARGET": (self.target,), None: (self.my, self.target)}[scope]

    def attribute(self, scope: str | None, name: str) -> AttributeType | None:
        """The type of a standard attribute, if the scope leads to the ad that has it."""
        facts = _attribute_type(name.upper())
        return facts if facts and {facts.ad, ANY_AD}.intersection(self.ads_behind(scope)) else None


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


def _row(source: str, name: str) -> list[str] | None:
    facts, rows, general = knob(name), table(source), general_name(name)
    if facts is None or (facts.kind is not Kind.EXPRESSION and general not in rows.keys):
        return None
    return next((rows.row(pattern) for pattern in rows.keys if fnmatchcase(general, pattern)), None)


@lru_cache(maxsize=4096)
def policy_knob(name: str) -> PolicyKnob | None:
    if (row := _row("curated/policies", name)) is None:
        return None
    _, daemon, my, target, gives, role, statuses, if_never_true = row
    seen = tuple(map(int, statuses.split()))
    return PolicyKnob(daemon, my, target, Type(gives), role == "admits", role == "acts", seen, if_never_true)


@lru_cache(maxsize=4096)
def switch_of(name: str) -> Switch | None:
    if (row := _row("curated/switches", name)) is None:
        return None
    _, daemon, off_when, if_set, effect, remedy = row
    return Switch(daemon, off_when, if_set == "meant", effect, remedy)


@lru_cache(maxsize=4096)
def _attribute_type(key: str) -> AttributeType | None:
    name, ad, kind, values, absent = table("curated/attribute_types").row(key)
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
    )
