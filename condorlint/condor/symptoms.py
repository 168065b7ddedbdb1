"""The known symptoms: lines of daemons' logs, and what becomes of jobs."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from condorlint.condor.knobs.tables import table

# The processes that daemons start for each job, which have logs of their own.
CHILDREN = {"SCHEDD": "SHADOW", "STARTD": "STARTER"}
# A daemon may print a job's attributes, or quote a user. What follows `=` or `"` is not its own word.
_OWN_WORDS = '^[^="]*'
_GROUP_NAME = re.compile(r"\?P<\w+>")


@dataclass(frozen=True)
class Symptom:
    """A row of rules/facts/curated/symptoms.tsv, which describes the fields."""

    name: str
    rule: str
    subsystems: str
    lines_kept: int
    pattern: str
    times: int
    peer: str
    over_with: str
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
    return {row[0]: _symptom(row) for row in table("curated/symptoms").rows()}


def _symptom(row: list[str]) -> Symptom:
    name, rule, logs, kept, pattern, times, peer, over_with, codes, meaning, knobs, rules, _source = row
    in_logs = logs, int(kept or 0), pattern, int(times or 0), peer, over_with
    return Symptom(name, rule, *in_logs, tuple(codes.split()), meaning, knobs, tuple(rules.split()))


@cache
def symptoms_in_log_of(subsystem: str) -> list[Symptom]:
    return [each for each in symptoms().values() if subsystem in each.subsystems.split("|")]


@cache
def log_patterns() -> str:
    """One line for each symptom that shows in a log, as the probes read them."""
    return "\n".join(
        f"^({each.subsystems})$\t{each.lines_kept}\t{_OWN_WORDS}({_GROUP_NAME.sub('', each.pattern)})"
        for each in symptoms().values()
        if each.pattern
    )
