"""Finds the word that was probably meant."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

from rapidfuzz import process
from rapidfuzz.distance import OSA

_NO_DIGITS = str.maketrans("", "", "0123456789")


def closest(word: str, choices: Iterable[str], likeness: float = 0.7) -> str | None:
    """The choice that is most like the word in any letter case, if it reaches `likeness` (0 to 1)."""
    spellings = {choice.lower(): choice for choice in choices}
    alike = get_close_matches(word[:200].lower(), spellings, 1, likeness)
    return spellings[alike[0]] if alike else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """`; did you mean 'x'?`, or nothing when no choice is near."""
    meant = closest(word, choices)
    return f"; did you mean {meant!r}?" if meant else ""


def differ_in_digits_only(one: str, other: str) -> bool:
    return one.translate(_NO_DIGITS) == other.translate(_NO_DIGITS)


def within(one: str, other: str, slips: int) -> bool:
    """Whether so many added, dropped, changed or swapped letters turn one word into the other."""
    return OSA.distance(one, other, score_cutoff=slips) <= slips


def near_words(word: str, choices: Iterable[str], slips: int) -> list[str]:
    """The choices within so many slips of the word, shortest first, except those with only other digits."""
    found = process.extract(word, list(choices), scorer=OSA.distance, score_cutoff=slips, limit=None)
    others = (other for other, _, _ in found if not differ_in_digits_only(word, other))
    return sorted(others, key=lambda other: (len(other), other))
