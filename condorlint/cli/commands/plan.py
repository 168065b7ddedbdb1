from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import click

from condorlint.cli import options
from condorlint.cli.output import Destination, progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.model.plan import Edit, Proposal
from condorlint.render.plan import render_plan
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.plan import plan, plan_exit_code, plan_playbook, read_changes, read_edits
from condorlint.usecases.verdict import Exit, Thresholds

_ORDER = "condorlint.plan.order"


class _OrderedCommand(click.Command):
    """A command that remembers the order of its options, which click does not keep."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, order = self.make_parser(ctx).parse_args(list(args))
        ctx.meta[_ORDER] = [each.name for each in order if each.name in ("on", "put", "delete")]
        return super().parse_args(ctx, args)


def _proposals(
    order: list[str], on: Iterator[str], put: Iterator[tuple[Path, str]], delete: Iterator[str]
) -> Iterator[Proposal]:
    if order.count("on") == 1:
        order = sorted(order, key=lambda name: name != "on")
    if order[-1:] == ["on"]:
        raise click.UsageError("--on applies to the --put and --delete after it, and the last one has none")
    patterns = ["all"]
    for previous, name in zip(["", *order], order, strict=False):
        if name == "on":
            patterns = [*(patterns if previous == "on" else ()), next(on)]
            continue
        edits = read_edits(*next(put)) if name == "put" else [Edit(next(delete))]
        yield from (Proposal(pattern, edit) for pattern in patterns for edit in edits)


@click.command("plan", cls=_OrderedCommand)
@click.argument("inventory", type=options.PATH)
@click.argument("ansible_arguments", nargs=-1, metavar="[-- ANSIBLE_ARGUMENT...]")
@options.path_option("--playbook", help="Judge what this Ansible playbook would install.")
@click.option(
    "--on", multiple=True, metavar="PATTERN", help="The hosts of the changes after it.  [default: all]"
)
@click.option(
    "--put",
    multiple=True,
    type=(options.PATH, str),
    metavar="FILE DEST",
    help="Add or replace DEST with FILE, which may be a script or a folder.",
)
@click.option("--delete", multiple=True, metavar="DEST", help="Delete DEST.")
@options.path_option("--changes", multiple=True, help="Changes by host, in YAML.")
@options.destination()
@options.limit
@click.option(
    "--peers",
    metavar="PATTERN",
    help="Also read these hosts, unchanged.  [default: central managers, submit hosts and an execute host]",
)
@options.judging
@options.thresholds
@options.collecting
def command(
    inventory: Path,
    ansible_arguments: tuple[str, ...],
    playbook: Path | None,
    on: tuple[str, ...],
    put: tuple[tuple[Path, str], ...],
    delete: tuple[str, ...],
    changes: tuple[Path, ...],
    destination: Destination,
    limit: str | None,
    peers: str | None,
    judging: JudgeOptions,
    thresholds: Thresholds,
    collecting: CollectOptions,
) -> int:
    """Judge a change before it is made.

    Each host evaluates the proposed files in a temporary folder; its configuration is not touched. Only
    findings that the change introduces or worsens count.

    With --playbook, ansible-playbook runs with --check --diff and the arguments after `--`. As under any
    --check, tasks with `check_mode: false` really run.
    """
    proposals = [proposal for path in changes for proposal in read_changes(path)]
    proposals += _proposals(click.get_current_context().meta[_ORDER], iter(on), iter(put), iter(delete))
    if playbook is not None and (proposals or limit):
        raise click.UsageError("a playbook names its own hosts and changes; put Ansible's --limit after `--`")
    if playbook is None and ansible_arguments:
        raise click.UsageError(f"unexpected argument {ansible_arguments[0]!r}; only --playbook takes any")
    if playbook is not None:
        # A progress bar would draw over Ansible's prompts.
        result = plan_playbook(inventory, playbook, ansible_arguments, peers, collecting, judging)
    elif proposals:
        with progress_bar() as progress:
            result = plan(inventory, proposals, limit, collecting, judging, progress, peers)
    else:
        raise click.UsageError("give a change: --put, --delete, --changes or --playbook")
    code = plan_exit_code(result, thresholds)
    destination.write(render_plan(result, destination.format, destination.style, code is Exit.CLEAN))
    return code
