"""A plan in each output format."""

from __future__ import annotations

from condorlint.model.plan import Plan
from condorlint.render import plan_json, plan_text, render
from condorlint.render.terminal import Style


def render_plan(plan: Plan, format: str, style: Style, passes: bool | None = None) -> str:
    """Formats that have no place for changes give the findings that the change introduces."""
    if format == "html":
        from condorlint.render import plan_html

        return plan_html.render(plan, style)
    if format == "text":
        return plan_text.render(plan, style, passes)
    return plan_json.render(plan, style) if format == "json" else render(plan.report, format, style)
