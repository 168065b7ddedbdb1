"""The values of knobs as text."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.model.listing import Holding, KnobListing, Listing, Period
from condorlint.render.diff.text import unread_blocks
from condorlint.render.terminal import Style, printable
from condorlint.render.times import moment


def render(listing: Listing, style: Style) -> str:
    blocks = [*(_knob(each, style) for each in listing.knobs), *unread_blocks(listing.incomplete, style)]
    return "\n\n".join(blocks) + "\n"


def _knob(listed: KnobListing, style: Style) -> str:
    lines = [style.paint(printable(listed.knob), bold=True)]
    loaded: set[str] = set()
    for each in listed.holdings:
        if each.running and not each.differs_from_disk and not style.verbose:
            loaded.update(each.hosts)
        else:
            lines += _holding(each, style)
    loaded.difference_update(*(each.hosts for each in listed.holdings if each.differs_from_disk))
    if loaded:
        lines.append(style.paint(f"  running as on disk: {style.hosts(loaded)}", dim=True))
    elif not any(each.running for each in listed.holdings):
        lines.append(style.paint("  running: not asked", dim=True))
    return "\n".join(lines)


def _holding(holding: Holding, style: Style) -> list[str]:
    if holding.advertised and holding.value is None:
        return [style.paint(f"  not advertised: {style.hosts(holding.hosts)}", dim=True)]
    # The value is what the reader came for, so it is never cut short.
    text = "(not set)" if holding.value is None else printable(holding.value) or "(empty)"
    views = printable(", ".join(holding.views))
    where = f"running in {views}" if holding.running else f"on disk for {views}" if views else "on disk"
    if holding.differs_from_disk:
        where = style.paint(f"{where}, unlike the files", "yellow")
    if holding.advertised:
        where = "advertised to the collector"
    elif holding.value is not None:
        where += f": {printable(holding.origin)}"
    if holding.raw != holding.value and holding.raw:
        where += f", as {style.value(holding.raw)}"
    details = (style.hosts(holding.hosts), where, "; ".join(_times(holding, style)))
    return [f"  = {style.paint(text, 'cyan')}", *(f"      {line}" for line in details if line)]


def _times(holding: Holding, style: Style) -> Iterator[str]:
    if holding.file_changed:
        yield f"file changed {_period(holding.file_changed)}"
    if (sighting := holding.sighting) is None:
        return
    if sighting.first_seen:
        yield f"first seen {_period(sighting.first_seen, ' or earlier' if sighting.may_be_older else '')}"
    if sighting.not_yet_seen:
        where = f" on {style.hosts(sighting.not_yet_seen)}" if sighting.first_seen else ""
        yield f"no report has seen it yet{where}"


def _period(period: Period, after_earliest: str = "") -> str:
    earliest, latest = map(moment, period)
    return earliest + after_earliest + ("" if earliest == latest else f" to {latest}")
