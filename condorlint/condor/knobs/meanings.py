"""What a knob's value means: its unit, the numbers that do harm, its grammar, and what else it needs."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from condorlint.condor.knobs.tables import table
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

    daemon: str
    knobs: tuple[str, ...]
    word: str
    severity: Severity
    effect: str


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
def need_of(name: str) -> Need | None:
    for names, daemon, knobs, word, severity, effect in table("curated/needs").rows():
        if match := re.fullmatch(names, plain_name(name)):
            others = tuple(match.expand(knobs).split())
            return Need(daemon, others, match.expand(word), Severity.named(severity), effect)
    return None
