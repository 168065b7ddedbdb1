from __future__ import annotations

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from condorlint.cli.output import Destination

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    \b
    For bash, add this to ~/.bashrc:
        eval "$(condorlint completion bash)"
    """
    completer = _SHELLS[shell](context.find_root().command, {}, "condorlint", "_CONDORLINT_COMPLETE")
    Destination().write(completer.source())
