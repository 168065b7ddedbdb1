"""What a knob's value means: its unit, the numbers that do harm, its grammar and pitfalls, and what it needs."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from condorlint.condor.knobs.catalogue import Kind, knob
from condorlint.condor.knobs.paths import path_facts
from condorlint.condor.knobs.tables import table
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name


class Measure(NamedTuple):
    """A numeric knob's unit and the meaning of 0, each empty where there is nothing to say."""

    unit: str
    zero: str


class Harm(NamedTuple):
    """A range of numbers, and what it does on a host that runs the daemon."""

    lowest: float
    highest: float
    daemon: str
    severity: Severity
    effect: str


class Syntax(NamedTuple):
    """The grammar of a value, the words that it takes, and what a fault in it does."""

    grammar: str
    words: tuple[str, ...]
    severity: Severity
    effect: str


class Need(NamedTuple):
    """The knobs of which one must be `set`, `true` or have a word, and what happens otherwise."""

    where: str
    knobs: tuple[str, ...]
    word: str
    severity: Severity
    effect: str
    value: str  # a pattern, where only some values have the need


class Pitfall(NamedTuple):
    """A pattern of values that HTCondor takes otherwise than meant."""

    where: str
    value: str
    severity: Severity
    effect: str
    fix: str


def measure_of(name: str) -> Measure:
    return Measure(*table("curated/numbers").row(plain_name(name))[1:])


def harm_of(name: str) -> Harm | None:
    _, lowest, highest, daemon, severity, effect = table("curated/harmful").row(plain_name(name))
    if not effect:
        return None
    limits = float(lowest or -math.inf), float(highest or math.inf)
    return Harm(*limits, daemon, Severity.named(severity), effect)


@lru_cache(maxsize=8192)
def syntax_of(name: str) -> Syntax | None:
    for names, grammar, words, severity, effect in table("curated/grammars").rows():
        if re.fullmatch(names, plain_name(name)):
            return Syntax(grammar, tuple(words.split()), Severity.named(severity), effect)
    return None


@lru_cache(maxsize=8192)
def needs_of(name: str) -> tuple[Need, ...]:
    return tuple(
        Need(where, tuple(match.expand(knobs).split()), match.expand(word), Severity.named(severity), *rest)
        for names, where, knobs, word, severity, *rest in table("curated/needs").rows()
        if (match := re.fullmatch(names, plain_name(name)))
    )


@lru_cache(maxsize=8192)
def pitfalls_of(name: str) -> tuple[Pitfall, ...]:
    name, facts = plain_name(name), knob(name)
    is_path = bool(path_facts(name)) or (facts is not None and facts.kind is Kind.PATH)
    return tuple(
        Pitfall(where, value, Severity.named(severity), effect, fix)
        for names, where, value, severity, effect, fix in table("curated/pitfalls").rows()
        if re.fullmatch(names.replace("<path>", ".+") if is_path else names, name)
    )


def holds_on(host: Host, where: str) -> bool:
    """Whether the host has the daemons and the system that a row's `where` names."""
    return all(host.os == word if word.islower() else host.may_run(word) for word in where.split())


@lru_cache(maxsize=8192)
def readers_of(name: str) -> frozenset[str]:
    """The subsystems that act on a knob, or none if any may."""
    for names, readers in table("curated/readers").rows():
        if re.fullmatch(names, plain_name(name)):
            return frozenset(readers.split())
    facts = knob(name)
    return facts.read_by if facts else frozenset()
