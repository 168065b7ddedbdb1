"""A plan in each output format."""

from __future__ import annotations

from condorlint.model.plan import Plan
from condorlint.render import render
from condorlint.render.plan import html as plan_html
from condorlint.render.plan import json as plan_json
from condorlint.render.plan import text as plan_text
from condorlint.render.terminal import Style


def render_plan(plan: Plan, format: str, style: Style, passes: bool | None = None) -> str:
    """Return the plan in a format; SARIF and metrics hold only the findings that it introduces."""
    if format == "html":
        return plan_html.render(plan, style, passes)
    if format == "text":
        return plan_text.render(plan, style, passes)
    return plan_json.render(plan, style) if format == "json" else render(plan.report, format, style)
