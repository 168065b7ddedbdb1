from __future__ import annotations

from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination, progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.render import render
from condorlint.usecases.gathering import collect
from condorlint.usecases.judging import JudgeOptions, judge
from condorlint.usecases.verdict import Thresholds


@click.command("check")
@options.sources
@options.destination()
@options.limit
@options.judging
@options.thresholds
@options.collecting
def command(
    sources: tuple[Path, ...],
    destination: Destination,
    limit: str | None,
    judging: JudgeOptions,
    thresholds: Thresholds,
    collecting: CollectOptions,
) -> int:
    """Collect, run the rules and report.

    SOURCE is an inventory, condorlint's or Ansible's, or one or more snapshots.
    """
    with progress_bar() as progress:
        snapshot = collect(*sources, limit=limit, options=collecting, progress=progress)
    report = judge(snapshot, judging)
    destination.write(render(report, destination.format, destination.style))
    return thresholds.exit_code(report)
