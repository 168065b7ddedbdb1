"""Sets of host names written short: ranges, folded lists and patterns."""

from __future__ import annotations

import bisect
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from condorlint.model.addresses import ip_of
from condorlint.model.errors import InputError

MAX_RANGE_HOSTS = 100_000

_NUMBER = re.compile(r"([0-9]{1,18})")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_SPAN = re.compile(r"([0-9]{1,18}|[a-z])(?:[:-]([0-9]{1,18}|[a-z])(?::([0-9]{1,9}))?)?", re.IGNORECASE)
_LIST_ITEM = re.compile(r"(?:\[[^\[\]]*\]|[^,\s])+")
_IPV6 = re.compile(r"\w*:[\w:.]+(%[\w.-]+)?")
_COLON_ITEM = re.compile(r"(?:\[[^\[\]]*\]|[^:])+")


def natural_key(name: str) -> tuple[tuple[str | int, ...], str]:
    """A sort key that puts ep2 before ep10."""
    parts = _NUMBER.split(name.lower())
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts)), name


def in_natural_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=natural_key))


def expand_range(pattern: str) -> list[str]:
    """Every name in `ep[001:200]`, `rack[a:c]-[1:9:2]`, `ep[007-009,012]` or a plain name."""
    if "[" not in pattern and "]" not in pattern:
        return [pattern]
    if pattern[0] + pattern[-1] == "[]" and is_ipv6(pattern[1:-1]):
        return [pattern[1:-1]]
    return ["".join(parts) for parts in itertools.product(*_choices(pattern))]


def _choices(pattern: str) -> list[list[str]]:
    """The literal pieces of a pattern, at even places, and what each bracket stands for, at odd ones."""
    pieces = _BRACKETS.split(pattern)
    if any("[" in literal or "]" in literal for literal in pieces[0::2]):
        raise InputError(f"{pattern!r} has an unmatched bracket; a range looks like ep[001:200]")
    brackets = [[_span(text.strip(), pattern) for text in piece.split(",")] for piece in pieces[1::2]]
    count = math.prod(sum(len(span.values) for span in spans) for spans in brackets)
    if count > MAX_RANGE_HOSTS:
        raise InputError(f"{pattern!r} stands for more than the limit of {MAX_RANGE_HOSTS:,} hosts")
    choices = [[piece] for piece in pieces]
    choices[1::2] = [[text for span in spans for text in span.texts()] for spans in brackets]
    return choices


@dataclass(frozen=True)
class _Range:
    values: range
    width: int | None  # None for letters

    def texts(self) -> Iterator[str]:
        return (chr(value) if self.width is None else str(value).zfill(self.width) for value in self.values)


def _span(text: str, pattern: str) -> _Range:
    found = _SPAN.fullmatch(text)
    if not found:
        raise InputError(f"{pattern!r}: [{text}] is not a range such as [001:200], [1:9:2] or [a:f]")
    first, last, step = found[1], found[2] or found[1], int(found[3] or 1)
    if first.isdigit() != last.isdigit():
        raise InputError(f"{pattern!r}: [{text}] mixes a number and a letter")
    if first.isdigit():
        start, end, width = int(first), int(last), len(first)
        if len(last) != width and any(len(bound) > 1 and bound[0] == "0" for bound in (first, last)):
            raise InputError(f"{pattern!r}: with leading zeros, both ends of [{text}] need the same width")
    else:
        start, end, width = ord(first.lower()), ord(last.lower()), None
    if start > end:
        raise InputError(f"{pattern!r}: [{text}] runs backwards")
    if step == 0:
        raise InputError(f"{pattern!r}: [{text}] has a step of zero")
    return _Range(range(start, end + 1, step), width)


def fold(names: Iterable[str]) -> str:
    """The names as a short pattern in natural order, such as `cm.example.org, ep[007-009,012].example.org`."""
    families: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for name in set(names):
        # Brackets in an IPv6 address would not read back.
        parts = [name] if ":" in name else _NUMBER.split(name)
        families[tuple(parts[0::2])].append(parts)
    entries = [entry for family in families.values() for entry in _fold_family(family)]
    return ", ".join(text for _, text in sorted(entries, key=lambda entry: natural_key(entry[0])))


