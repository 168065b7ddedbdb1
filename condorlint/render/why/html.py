"""A job's stages as one web page."""

from __future__ import annotations

from condorlint.model.explanation import STAGES, Explanation
from condorlint.render.html.cards import excerpt_of
from condorlint.render.html.page import fill
from condorlint.render.terminal import Style
from condorlint.render.why import wording


def render(explanation: Explanation, style: Style) -> str:
    headlines = dict.fromkeys(map(wording.headline, explanation.jobs))
    return fill(
        "why.html",
        explanation=explanation,
        headline=next(iter(headlines)) if len(headlines) == 1 else "It depends on the submit host",
        all_stages=STAGES,
        wording=wording,
        excerpt_of=excerpt_of,
    )
