from __future__ import annotations

import json
import sys

import click

from condorlint.model.errors import InputError
from condorlint.usecases.plan.ansible_bridge import Message, collect_host, read_jobs, sign_tokens
from condorlint.usecases.plan.ansible_verdict import judge_hosts
from condorlint.version import __version__


def _send(message: Message) -> None:
    click.echo(json.dumps(message))


def _receive() -> Message:
    try:
        return dict(json.loads(sys.stdin.buffer.readline()))
    except (TypeError, ValueError):
        raise InputError("this command only serves the Ansible collection condorlint.pool") from None


def _ask(order: Message) -> Message:
    _send(order)
    return _receive()


@click.command("ansible-bridge", hidden=True)
def command() -> None:
    """Serve one request of the Ansible collection."""
    request = _receive()
    if request.get("version") != __version__:
        raise InputError(f"this is condorlint {__version__}; use the collection at `condorlint ansible-path`")
    serve = {"collect": collect_host, "sign": sign_tokens, "jobs": read_jobs}.get(request["job"], judge_hosts)
    _send({"result": serve(request, _ask)})
