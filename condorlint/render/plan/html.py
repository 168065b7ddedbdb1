"""A plan as one web page."""

from __future__ import annotations

from condorlint.model.plan import Plan
from condorlint.render.html.cards import cards_of
from condorlint.render.html.page import fill
from condorlint.render.plan import jobs
from condorlint.render.terminal import Style, counted
from condorlint.render.times import read_at


def render(plan: Plan, style: Style, passes: bool | None = None) -> str:
    summary = _summary(plan)
    return fill(
        "plan.html",
        plan=plan,
        report=plan.report,
        headline={True: "The change passes", False: "The change does not pass", None: summary}[passes],
        summary=summary,
        passes=passes,
        time=read_at(plan.report),
        cards_of=cards_of,
        effects=jobs.sentences(plan),
    )


def _summary(plan: Plan) -> str:
    count = len(plan.report.findings)
    unproven = len({entry.host for entry in plan.unproven})
    headline = f"The change introduces {counted(count, 'finding') if count else 'no finding'}"
    if unproven:
        return f"{headline}, and is not proved on {counted(unproven, 'host')}"
    return headline + (" in what could be read" if plan.report.incomplete else "")
