"""Output, by command. `check/<format>.py` offers `render(report, style)`, and is imported only when chosen."""

from __future__ import annotations

import importlib

from condorlint.model.report import Report
from condorlint.render.terminal import Style

FORMATS = ("text", "json", "html", "sarif", "prometheus")


def render(report: Report, format_name: str = "text", style: Style | None = None) -> str:
    module = importlib.import_module(f"{__name__}.check.{format_name}")
    return str(module.render(report, style or Style()))
