"""Finds the knob that a name was meant to be, and stays silent in doubt because sites invent macros."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from math import log
from string import digits

from condorlint.condor.knobs.catalogue import Kind, knob, overridden_for_slot
from condorlint.condor.knobs.patterns import (
    LONGEST_NAME,
    ListLookup,
    firm_match,
    matches,
    patterns,
    placeholders,
    without_prefixes,
)
from condorlint.condor.knobs.series import newest_version
from condorlint.condor.knobs.tables import table
from condorlint.condor.knobs.templates import is_template_name
from condorlint.model.spelling import differ_in_digits_only, near_words

Words = tuple[str, ...]
_DAEMON = "<S>"  # the pattern for a daemon's own program, which any name fits
# Names of attributes and submit commands that get written as knobs.
_MISTAKEN = {
    "LOCALCREDD": "CREDD_HOST",
    "RUNASOWNER": "STARTER_ALLOW_RUNAS_OWNER",
    "CLASSADUSERMAPNAMES": "SCHEDD_CLASSAD_USER_MAP_NAMES",
}
# How telling the words shared with a real knob must be: the sum of their -log(share of knobs with the word).
_TELLING = 9.0
_VERY_TELLING = 10.5


class _Index:
    """The knobs of the newest release."""

    def __init__(self) -> None:
        knobs = table("generated/knobs")
        newest = "{}.{}".format(*newest_version())
        self.names = {name for name, last in zip(knobs.keys, knobs.column(5), strict=True) if last == newest}
        self._sorted = sorted(self.names)
        text = " ".join(self._sorted)
        self.squeezed = dict(zip(text.replace("_", "").split(), self._sorted, strict=True))
        self.counts = Counter(text.replace("_", " ").split())
        self.fillers = placeholders()["S"].words | placeholders()["L"].words
        fixed = [part for pattern in patterns() for part in pattern.parts[::2]]
        fixed += [word for each in placeholders().values() for word in each.words]
        self.vocabulary = {word for text in fixed for word in text.split("_") if word}.union(self.counts)
        self._holding: dict[str, list[tuple[str, Words]]] = {}

    def holding(self, words: Words) -> list[tuple[str, Words]]:
        """The knobs that have the rarest of these words, with their own words."""
        word = min(words, key=self.counts.__getitem__)
        if self.counts[word] and word not in self._holding:
            self._holding[word] = [(name, tuple(name.split("_"))) for name in self._sorted if word in name]
        return self._holding.get(word, [])

    def with_one_more(self, words: Words) -> list[tuple[str, str]]:
        """The knobs that are these words and one other, with that word."""
        return [
            (name, word)
            for name, own in self.holding(words)
            if len(own) == len(words) + 1
            for at, word in enumerate(own)
            if own[:at] + own[at + 1 :] == words
        ]

    def has_only_known_words(self, name: str) -> bool:
        return all(
            word in self.vocabulary or word.isdigit() or word.rstrip(digits) in self.vocabulary
            for word in name.split("_")
        )

    def weight(self, words: Words) -> float:
        return sum(log(len(self.names) / max(self.counts[word], 1)) for word in words)

    def unexplained(self, name: str) -> int | None:
        """How many letters of the name the site chose, or None when it is no knob."""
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
    """Whether HTCondor builds this name, given the members of the host's lists (None where unknown)."""
    # A name that no list vouches for fits unless it looks like a slip for a real knob.
    verdicts = {
        match.is_listed(lookup)
        for form in without_prefixes(name)
        for match in matches(form)
        if match.pattern.text != _DAEMON or match.is_listed(lookup)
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
    spelling = {word.upper(): word for word in bare.split("_")}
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
    for slips in (1, 2):
        respelt = _respelt(words, slips, careful=own is not None or len(words) < 3)
        scored = [(free, other) for other in respelt if (free := index.unexplained(other)) is not None]
        # A name that already fits a pattern must gain a whole fixed word, not merely lose a letter.
        scored = [(free, other) for free, other in scored if own is None or free == 0 or free < own - 2]
        if scored:
            return min(scored, key=lambda pair: (pair[0], pair[1] not in index.names))[1]
        if slips == 1 and (found := _first_real(_regrouped(name))):
            return found
    if own is not None or len(words) < 2:
        return None
    if found := _reordered(words) or _first_meant(_reworded(words)) or _word_missing(words):
        return found
    chosen = [pair for match in matches(name) if match.pattern.text != _DAEMON for pair in match.chosen]
    if any(placeholder.name == "S" and may_name_a_daemon(text) for placeholder, text in chosen):
        return None  # COLLECTOR_VIEW_ARGS may belong to a daemon of the site's own
    return _word_added(words) or _word_replaced(words)


def may_name_a_daemon(name: str) -> bool:
    """Whether the name is free or holds a program's path, as the knob of a daemon's name does."""
    facts = knob(name)
    if facts is None or facts.pattern or facts.kind is Kind.PATH or name in placeholders()["S"].words:
        return True
    return (facts.default or "").startswith(("$(SBIN)", "$(LIBEXEC)", "$(BIN)"))


def _first_real(names: Iterable[str]) -> str | None:
    index = _index()
    return next(
        (name for name in filter(index.has_only_known_words, names) if index.unexplained(name) == 0), None
    )


def _first_meant(names: Iterable[str]) -> str | None:
    """The first that is a knob, or one of a family such as a cron job's or a group's."""
    return next((name for name in names if _index().unexplained(name) == 0 or _is_of_a_family(name)), None)


def _is_of_a_family(name: str) -> bool:
    match = firm_match(name)
    return match is not None and match.pattern.text.startswith(("STARTD_CRON_", "SCHEDD_CRON_", "GROUP_"))


def _with(words: Words, at: int, word: str) -> str:
    return "_".join((*words[:at], word, *words[at + 1 :]))


def _respelt(words: Words, slips: int, careful: bool) -> Iterator[str]:
    index = _index()
    for at, word in enumerate(words):
        is_word = word in index.vocabulary
        if slips == 2 and (is_word or len(word) < 8):
            continue
        for other in near_words(word, index.vocabulary, slips):
            swapped = sorted(word) == sorted(other)
            if len(words) == 1 and (is_word or len(other) < 6) and not (swapped and len(other) > 3):
                continue
            # GPU is no slip for CPU, nor GAMES for NAMES, and COLLECTORFE is a second collector.
            changed = len(word) == len(other) and not swapped
            if changed and (is_word or (careful and len(other) < 6)):
                continue
            if len(other) > 1 and not (slips == 2 and word.startswith(other)):
                yield _with(words, at, other)


def _regrouped(name: str) -> Iterator[str]:
    """The name with one underscore more or fewer, or with one in the place of a letter."""
    for at in range(1, len(name)):
        if name[at] == "_":
            yield name[:at] + name[at + 1 :]
        else:
            yield name[:at] + "_" + name[at:]
            if name[at].isalpha():
                yield name[:at] + "_" + name[at + 1 :]


def _reworded(words: Words) -> Iterator[str]:
    synonyms = [" ".join(row).split() for row in table("curated/synonyms").rows()]
    for at, word in enumerate(words):
        for alike in synonyms:
            if word in alike:
                yield from (_with(words, at, other) for other in alike)
    # JOB_TRANSFORMS for JOB_TRANSFORM_NAMES
    yield "_".join(words).removesuffix("S") + "_NAMES"


def _reordered(words: Words) -> str | None:
    if found := [name for name, own in _index().holding(words) if sorted(own) == sorted(words)]:
        return found[0]
    return _first_meant(
        "_".join((*words[:at], words[at + 1], words[at], *words[at + 2 :])) for at in range(len(words) - 1)
    )


def _only(names: list[str]) -> str | None:
    return names[0] if len(set(names)) == 1 else None


def _word_missing(words: Words) -> str | None:
    index = _index()
    if len(words) < 3 and index.weight(words) < _TELLING:
        return None
    found = index.with_one_more(words)
    if len(words) < 3:
        # ADMIN_EMAIL is no more the schedd's than any other daemon's.
        pattern = "_".join((_DAEMON, *words))
        found = [
            (name, word)
            for name, word in found
            if word not in index.fillers or all(match.pattern.text != pattern for match in matches(name))
        ]
    elif not found:
        ending = "".join(words)
        found = [(name, "") for name, own in index.holding(words[:1]) if "".join(own[1:]) == ending]
    return (
        _only([name for name, _ in found])
        or _only([name for name, word in found if word == "DEFAULT"])
        or _only([name for name, word in found if name.endswith(f"_{word}") and len(words) > 2])
    )


def _word_added(words: Words) -> str | None:
    index = _index()
    for at in reversed(range(len(words))):
        word, rest = words[at], words[:at] + words[at + 1 :]
        # MY_UID_DOMAIN and NEGOTIATOR_INTERVAL_2 are how sites name their own macros.
        if word not in (index.vocabulary if at else placeholders()["S"].words) or word.isdigit():
            continue
        of_a_daemon = at == 1 and words[0] in placeholders()["S"].words
        telling = len(rest) > 2 or (
            len(rest) == 2 and index.weight(words if of_a_daemon else rest) >= _TELLING
        )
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
            for other, word in index.with_one_more(rest)
            if other.startswith(words[0]) and not differ_in_digits_only(name, other)
        ]
    # A knob for another daemon or level is never suggested, but it does make the choice ambiguous.
    meant = _only([other for other, _ in found])
    return meant if meant and found[0][1] not in index.fillers else None
