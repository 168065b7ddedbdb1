"""A plan in each output format."""

from __future__ import annotations

from condorlint.model.plan import Plan
from condorlint.render import plan_json, plan_text, render
from condorlint.render.terminal import Style


def render_plan(plan: Plan, format: str, style: Style) -> str:
    """Formats that have no place for changes give the findings that the change introduces."""
    if format == "html":
        from condorlint.render import plan_html

        return plan_html.render(plan, style)
    own = {"text": plan_text.render, "json": plan_json.render}
    return own[format](plan, style) if format in own else render(plan.report, format, style)
