from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination, progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.render.show import json as show_json
from condorlint.render.show import text as show_text
from condorlint.usecases.collect import collect
from condorlint.usecases.show import show
from condorlint.usecases.sightings import Sightings
from condorlint.usecases.verdict import Exit, Thresholds

_RENDERERS = {"text": show_text.render, "json": show_json.render}
_FILE_ENDINGS = (".json", ".gz", ".yml", ".yaml", ".ini")


@click.command("show")
@click.argument("words", nargs=-1, required=True, metavar="SOURCE... KNOB...")
@options.destination(tuple(_RENDERERS))
@options.path_option(
    "--state", metavar="DIR", help="The folder of `report`, to say when it first saw each value."
)
@options.limit
@options.allow_incomplete
@options.collecting
def command(
    words: tuple[str, ...],
    destination: Destination,
    state: Path | None,
    limit: str | None,
    thresholds: Thresholds,
    collecting: CollectOptions,
) -> int:
    """Say which hosts have which value, from where, and since when.

    SOURCE is an inventory, or one or more snapshots. KNOB is a name or a quoted glob such as 'SEC_*', in any
    case. Running values are shown for the knobs that are safe to ask a daemon for.
    """
    count = next((at for at, word in enumerate(words) if at and not _is_source(word)), len(words))
    if count == len(words):
        raise click.UsageError("give the source first and then a knob, such as UID_DOMAIN or 'SEC_*'")
    sightings = Sightings(state) if state else None
    if sightings:
        collecting = replace(collecting, key=sightings.key)
    with progress_bar() as progress:
        snapshot = collect(*map(Path, words[:count]), limit=limit, options=collecting, progress=progress)
    listing = show(snapshot, words[count:], sightings)
    destination.write(_RENDERERS[destination.format](listing, destination.style))
    is_enough = thresholds.tolerates(len(listing.incomplete), len(snapshot.hosts))
    return Exit.CLEAN if is_enough else Exit.INCOMPLETE


def _is_source(word: str) -> bool:
    """Whether the word names an inventory or snapshot, and not a knob that a folder is named like."""
    return os.path.isfile(word) or "/" in word or "\\" in word or word.lower().endswith(_FILE_ENDINGS)
