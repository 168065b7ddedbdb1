"""The command line, which turns arguments into a use case and its result into an exit code."""

from __future__ import annotations

import atexit
import gc
import importlib
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from pathlib import Path

import click

from condorlint.model.errors import InputError
from condorlint.model.spelling import did_you_mean
from condorlint.render.terminal import printable
from condorlint.usecases.verdict import Exit
from condorlint.version import __version__


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.NoSuchOption as error:
            if set(args).isdisjoint(self.list_commands(ctx)):
                raise
            advice = f"give the command first, and {error.option_name} after it"
            raise click.UsageError(advice, ctx) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (Path(__file__).parent / "commands").glob("[a-z]*.py")
        return sorted(module.stem.replace("_", "-") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name not in names:
            if ctx.resilient_parsing:
                return None
            raise click.UsageError(f"there is no command {cmd_name!r}{did_you_mean(cmd_name, names)}", ctx)
        command: click.Command = importlib.import_module(
            f"{__name__}.commands.{cmd_name.replace('-', '_')}"
        ).command
        return command


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, "--version", prog_name="condorlint", message="%(prog)s %(version)s")
def cli() -> None:
    """Find what is wrong in an HTCondor pool's configuration, where, and what it does to jobs.

    \b
    Exit codes: 0 clean, 1 findings, 2 bad usage or input,
                3 something could not be read, 4 a bug in condorlint.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    if threading.current_thread() is threading.main_thread():
        # So that a time-out or `systemctl stop` also ends the work on the hosts.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A run makes many lasting objects and few cycles, so frequent collections, and the last, find nothing.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Each thread that waits for the interpreter wakes once an interval, and a run has hundreds.
    sys.setswitchinterval(0.05)
    # paramiko loads this large package if it can, for a reader of ssh_config that is not used here.
    sys.modules.setdefault("invoke", None)  # type: ignore[arg-type]
    try:
        return int(cli.main(arguments, "condorlint", standalone_mode=False) or Exit.CLEAN)
    except click.ClickException as error:
        error.show()
        return Exit.BAD_INPUT
    except InputError as error:
        lines = map(printable, str(error).split("\n"))
        click.echo("condorlint: " + "\n".join(lines), err=True)
        return Exit.BAD_INPUT
    except (KeyboardInterrupt, click.Abort):
        click.echo("condorlint: interrupted", err=True)
        return Exit.INTERRUPTED
    except Exception:
        traceback.print_exc(file=sys.stderr)
        click.echo("condorlint: this is a bug in condorlint; please report it with the lines above", err=True)
        return Exit.BUG
