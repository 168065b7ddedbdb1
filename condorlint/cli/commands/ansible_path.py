from __future__ import annotations

import click

from condorlint.files.packaged import collections_folder


@click.command("ansible-path")
def command() -> None:
    """Print where the Ansible collection condorlint.pool is.

    \b
    For an Ansible that is installed in another environment:
      export ANSIBLE_COLLECTIONS_PATH="$(condorlint ansible-path)"
    """
    click.echo(collections_folder())
