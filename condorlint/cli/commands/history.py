from __future__ import annotations

from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination
from condorlint.render.report import json as report_json
from condorlint.render.report import text as report_text
from condorlint.usecases.history import history


@click.command("history")
@click.argument("knobs", nargs=-1, metavar="[KNOB]...")
@options.path_option("--state", metavar="DIR", required=True, help="The folder that `report` keeps.")
@click.option("-l", "--limit", metavar="PATTERN", help="Only these hosts: names, globs, ranges, !not.")
@options.destination(("text", "json"))
def command(knobs: tuple[str, ...], state: Path, limit: str | None, destination: Destination) -> None:
    """Say when a knob changed, and on which hosts.

    KNOB is a name or a glob, such as 'SEC_*'. Without one, the recent changes are listed. Each time is that of
    the report that noticed the change.
    """
    render = report_json.render_history if destination.format == "json" else report_text.render_history
    destination.write(render(history(state, knobs, limit), destination.style))
