"""Short ways to send a script through a transport."""

import time

import pytest

from condorlint.transport.base import Dialect, Limits, TransportError


def send(transport, target, body="echo hello", seconds=60, max_bytes=20_000_000):
    scripts = {Dialect.POSIX: f"{{ {body}\nexit; }}\n", Dialect.POWERSHELL: body}
    return transport.run(target, lambda dialect: scripts[dialect].encode(), Limits(seconds, max_bytes))


def failure(*args, **options):
    with pytest.raises(TransportError) as caught:
        send(*args, **options)
    return str(caught.value)


def waits_for_end_of_input(folder):
    """A script that creates `started`, and `stopped` once its stdin ends."""
    return f": >{folder}/started; echo begun; read -r _; : >{folder}/stopped"


def appears(path):
    deadline = time.monotonic() + 30
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return path.exists()
