"""The known symptoms: lines of daemons' logs, and what becomes of jobs."""

from __future__ import annotations

import re
from calendar import timegm
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from condorlint.condor.knobs.tables import table

# A daemon may print a job's attributes, or quote a user. What follows `=` or `"` is not its own word.
_OWN_WORDS = '^[^="]*'
_DATE = re.compile(r"([01]\d)/([0-3]\d)/(\d\d) (\d\d):(\d\d):(\d\d)", re.ASCII)
_SECONDS = re.compile(r"\(?(\d{10})\b", re.ASCII)


@dataclass(frozen=True)
class Symptom:
    """A row of rules/facts/curated/symptoms.tsv, which describes the fields."""

    name: str
    rule: str
    subsystems: str
    lines_kept: int
    pattern: str
    hold_codes: tuple[str, ...]
    meaning: str
    knobs: str
    rules: tuple[str, ...]

    def in_line(self, line: str) -> re.Match[str] | None:
        return re.match(f"{_OWN_WORDS}(?:{self.pattern})", line)

    def in_hold(self, code: str | None, subcode: str | None) -> bool:
        return code in self.hold_codes or f"{code}.{subcode}" in self.hold_codes

    def is_explained_by(self, knob: str) -> bool:
        return re.fullmatch(self.knobs, knob) is not None


@cache
def symptoms() -> dict[str, Symptom]:
    return {symptom.name: symptom for symptom in _rows()}


def _rows() -> Iterator[Symptom]:
    for row in table("curated/symptoms").rows():
        name, rule, logs, kept, pattern, codes, meaning, knobs, rules, _source = row
        yield Symptom(
            name, rule, logs, int(kept or 0), pattern, (*codes.split(),), meaning, knobs, (*rules.split(),)
        )


def symptom_in(line: str) -> tuple[Symptom, re.Match[str]] | None:
    found = ((each, match) for each in symptoms().values() if each.pattern and (match := each.in_line(line)))
    return next(found, None)


@cache
def log_patterns() -> str:
    """One line for each symptom that shows in a log, as the probes read them."""
    return "\n".join(
        f"^({each.subsystems})$\t{each.lines_kept}\t{_OWN_WORDS}({each.pattern})"
        for each in symptoms().values()
        if each.pattern
    )


def written_at(line: str, utc_offset: int) -> int | None:
    """The time of a log's line, unless the site has its own DEBUG_TIME_FORMAT."""
    if seconds := _SECONDS.match(line):
        return int(seconds[1])
    if date := _DATE.match(line):
        month, day, year, *time = map(int, date.groups())
        if 1 <= month <= 12:
            return timegm((2000 + year, month, day, *time)) - utc_offset
    return None
