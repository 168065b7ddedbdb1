from __future__ import annotations

from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.engine.running import run_checks
from condorlint.files.atomic import check_writable
from condorlint.model.errors import InputError
from condorlint.render.check.text import incomplete_blocks
from condorlint.render.terminal import Style, counted, printable
from condorlint.storage import is_snapshot, write_snapshot
from condorlint.usecases.collect import collect
from condorlint.usecases.verdict import Thresholds


@click.command("collect")
@options.sources
@options.path_option("-o", "--output", required=True, help="The snapshot to write.")
@options.limit
@options.allow_incomplete
@options.collecting
def command(
    sources: tuple[Path, ...],
    output: Path,
    limit: str | None,
    thresholds: Thresholds,
    collecting: CollectOptions,
) -> int:
    """Save a snapshot of the hosts, with secrets redacted."""
    if str(output) == "-":
        raise InputError("a snapshot is a compressed file; give -o a name such as pool.snapshot")
    check_writable(output)
    if any(output.resolve() == source.resolve() for source in sources) and not is_snapshot(output):
        raise InputError(f"{output} is the inventory; choose another name for the snapshot")
    with progress_bar() as progress:
        snapshot = collect(*sources, limit=limit, options=collecting, progress=progress)
    write_snapshot(output, snapshot)
    unjudged = run_checks(snapshot, ())
    for block in incomplete_blocks(unjudged.incomplete, Style()):
        click.echo(block, err=True)
    click.echo(f"Saved {counted(len(snapshot.hosts), 'host')} to {printable(str(output))}.", err=True)
    return thresholds.exit_code(unjudged)
