from __future__ import annotations

from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination, progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.inventory.policy import read_policy_file
from condorlint.render.why import html, json, text
from condorlint.usecases.why import why, why_exit_code
from condorlint.usecases.why.choosing import ORDINARY

_RENDERERS = {"text": text.render, "json": json.render, "html": html.render}


@click.command("why")
@options.sources
@click.option(
    "--job",
    metavar="ID|NAME",
    default=ORDINARY,
    help="An id such as 1187.0, or the name of a declared job.  [default: an ordinary job]",
)
@click.option("--schedd", metavar="PATTERN", help="Only from these submit hosts.")
@options.path_option("--policy", help="A policy that declares more jobs.")
@options.destination(tuple(_RENDERERS))
@options.limit
@options.collecting
def command(
    sources: tuple[Path, ...],
    job: str,
    schedd: str | None,
    policy: Path | None,
    destination: Destination,
    limit: str | None,
    collecting: CollectOptions,
) -> int:
    """Say what becomes of a job, and which line decides it.

    SOURCE is an inventory, or one or more snapshots. Nothing is submitted. The exit code is 1 if the job can
    run nowhere, else 3 if that is not known or a host could not be read, else 0.
    """
    declared = read_policy_file(policy) if policy else None
    with progress_bar() as progress:
        explanation = why(
            *sources,
            job=job,
            schedd=schedd,
            limit=limit,
            collecting=collecting,
            policy=declared,
            progress=progress,
        )
    destination.write(_RENDERERS[destination.format](explanation, destination.style))
    return why_exit_code(explanation)
