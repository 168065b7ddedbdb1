"""A job's stages as JSON."""

from __future__ import annotations

from dataclasses import asdict

from condorlint.model.explanation import Explanation
from condorlint.render.check.json import SCHEMA, dumps
from condorlint.render.terminal import Style
from condorlint.render.times import timestamp


def render(explanation: Explanation, style: Style) -> str:
    time = timestamp(explanation.time) if explanation.time else None
    return dumps({"schema": SCHEMA, **asdict(explanation), "time": time})
