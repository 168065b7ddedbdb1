from __future__ import annotations

import os
import sys
from typing import Any

import click

from condorlint.cli import options
from condorlint.cli.output import Destination
from condorlint.condor.versions import parse_version
from condorlint.model.errors import InputError
from condorlint.model.lint_report import LintReport
from condorlint.render import fixes, render
from condorlint.render import lint as lint_text
from condorlint.render.terminal import counted, printable
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.fixing import EditedFile, Fixer, write
from condorlint.usecases.lint import SYSTEMS, lint
from condorlint.usecases.verdict import Thresholds


@click.command("lint")
@click.argument("paths", nargs=-1, required=True, type=click.Path(allow_dash=True), metavar="PATH...")
@click.option("--condor-version", metavar="VERSION", help="The HTCondor release that will read the files.")
@click.option("--os", "system", type=click.Choice(SYSTEMS, case_sensitive=False), help="The hosts' system.")
@click.option("--whole", is_flag=True, help="The paths, in this order, are all of one host's configuration.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out these paths, as in .gitignore.")
@click.option("--detect", is_flag=True, help="Pass over named files that hold no HTCondor configuration.")
@click.option("--fix", is_flag=True, help="Make the edits after which HTCondor reads the same values.")
@click.option(
    "--unsafe-fixes", is_flag=True, help="Also make the edits that change a value to what seems meant."
)
@click.option("--diff", is_flag=True, help="Show the edits, and write nothing.")
@options.destination()
@options.linting
@options.thresholds
def command(
    paths: tuple[str, ...],
    condor_version: str | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    destination: Destination,
    judging: JudgeOptions,
    thresholds: Thresholds,
    **reading: Any,
) -> int:
    """Check config files, with no pool and no HTCondor.

    PATH is a file, a config.d folder, a folder to search, or - for standard input.
    Configuration in templates, scripts and YAML files is checked too. Nothing is run.
    """
    version = None if condor_version is None else parse_version(condor_version)
    wants_edits = fix or unsafe_fixes or diff
    if wants_edits and "-" in paths:
        raise InputError("standard input cannot be edited; name a file")
    if diff and destination.format != "text":
        raise InputError("--diff prints text; the json and sarif reports have the edits without it")

    def run(chosen: JudgeOptions) -> LintReport:
        return lint(*paths, version=version, options=chosen, **reading)

    files = Fixer(run, judging, unsafe=unsafe_fixes).edited_files() if wants_edits else []
    if wants_edits and not diff:
        _write(files, paths)
    report, style = run(judging), destination.style
    if diff:
        _show(files, destination)
        click.echo(f"The edits would mend {_mended(files)}.", err=True)
    elif destination.format == "text":
        destination.write(lint_text.render(report, style))
    else:
        destination.write(render(report, destination.format, style))
    if destination.format == "text" and not unsafe_fixes:
        click.echo(fixes.offers(report, with_safe=not wants_edits), err=True, nl=False)
    return thresholds.exit_code(report)


def _show(files: list[EditedFile], destination: Destination) -> None:
    style = destination.style
    patch = "".join(fixes.diff(_for_patch(each.path), each.before, each.after, style) for each in files)
    # `patch` needs the files' own bytes, and a terminal must not get them.
    is_read_by_a_person = destination.path is None and sys.stdout.isatty()
    destination.write(patch if is_read_by_a_person else patch.encode("utf-8", "surrogateescape"))


def _for_patch(path: str) -> str:
    """The file behind the path, since `patch` refuses a symbolic link."""
    real = os.path.realpath(path)
    return path if real == os.path.abspath(path) else os.path.relpath(real)


def _write(files: list[EditedFile], given: tuple[str, ...]) -> None:
    reasons = write(files, given)
    for reason in reasons.values():
        click.echo(f"Not edited: {printable(reason)}", err=True)
    click.echo(f"Mended {_mended([each for each in files if each.path not in reasons])}.", err=True)


def _mended(files: list[EditedFile]) -> str:
    return f"{counted(sum(each.mended for each in files), 'finding')} in {counted(len(files), 'file')}"
