"""Finds the word that was probably meant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

_NO_DIGITS = str.maketrans("", "", "0123456789")


def closest(word: str, choices: Iterable[str], likeness: float = 0.7) -> str | None:
    """The choice that is most like the word in any letter case, if it reaches `likeness` (0 to 1)."""
    spellings = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:200].lower(), spellings, 1, likeness)
    return spellings[near[0]] if near else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """`; did you mean 'x'?`, or nothing when no choice is near."""
    meant = closest(word, choices)
    return f"; did you mean {meant!r}?" if meant else ""


def differ_in_digits_only(one: str, other: str) -> bool:
    return one.translate(_NO_DIGITS) == other.translate(_NO_DIGITS)


def within(one: str, other: str, slips: int) -> bool:
    """Whether so many added, dropped, changed or swapped letters turn one word into the other."""
    if abs(len(one) - len(other)) > slips:
        return False
    same = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if same is None:
        return True
    if not slips:
        return False
    one, other = one[same:], other[same:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(within(a, b, slips - 1) for a, b in rests)


class Speller:
    """An index of many words, in which to find those that are a typing slip or two from another."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for word in sorted(words):
            self._by_length[len(word)].append(word)

    def near(self, word: str, slips: int) -> list[str]:
        # A slip spoils one piece, or two if it swaps the letters at a cut, so one of these stays whole.
        count = 2 * slips + 1
        pieces = {word[len(word) * at // count : len(word) * (at + 1) // count] for at in range(count)}
        letters = frozenset(word)
        found = []
        for length in range(len(word) - slips, len(word) + slips + 1):
            words = self._by_length.get(length, ())
            found += [
                other
                for other in sorted({other for piece in pieces for other in words if piece in other})
                if len(letters.symmetric_difference(other)) <= 2 * slips
                and within(word, other, slips)
                and not differ_in_digits_only(word, other)
            ]
        return found
