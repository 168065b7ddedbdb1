from __future__ import annotations

from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination
from condorlint.collect.options import CollectOptions
from condorlint.render.plan import render_plan
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.plan import plan_exit_code, plan_here
from condorlint.usecases.verdict import Exit, Thresholds


@click.command("validate")
@click.argument("file", type=options.PATH)
@click.argument("dest")
@click.option("--condor-bin", metavar="DIR", help="Where condor_config_val is, if not on the PATH.")
@options.path_option("--root-config", help="If not in the usual place.")
@options.destination()
@options.judging
@options.thresholds
@options.collecting
def command(
    file: Path,
    dest: str,
    condor_bin: str | None,
    root_config: Path | None,
    destination: Destination,
    judging: JudgeOptions,
    thresholds: Thresholds,
    collecting: CollectOptions,
) -> int:
    """Judge FILE as if it were installed at DEST on this machine.

    For Ansible's `validate: condorlint validate %s DEST`. It sees no other host.
    """
    result = plan_here(file, dest, condor_bin, root_config, collecting, judging)
    code = plan_exit_code(result, thresholds)
    destination.write(render_plan(result, destination.format, destination.style, code is Exit.CLEAN))
    return code
