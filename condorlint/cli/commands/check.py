from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination, progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.render import render
from condorlint.storage import read_snapshot
from condorlint.usecases.check import JudgeOptions, earlier_baseline, judge, save_baseline
from condorlint.usecases.collect import collect
from condorlint.usecases.verdict import Thresholds


@click.command("check")
@options.sources
@options.destination()
@options.limit
@options.judging
@options.path_option("--write-baseline", help="Accept today's findings, and save them to FILE.")
@options.path_option("--since", metavar="SNAPSHOT", help="Also report what changed since then.")
@options.thresholds
@options.collecting
def command(
    sources: tuple[Path, ...],
    destination: Destination,
    limit: str | None,
    judging: JudgeOptions,
    write_baseline: Path | None,
    since: Path | None,
    thresholds: Thresholds,
    collecting: CollectOptions,
) -> int:
    """Collect, run the rules and report.

    SOURCE is an inventory, condorlint's or Ansible's, or one or more snapshots.
    """
    if write_baseline is not None:
        earlier_baseline(write_baseline)
    if since is not None:
        judging = replace(judging, earlier=read_snapshot(since))
    with progress_bar() as progress:
        snapshot = collect(*sources, limit=limit, options=collecting, progress=progress)
    if write_baseline is not None:
        judging = replace(judging, baseline=save_baseline(snapshot, write_baseline, judging))
    report = judge(snapshot, judging)
    destination.write(render(report, destination.format, destination.style))
    return thresholds.exit_code(report)
