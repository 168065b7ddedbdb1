"""The output of each command, in each of its formats."""

from __future__ import annotations

from importlib import import_module

from condorlint.model.errors import InputError
from condorlint.model.report import Report
from condorlint.render.terminal import Style

# Each is a module of `render.check`, which is loaded only when its format is asked for.
FORMATS = ("text", "json", "html", "sarif", "prometheus")


def render(report: Report, format_name: str = "text", style: Style | None = None) -> str:
    if format_name not in FORMATS:
        raise InputError(f"the format is {format_name!r}; use one of {', '.join(FORMATS)}")
    text: str = import_module(f"{__name__}.check.{format_name}").render(report, style or Style())
    return text
