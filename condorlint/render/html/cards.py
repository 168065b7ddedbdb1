"""What a page shows of each finding."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from condorlint.model.hostnames import in_natural_order
from condorlint.model.notices import OpenFinding, Standing
from condorlint.model.report import Fact, Finding, Location
from condorlint.render.evidence import MOST_EXCERPTS, MOST_ROWS, lines_to_quote, place_of
from condorlint.render.html.page import shorten
from condorlint.render.long_values import Parted, parted_fact
from condorlint.render.terminal import counted
from condorlint.render.times import age, moment

# A larger page would slow the browser down.
_MOST_IN_FULL = 500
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
    # Each with its value, and whether it is about the hosts at fault.
    facts: Sequence[tuple[Fact, Parted, bool]]
    excerpts: Sequence[Excerpt]
    left_out: int
    age: str = ""
    unconfirmed: str = ""
    # The hosts to which it spread last, and when.
    spread_to: Sequence[str] = ()
    spread: str = ""


def cards_of(findings: Sequence[Finding]) -> list[Card]:
    return [_card(finding, index < _MOST_IN_FULL) for index, finding in enumerate(findings)]


def open_cards(standing: Standing) -> list[Card]:
    cards = cards_of(standing.report.findings)
    return [_aged(card, each, standing.time) for card, each in zip(cards, standing.findings, strict=True)]


def resolved_cards(standing: Standing) -> list[Card]:
    return [Card(each.finding, (), (), 0, moment(each.time)) for each in standing.resolved]


def _aged(card: Card, opened: OpenFinding, now: float) -> Card:
    card = replace(card, age=f"open for {age(now - opened.first_seen)}" if now > opened.first_seen else "new")
    if unconfirmed := len(opened.unconfirmed):
        where = "" if unconfirmed == len(opened.since) else f" on {counted(unconfirmed, 'host')}"
        card = replace(card, unconfirmed=f"not confirmed by this run{where}")
    latest = max(opened.since.values(), default=0.0)
    if latest > opened.first_seen:
        hosts = in_natural_order(host for host, time in opened.since.items() if time == latest)
        card = replace(
            card, spread_to=hosts, spread="New on" if latest >= now else f"Spread {age(now - latest)} ago to"
        )
    return card


def _card(finding: Finding, in_full: bool) -> Card:
    affected, knobs = set(finding.affected), set(map(str.upper, finding.knobs))
    shown = finding.facts[: MOST_ROWS if in_full else 0]
    facts = [
        (fact, parted_fact(fact, shown), fact.name.upper() in knobs and affected.issuperset(fact.hosts))
        for fact in shown
    ]
    lines = lines_to_quote(finding if in_full else replace(finding, facts=()))
    excerpts = [excerpt_of(at) for at in lines[: MOST_EXCERPTS if in_full else 1]]
    return Card(finding, facts, excerpts, len(finding.facts) - len(facts) + len(lines) - len(excerpts))


def excerpt_of(at: Location) -> Excerpt:
    text = at.text or ""
    start = at.offset
    end = start + at.length if at.column else 0
    before = text[:start] if start <= _BEFORE_MARK else "…" + text[start - _BEFORE_MARK : start]
    return Excerpt(place_of(at), at.line, before, shorten(text[start:end]), shorten(text[end:]))
