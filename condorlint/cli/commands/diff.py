from __future__ import annotations

from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination, progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.render.diff import html, json, text
from condorlint.usecases.collect import collect
from condorlint.usecases.diff import diff_named_hosts, diff_snapshots
from condorlint.usecases.verdict import Exit, Thresholds

_RENDERERS = {"text": text.render, "json": json.render, "html": html.render}


@click.command("diff")
@click.argument("sources", nargs=-1, required=True, type=options.PATH, metavar="OLD NEW | SOURCE...")
@click.option("--hosts", nargs=2, metavar="A B", help="Compare two hosts of SOURCE.")
@options.destination(tuple(_RENDERERS))
@options.limit
@options.allow_incomplete
@options.collecting
def command(
    sources: tuple[Path, ...],
    hosts: tuple[str, str] | None,
    destination: Destination,
    limit: str | None,
    thresholds: Thresholds,
    collecting: CollectOptions,
) -> int:
    """Compare two snapshots, or two hosts.

    OLD and NEW are snapshots or inventories. Values are compared by meaning, as each daemon reads them from the
    files. The exit code is 1 if anything differs, else 3 if a host could not be read, else 0.
    """
    if hosts and limit:
        raise click.UsageError("--hosts already chooses the hosts; leave --limit out")
    if not hosts and len(sources) != 2:
        raise click.UsageError("give OLD and NEW, or a SOURCE with --hosts A B")
    with progress_bar() as progress:
        if hosts:
            difference = diff_named_hosts(sources, *hosts, collecting, progress)
        else:
            sides = (collect(side, limit=limit, options=collecting, progress=progress) for side in sources)
            difference = diff_snapshots(*sides)
    destination.write(_RENDERERS[destination.format](difference, destination.style))
    if difference.has_differences:
        return Exit.FINDINGS
    unread = len(difference.unread_hosts)
    return Exit.CLEAN if thresholds.tolerates(unread, unread + len(difference.compared)) else Exit.INCOMPLETE
