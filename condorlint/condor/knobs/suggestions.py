"""Did-you-mean for knob names. Sites are free to invent macros, so it prefers silence to a guess."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from math import log

from condorlint.condor.knobs.catalogue import knob, overridden_for_slot
from condorlint.condor.knobs.patterns import (
    LONGEST_NAME,
    ListLookup,
    firm_match,
    matches,
    patterns,
    placeholders,
    without_prefixes,
)
from condorlint.condor.knobs.series import lifetime
from condorlint.condor.knobs.spelling import Speller, differ_in_digits_only
from condorlint.condor.knobs.tables import table
from condorlint.condor.knobs.templates import is_template_name

Words = tuple[str, ...]
# Names of attributes and submit commands that get written as knobs.
_MISTAKEN = {"LOCALCREDD": "CREDD_HOST", "RUNASOWNER": "STARTER_ALLOW_RUNAS_OWNER"}
# How telling the words shared with a real knob must be: the sum of their -log(share of knobs with the word).
_TELLING = 9.0
_VERY_TELLING = 10.5


class _Index:
    """The knobs of the newest release."""

    def __init__(self) -> None:
        rows = table("generated/knobs").rows()
        self.names = {row[0].upper() for row in rows if lifetime(row[4], row[5]).removed_in is None}
        self.squeezed = {name.replace("_", ""): name for name in sorted(self.names)}
        self.counts = Counter(word for name in self.names for word in set(name.split("_")))
        self.fillers = {word for each in placeholders().values() for word in each.words}
        fixed = [*self.fillers, *(part for pattern in patterns() for part in pattern.parts[::2])]
        self.vocabulary = {word for text in fixed for word in text.split("_") if word}.union(self.counts)
        self.speller = Speller(self.vocabulary)
        self.by_words: dict[Words, list[str]] = defaultdict(list)
        self.less_one_word: dict[Words, list[tuple[str, str]]] = defaultdict(list)
        for name in sorted(self.names):
            words = tuple(name.split("_"))
            self.by_words[tuple(sorted(words))].append(name)
            for at, word in enumerate(words):
                self.less_one_word[words[:at] + words[at + 1 :]].append((name, word))

    def weight(self, words: Words) -> float:
        return sum(log(len(self.names) / max(self.counts[word], 1)) for word in words)

    def unexplained(self, name: str) -> int | None:
        """How many of its letters the site chose; None when it is no knob."""
        if name in self.names:
            return 0
        match = firm_match(name)
        if match is None:
            return None
        return 0 if overridden_for_slot(match) in self.names else match.free_length


@cache
def _index() -> _Index:
    return _Index()


def fits_pattern(name: str, lookup: ListLookup) -> bool:
    """Whether HTCondor builds this name, given the host's lists.

    `lookup` gives the members of a list knob, or None when they are unknown, as in a fragment. A name that
    no list vouches for fits unless it looks like a slip for a real knob.
    """
    verdicts = {
        match.is_listed(lookup)
        for form in without_prefixes(name)
        for match in matches(form)
        if match.pattern.text != "<S>" or match.is_listed(lookup)
    }
    return True in verdicts or (None in verdicts and suggest(name) is None)


@lru_cache(maxsize=8192)
def suggest(name: str) -> str | None:
    """The real knob that this name is probably meant to be, with the name's own prefix."""
    facts = knob(name)
    if len(name) > LONGEST_NAME or (facts and not facts.pattern):
        return None
    bare = name[-len(facts.name) :] if facts else name.rpartition(".")[2]
    if is_template_name(bare) or not (found := _closest(bare.upper())):
        return None
    spelling = {word.upper(): word for word in bare.split("_") if word.upper() not in _index().vocabulary}
    literal = table("generated/knobs").row(found)[0]
    return name[: -len(bare)] + (literal or "_".join(spelling.get(word, word) for word in found.split("_")))


def _closest(name: str) -> str | None:
    index, words = _index(), tuple(name.split("_"))
    own = index.unexplained(name)
    if own == 0:
        return None
    squeezed = name.replace("_", "")
    if found := _MISTAKEN.get(squeezed) or index.squeezed.get(squeezed):
        return found
    for candidates in (_respelt(words, 1), _regrouped(name), _respelt(words, 2)):
        scored = [(free, other) for other in candidates if (free := index.unexplained(other)) is not None]
        # A name that already fits a pattern must gain a whole fixed word, not merely lose a letter.
        scored = [(free, other) for free, other in scored if own is None or free == 0 or free < own - 2]
        if scored:
            return min(scored, key=lambda pair: (pair[0], pair[1] not in index.names))[1]
    if own is not None or len(words) < 2:
        return None
    return _reordered(words) or _word_missing(words) or _word_added(words) or _word_replaced(words)


def _respelt(words: Words, slips: int) -> Iterator[str]:
    index = _index()
    for at, word in enumerate(words):
        is_word = word in index.vocabulary
        if slips == 2 and (is_word or len(word) < 8):
            continue
        for other in index.speller.near(word, slips):
            swapped = sorted(word) == sorted(other)
            if len(words) == 1 and (is_word or len(other) < 7) and not (swapped and len(other) > 3):
                continue
            # GPU is no slip for CPU, nor is one short word for another in a short name.
            changed = len(word) == len(other) and not swapped
            if (changed and is_word) or (len(words) < 3 and len(other) < 4 and changed) or len(other) < 2:
                continue
            yield "_".join((*words[:at], other, *words[at + 1 :]))


def _regrouped(name: str) -> Iterator[str]:
    """With one underscore more or fewer."""
    for at in range(1, len(name)):
        yield name[:at] + (name[at + 1 :] if name[at] == "_" else "_" + name[at:])


def _reordered(words: Words) -> str | None:
    if found := _index().by_words.get(tuple(sorted(words))):
        return found[0]
    swaps = (
        "_".join((*words[:at], words[at + 1], words[at], *words[at + 2 :])) for at in range(len(words) - 1)
    )
    return next((other for other in swaps if len(words) > 2 and _index().unexplained(other) == 0), None)


def _only(found: list[tuple[str, str]]) -> str | None:
    found = [pair for pair in found if pair[1] == "DEFAULT"] or found
    return found[0][0] if len({name for name, _ in found}) == 1 else None


def _word_missing(words: Words) -> str | None:
    index = _index()
    if len(words) < 3 and index.weight(words) < _TELLING:
        return None
    return _only(index.less_one_word.get(words, []))


def _word_added(words: Words) -> str | None:
    index = _index()
    for at in reversed(range(len(words))):
        word, rest = words[at], words[:at] + words[at + 1 :]
        # MY_UID_DOMAIN and NEGOTIATOR_INTERVAL_2 are how sites name their own macros.
        if (
            word not in index.vocabulary
            or word.isdigit()
            or (at == 0 and word not in placeholders()["S"].words)
        ):
            continue
        telling = len(rest) > 2 or (len(rest) == 2 and index.weight(rest) >= _TELLING)
        if telling and index.unexplained("_".join(rest)) == 0:
            return "_".join(rest)
    return None


def _word_replaced(words: Words) -> str | None:
    index, name = _index(), "_".join(words)
    found = []
    for at in range(1, len(words)):
        rest = words[:at] + words[at + 1 :]
        if len(rest) < 2 or index.weight(rest) < _VERY_TELLING or words[at].isdigit():
            continue
        found += [
            (other, word)
            for other, word in index.less_one_word.get(rest, ())
            if word not in index.fillers
            and other.startswith(words[0])
            and not differ_in_digits_only(name, other)
        ]
    return _only(found)
