from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from condorlint.cli import options
from condorlint.cli.output import Destination
from condorlint.collect.options import CollectOptions
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.usecases.init import first_inventory

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command("init")
@click.option(
    "--ssh", "--via", "ssh", metavar="[USER@]HOST", help="Ask from this host, and not with the local tools."
)
@click.option(
    "--collector", "--pool", "collector", metavar="HOST[:PORT]", help="By default the configured one."
)
@click.option("--user", metavar="NAME", help="The SSH account.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="The SSH port.")
@click.option("--key-file", type=_EXISTING_FILE, metavar="FILE", help="The private key.")
@click.option("--known-hosts", type=_EXISTING_FILE, metavar="FILE", help="In place of yours.")
@click.option("--condor-bin", metavar="FOLDER", help="Where condor_status is, when not on the PATH.")
@click.option(
    "--no-login", metavar="PATTERN", help="Write these hosts or groups with `connection: collector`."
)
@options.path_option("-o", "--output", help="Write to FILE and not to stdout.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@options.timeout
def command(
    ssh: str | None,
    collector: str | None,
    user: str | None,
    no_login: str | None,
    output: Path | None,
    force: bool,
    timeout: float,
    **login: Any,
) -> None:
    """Write a first inventory from the collector's list of hosts.

    With --ssh, the login options and --condor-bin also go into the inventory, and so does that host's address.
    """
    if output is not None and os.path.isfile(output) and not force:
        raise InputError(f"{output} exists; choose another name, or give --force")
    destination = Destination("yaml", None if str(output) == "-" else output)
    named_user, _, host = (ssh or "this machine").rpartition("@")
    through = Target(host, "ssh" if ssh else "local", user=named_user or user, **login)
    destination.write(first_inventory(through, collector, CollectOptions(timeout=timeout), no_login))
