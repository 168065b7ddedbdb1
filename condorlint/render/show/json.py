"""The values of knobs as JSON."""

from __future__ import annotations

from dataclasses import asdict

from condorlint.model.listing import Listing
from condorlint.render.check.json import SCHEMA, dumps
from condorlint.render.terminal import Style


def render(listing: Listing, style: Style) -> str:
    knobs = [{"knob": each.knob, "values": list(map(asdict, each.holdings))} for each in listing.knobs]
    return dumps({"schema": SCHEMA, "knobs": knobs, "incomplete": list(map(asdict, listing.incomplete))})
