"""How a knob's values compare between hosts, and what a change to it needs."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache

from condorlint.condor.knobs.catalogue import Kind, knob, overridden_for_slot
from condorlint.condor.knobs.patterns import firm_match, without_prefixes
from condorlint.condor.knobs.tables import table

_STARTED_AFRESH = frozenset({"SHADOW", "STARTER", "DAGMAN", "SUBMIT", "TOOL"})


class Trait(str, Enum):
    PER_HOST = "per-host"  # identity and addresses
    HARDWARE = "hardware"
    VOLATILE = "volatile"  # differs by process or user
    ORDERED = "ordered"  # a list whose order matters
    SET_LIKE = "set-like"  # a list whose order does not
    CASE_INSENSITIVE = "case-insensitive"
    AGREEMENT = "agreement"  # hosts must agree
    POLICY = "policy"
    HARMLESS = "harmless"  # the name may look secret, but the value is not


class Action(str, Enum):
    NOTHING = "nothing"  # each new tool, shadow, starter or DAGMan reads it afresh
    RECONFIG = "reconfig"
    RESTART = "restart"


@dataclass(frozen=True)
class Change:
    action: Action
    daemon: str | None = None  # which one to restart; MASTER takes every daemon with it
    certain: bool = True


@cache
def _wildcards(name: str) -> list[tuple[str, str, str]]:
    return [(key.partition("*")[0], key.partition("*")[2], key) for key in table(name).keys if "*" in key]


def _rows(table_name: str, name: str) -> list[list[str]]:
    """The rows for this name, for its pattern, then for each wildcard that it fits."""
    facts = knob(name)
    name = facts.name.upper() if facts else without_prefixes(name)[-1]
    keys = [name, (facts.pattern or "").upper() if facts else ""]
    keys += [
        key for head, tail, key in _wildcards(table_name) if name.startswith(head) and name.endswith(tail)
    ]
    return [table(table_name).row(key) for key in keys if key in table(table_name).keys]


@lru_cache(maxsize=8192)
def traits(name: str) -> frozenset[Trait]:
    found = {Trait(word) for _, words in _rows("curated/traits", name) for word in words.split()}
    facts = knob(name)
    if facts is None:
        # A site's own FOO_HOST or GROUP_FOO is not HTCondor's, whatever it resembles.
        return frozenset(found & {Trait.VOLATILE, Trait.HARDWARE, Trait.HARMLESS})
    match = firm_match(facts.name) if facts.pattern else None
    if match and (inner := overridden_for_slot(match)):
        found |= traits(inner)
    if facts.kind is Kind.LIST and Trait.ORDERED not in found:
        found.add(Trait.SET_LIKE)
    if facts.kind.is_boolean:
        found.add(Trait.CASE_INSENSITIVE)
    if facts.kind.is_boolean or facts.kind.is_number:
        found.add(Trait.HARMLESS)
    return frozenset(found)


def change_needs(name: str) -> Change:
    """What a change to the knob needs to take effect, which is a reconfig unless the facts say otherwise."""
    facts = knob(name)
    prefix = name.upper().partition(".")[0] if "." in name else None
    if prefix in _STARTED_AFRESH:
        return Change(Action.NOTHING)
    if facts is None:
        return Change(Action.RECONFIG)
    for _, action, daemon in _rows("curated/changes", name):
        if daemon == "MASTER" and prefix in ("STARTD", "SCHEDD", "COLLECTOR", "NEGOTIATOR"):
            daemon = prefix
        certain = action.removeprefix("probably-")
        if certain != "nothing" or facts.read_by <= _STARTED_AFRESH:
            return Change(Action(certain), daemon or None, certain=certain == action)
    afresh = facts.read_by and facts.read_by <= _STARTED_AFRESH
    return Change(Action.NOTHING if afresh else Action.RECONFIG)
