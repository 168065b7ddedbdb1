from __future__ import annotations

import click

from condorlint.cli import options
from condorlint.cli.output import Destination
from condorlint.condor.versions import parse_version
from condorlint.render import lint as lint_text
from condorlint.render import render
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.lint import SYSTEMS, lint
from condorlint.usecases.verdict import Thresholds


@click.command("lint")
@click.argument("paths", nargs=-1, required=True, type=click.Path(allow_dash=True), metavar="PATH...")
@click.option("--condor-version", metavar="VERSION", help="The HTCondor release that will read the files.")
@click.option("--os", "system", type=click.Choice(SYSTEMS, case_sensitive=False), help="The hosts' system.")
@click.option("--whole", is_flag=True, help="The paths, in this order, are all of one host's configuration.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out these paths, as in .gitignore.")
@click.option("--detect", is_flag=True, help="Pass over named files that hold no HTCondor configuration.")
@options.destination()
@options.linting
@options.thresholds
def command(
    paths: tuple[str, ...],
    condor_version: str | None,
    system: str | None,
    whole: bool,
    exclude: tuple[str, ...],
    detect: bool,
    destination: Destination,
    judging: JudgeOptions,
    thresholds: Thresholds,
) -> int:
    """Check config files, with no pool and no HTCondor.

    PATH is a file, a config.d folder, a folder to search, or - for standard input.
    Configuration in templates, scripts and YAML files is checked too. Nothing is run.
    """
    version = None if condor_version is None else parse_version(condor_version)
    report = lint(
        *paths, version=version, system=system, whole=whole, exclude=exclude, detect=detect, options=judging
    )
    if destination.format == "text":
        destination.write(lint_text.render(report, destination.style))
    else:
        destination.write(render(report, destination.format, destination.style))
    return thresholds.exit_code(report)
