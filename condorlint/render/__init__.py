"""The output of each command, in each of its formats."""

from __future__ import annotations

from collections.abc import Callable

from condorlint.model.report import Report
from condorlint.render.check import html as check_html
from condorlint.render.check import json, prometheus, sarif, text
from condorlint.render.terminal import Style

_RENDERERS: dict[str, Callable[[Report, Style], str]] = {
    "text": text.render,
    "json": json.render,
    "html": check_html.render,
    "sarif": sarif.render,
    "prometheus": prometheus.render,
}
FORMATS = tuple(_RENDERERS)


def render(report: Report, format_name: str = "text", style: Style | None = None) -> str:
    return _RENDERERS[format_name](report, style or Style())