def _fold_family(family: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Fold names that differ only in their numbers, on the number that leaves the fewest entries."""
    if len(family) == 1:
        name = "".join(family[0])
        yield name, name
        return
    places = reversed(range(1, len(family[0]), 2))
    for (before, after), numbers in min((_around(family, place) for place in places), key=len).items():
        numbers.sort(key=lambda number: (len(number), number))
        first = before + numbers[0] + after
        yield first, first if len(numbers) == 1 else f"{before}[{_runs(numbers)}]{after}"


def _around(family: list[list[str]], place: int) -> dict[tuple[str, str], list[str]]:
    numbers = defaultdict(list)
    for parts in family:
        numbers["".join(parts[:place]), "".join(parts[place + 1 :])].append(parts[place])
    return numbers


def _runs(numbers: list[str]) -> str:
    runs: list[list[str]] = []
    for number in numbers:
        if runs and _continues(runs[-1][0], runs[-1][1], number):
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join(first if first == last else f"{first}-{last}" for first, last in runs)


def _continues(first: str, last: str, number: str) -> bool:
    if len(first) > 1 and first[0] == "0" and len(number) != len(first):
        return False
    return number == str(int(last) + 1).zfill(len(first))


def short_names(names: Iterable[str]) -> dict[str, str]:
    """The whole name for each lower-case name without a domain that only one of these hosts has."""
    sharing = defaultdict(list)
    for name in set(names):
        sharing[name.lower().partition(".")[0]].append(name)
    # The first number of an address is no name.
    return {short: whole[0] for short, whole in sharing.items() if len(whole) == 1 and not short.isdigit()}


class HostIndex:
    """Finds the hosts that an Ansible-style pattern, such as `workers,&linux,!ep[007-009]`, selects."""

    def __init__(self, groups: Mapping[str, Iterable[str]]) -> None:
        """Takes the groups of each host, by its name."""
        self._groups = groups
        self._labels = sorted(
            (label.lower(), name) for name in groups for label in ("all", name, *groups[name])
        )
        # A group keeps its name even where a host has the same short one.
        taken = {label for label, _ in self._labels}
        self._short = {whole: short for short, whole in short_names(groups).items() if short not in taken}

    def select(self, pattern: str) -> tuple[str, ...]:
        found: set[str] = set()
        parsed = compile_pattern(pattern)
        # Only hosts with a label that starts as the pattern does are tried.
        for start in parsed.included.starts:
            at = bisect.bisect_left(self._labels, (start,))
            while at < len(self._labels) and self._labels[at][0].startswith(start):
                found.add(self._labels[at][1])
                at += 1
        return in_natural_order(name for name in found if self._is_selected(name, parsed))

    def _is_selected(self, name: str, pattern: HostPattern) -> bool:
        labels = {label.lower() for label in ("all", name, *self._groups[name])}
        return pattern.selects(labels, self._short.get(name))


@dataclass(frozen=True)
class _Term:
    names: frozenset[str] = frozenset()
    globs: tuple[re.Pattern[str], ...] = ()
    # Each label that it hits begins with one of these.
    starts: frozenset[str] = frozenset()

    def hits(self, labels: set[str], short_name: str | None) -> bool:
        if short_name in self.names or any(label in self.names for label in labels):
            return True
        return any(glob.fullmatch(label) for glob in self.globs for label in labels - {"all"})


@dataclass(frozen=True)
class HostPattern:
    included: _Term
    required: tuple[_Term, ...]
    excluded: _Term

    def selects(self, labels: set[str], short_name: str | None) -> bool:
        return (
            self.included.hits(labels, short_name)
            and all(term.hits(labels, short_name) for term in self.required)
            and not self.excluded.hits(labels, short_name)
        )


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> HostPattern:
    """The parsed pattern, or an InputError if it is malformed."""
    by_sign: dict[str, list[str]] = {"": [], "&": [], "!": []}
    for item in _items(pattern.lower()):
        sign = item[0] if item[0] in "&!" else ""
        text = item[len(sign) :]
        if not text or text[0] in "&!":
            raise InputError(f"{pattern!r}: {sign} must be followed directly by a host, group or glob")
        if text[0] == "~":
            raise InputError(f"{pattern!r}: regular expressions are not supported; use * and ? or a range")
        by_sign[sign].append(text)
    if not any(by_sign.values()):
        raise InputError(f"the host pattern {pattern!r} is empty")
    required = tuple(_term([text]) for text in by_sign["&"])
    return HostPattern(_term(by_sign[""] or ["all"]), required, _term(by_sign["!"]))


def _items(pattern: str) -> Iterator[str]:
    for item in _LIST_ITEM.findall(pattern):
        yield from [item] if is_ipv6(item.lstrip("&!")) else _COLON_ITEM.findall(item)


def _term(texts: list[str]) -> _Term:
    names: set[str] = set()
    starts: set[str] = set()
    globs = []
    for text in texts:
        if "*" in text or "?" in text:
            globs.append(re.compile("".join(map(_any_of, _choices(re.sub(r"\*+", "*", text))))))
            starts.add(re.split(r"[*?\[]", text)[0])
        else:
            names.update(expand_range(text))
    return _Term(frozenset(names), tuple(globs), frozenset(names | starts))


def _any_of(texts: list[str]) -> str:
    return "(?:" + "|".join(map(re.escape, texts)).replace(r"\*", ".*").replace(r"\?", ".") + ")"


def is_ipv6(text: str) -> bool:
    return _IPV6.fullmatch(text) is not None and ip_of(text) is not None
