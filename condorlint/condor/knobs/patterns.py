"""Knob names that HTCondor builds at run time, such as SEC_<level>_ENCRYPTION."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from condorlint.condor.knobs.tables import table

ListLookup = Callable[[str], "list[str] | None"]
LONGEST_NAME = 200


class Placeholder(NamedTuple):
    name: str
    lists: tuple[str, ...]
    words: frozenset[str]

    def is_standard(self, text: str) -> bool:
        return text.isdigit() if self.name == "N" else text in self.words

    def allows(self, text: str) -> bool:
        if self.name == "N" or (self.words and not self.lists):
            return self.is_standard(text)
        return "." not in text or self.name in ("group", "any")


class Pattern(NamedTuple):
    text: str
    parts: tuple[str, ...]  # fixed text and placeholder names by turns, with fixed text at both ends
    kind: str
    loose: bool


class Match(NamedTuple):
    pattern: Pattern
    chosen: tuple[tuple[Placeholder, str], ...]  # what the site named itself: no standard word or number

    @property
    def loose(self) -> bool:
        """Whether a fit says little, as any FOO_LIMIT may be a concurrency limit and FOO_LOG a daemon's log."""
        return self.pattern.loose or any(placeholder.words for placeholder, _ in self.chosen)

    @property
    def free_length(self) -> int:
        return sum(len(text) for _, text in self.chosen)

    def is_listed(self, lookup: ListLookup) -> bool | None:
        """Whether the host's lists hold the chosen names; None when no known list decides it."""
        verdict: bool | None = True
        for placeholder, text in self.chosen:
            lists = [lookup(name) for name in placeholder.lists]
            if any(member.lstrip("+").upper() == text for members in lists for member in members or ()):
                continue
            # DAEMON_LIST decides for daemons; the other lists of daemons only add to it.
            if lists and None not in (lists[:1] if placeholder.words else lists):
                return False
            verdict = None
        return verdict


@cache
def placeholders() -> dict[str, Placeholder]:
    return {
        name: Placeholder(name, tuple(lists.split()), frozenset(words.split()))
        for name, lists, words in table("curated/placeholders").rows()
    }


@cache
def patterns() -> list[Pattern]:
    return [
        Pattern(text, tuple(text.replace(">", "<").split("<")), kind, bool(loose))
        for text, kind, loose in table("curated/patterns").rows()
    ]


@cache
def _by_ends() -> dict[tuple[str, str], list[Pattern]]:
    index = defaultdict(list)
    for pattern in patterns():
        index[pattern.parts[0][:3], pattern.parts[-1][-3:]].append(pattern)
    return dict(index)


def matches(name: str) -> list[Match]:
    """Every way in which an upper-case name fits a pattern, the most specific first."""
    if len(name) > LONGEST_NAME:
        return []
    index, head, tail = _by_ends(), name[:3], name[-3:]
    found = [
        Match(pattern, chosen)
        for ends in ((head, tail), (head, ""), ("", tail), ("", ""))
        for pattern in index.get(ends, ())
        if name.endswith(pattern.parts[-1])
        for chosen in _bind(pattern.parts, name)
    ]
    return sorted(found, key=lambda match: match.free_length)


def firm_match(name: str) -> Match | None:
    return next((match for match in matches(name) if not match.loose), None)


def _bind(parts: tuple[str, ...], text: str) -> Iterator[tuple[tuple[Placeholder, str], ...]]:
    if not text.startswith(parts[0]):
        return
    text = text[len(parts[0]) :]
    if len(parts) == 1:
        if not text:
            yield ()
        return
    placeholder, following = placeholders()[parts[1]], parts[2]
    end = text.find(following, 1) if following else len(text)
    while end > 0:
        value = text[:end]
        if placeholder.allows(value):
            own = () if placeholder.is_standard(value) else ((placeholder, value),)
            yield from (own + rest for rest in _bind(parts[2:], text[end:]))
        end = text.find(following, end + 1) if following else 0


def without_prefixes(name: str) -> list[str]:
    """The name in upper case, then with each `PREFIX.` taken off in turn, since group names hold dots too."""
    forms = [name.upper()]
    while "." in forms[-1] and len(forms) < 3:
        forms.append(forms[-1].partition(".")[2])
    return forms
