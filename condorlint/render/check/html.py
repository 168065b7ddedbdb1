"""The report as one web page that needs nothing else."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.model.notices import Standing
from condorlint.model.report import Report, Severity
from condorlint.render.html.cards import Card, cards_of, open_cards, resolved_cards
from condorlint.render.html.drift_map import drift_maps
from condorlint.render.html.page import fill
from condorlint.render.html.trend import Chart, chart_of
from condorlint.render.terminal import Style, counted
from condorlint.render.times import read_at


def render(report: Report, style: Style) -> str:
    return _page(report, cards_of(report.findings), read_at(report))


def render_standing(standing: Standing) -> str:
    return _page(
        standing.report,
        open_cards(standing),
        standing.time,
        chart_of(standing.trend),
        resolved_cards(standing),
    )


def _page(
    report: Report,
    cards: Sequence[Card],
    time: float,
    trend: Chart | None = None,
    resolved: Sequence[Card] = (),
) -> str:
    return fill(
        "report.html",
        report=report,
        headline=_headline(report),
        affected=len({host for finding in report.findings for host in finding.affected}),
        cards=cards,
        time=time,
        maps=drift_maps(report.snapshot.hosts if report.snapshot else ()),
        trend=trend,
        resolved=resolved,
    )


def _headline(report: Report) -> str:
    grave = (Severity.ERROR, Severity.WARNING)
    found = " and ".join(counted(report.count(each), str(each)) for each in grave if report.count(each))
    found = found or ("No errors or warnings" if report.findings else "No findings")
    unread = f", {len(report.incomplete_hosts)} of them not fully read" if report.incomplete else ""
    return f"{found} in {counted(len(report.hosts), 'host')}{unread}"
