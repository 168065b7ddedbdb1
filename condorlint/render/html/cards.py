"""What a page shows of each finding."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from condorlint.model.notices import Standing
from condorlint.model.report import Fact, Finding, Location
from condorlint.model.settings import Origin
from condorlint.render.html.page import shorten
from condorlint.render.terminal import counted
from condorlint.render.times import age

# A larger page would slow the browser down.
_MOST_IN_FULL = 500
_MOST_FACTS = 12
_MOST_EXCERPTS = 3
_BEFORE_MARK = 120


class Excerpt(NamedTuple):
    place: str
    number: int | None
    before: str
    marked: str
    after: str


@dataclass(frozen=True)
class Card:
    finding: Finding
    # The flag says whether the row is about the hosts at fault.
    facts: Sequence[tuple[Fact, bool]]
    excerpts: Sequence[Excerpt]
    left_out: int
    age: str = ""
    unconfirmed: str = ""


def cards_of(findings: Sequence[Finding]) -> list[Card]:
    return [_card(finding, index < _MOST_IN_FULL) for index, finding in enumerate(findings)]


def open_cards(standing: Standing) -> list[Card]:
    cards = []
    for card, each in zip(cards_of(standing.report.findings), standing.findings, strict=True):
        seconds = standing.time - each.first_seen
        where = (
            ""
            if len(each.unconfirmed) == len(each.since)
            else f" on {counted(len(each.unconfirmed), 'host')}"
        )
        unconfirmed = f"not confirmed by this run{where}" if each.unconfirmed else ""
        cards.append(
            replace(card, age=f"open for {age(seconds)}" if seconds > 0 else "new", unconfirmed=unconfirmed)
        )
    return cards


def _card(finding: Finding, in_full: bool) -> Card:
    affected = set(finding.affected)
    knobs = {knob.upper() for knob in finding.knobs}
    rows = [(fact, fact.name.upper() in knobs and affected.issuperset(fact.hosts)) for fact in finding.facts]
    # Only the lines at fault are quoted, since the table shows the other hosts' values.
    context = {fact.origin for fact, _ in rows} - {fact.origin for fact, blamed in rows if blamed}
    origins = {fact.origin for fact in finding.facts}
    places = {(at.file, at.line, at.column, at.text): at for at in finding.locations if at.host in affected}
    lines = [at for at in places.values() if _place(at) not in (context if at.text else origins)]
    facts = rows[: _MOST_FACTS if in_full else 0]
    excerpts = [_excerpt(at) for at in lines[: _MOST_EXCERPTS if in_full else 1]]
    return Card(finding, facts, excerpts, len(finding.facts) - len(facts) + len(lines) - len(excerpts))


def _place(at: Location) -> str:
    return str(Origin(at.file, at.line))


def _excerpt(at: Location) -> Excerpt:
    text = at.text or ""
    start = at.column - 1 if at.column else 0
    end = start + at.length if at.column else 0
    before = text[:start] if start <= _BEFORE_MARK else "…" + text[start - _BEFORE_MARK : start]
    return Excerpt(_place(at), at.line, before, shorten(text[start:end]), shorten(text[end:]))
