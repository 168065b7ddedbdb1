"""A difference as one web page."""

from __future__ import annotations

from condorlint.model.changes import Difference
from condorlint.render.diff.text import dates, summary
from condorlint.render.html.page import fill
from condorlint.render.terminal import Style


def render(difference: Difference, style: Style) -> str:
    headline = summary(difference).removesuffix(".")
    return fill("diff.html", difference=difference, headline=headline, dates=dates(difference))
