from __future__ import annotations

from pathlib import Path

import click

import condorlint


@click.command("ansible-path")
def command() -> None:
    """Print where the Ansible collection condorlint.pool is.

    \b
    For an Ansible that is installed in another environment:
      export ANSIBLE_COLLECTIONS_PATH="$(condorlint ansible-path)"
    """
    # The collection is beside the package, both in a wheel and in a checkout.
    click.echo(Path(condorlint.__file__).resolve().parent.parent / "ansible_collections")
