"""The values of knobs as JSON."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from condorlint.model.listing import Holding, Listing, Period
from condorlint.render.check.json import SCHEMA, dumps
from condorlint.render.terminal import Style
from condorlint.render.times import timestamp


def render(listing: Listing, style: Style) -> str:
    knobs = [{"knob": each.knob, "values": list(map(_holding, each.holdings))} for each in listing.knobs]
    return dumps({"schema": SCHEMA, "knobs": knobs, "incomplete": list(map(asdict, listing.incomplete))})


def _holding(holding: Holding) -> dict[str, Any]:
    data: dict[str, Any] = asdict(holding) | {"file_changed": _period(holding.file_changed)}
    if holding.sighting:
        data["sighting"]["first_seen"] = _period(holding.sighting.first_seen)
    return data


def _period(period: Period | None) -> dict[str, str] | None:
    return {"earliest": timestamp(period.earliest), "latest": timestamp(period.latest)} if period else None
