"""Turn one host's settings into a Target, whichever kind of inventory they came from."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from condorlint.model.hostnames import is_ipv6
from condorlint.model.inventory import Target

_HOST = re.compile(r"\w[\w.-]{0,252}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_CONTROLLER_PATHS = (
    "key_file",
    "known_hosts",
    "ssh_config",
    "ca_file",
    "password_file",
    "become_password_file",
    "snapshot",
)
_HOST_PATHS = ("condor_bin", "root_config")
_REQUIRED = {"recorded": "snapshot", "files": "root_config"}


class SettingError(Exception):
    """A bad value of a host's `key`, or a bad host name if `key` is None."""

    def __init__(self, key: str | None, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def make_target(name: str, settings: Mapping[str, Any], folder: Path) -> Target:
    _check_host(None, name)
    values = dict(settings)
    for key, value in values.items():
        texts = value if isinstance(value, list | tuple) else [value]
        if not key.endswith("password") and any(_CONTROL.search(str(text)) for text in texts):
            raise SettingError(
                key, "holds a control character; put a value with backslashes in single quotes"
            )
    connection = values.get("connection", "ssh")
    _check_connection(connection, values)
    if "address" in values:
        values["address"] = values["address"].removeprefix("[").removesuffix("]")
        _check_host("address", values["address"])
    if values.get("user", "").startswith("-"):
        raise SettingError("user", "cannot start with a hyphen")
    if "ssh_args" in values:
        values["ssh_args"] = split_arguments(values["ssh_args"])
    if connection == "winrm":
        values.setdefault("os", "windows")
    for key in values.keys() & _CONTROLLER_PATHS:
        values[key] = Path(_absolute(values[key], folder))
    if connection in ("local", "files"):
        for key in values.keys() & _HOST_PATHS:
            values[key] = _absolute(values[key], folder)
    return Target(name=name.lower(), **values)


def split_arguments(arguments: str | list[str]) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(arguments) if isinstance(arguments, str) else arguments)
    except ValueError as error:
        raise SettingError("ssh_args", f"cannot be split into arguments: {str(error).lower()}") from None


def _absolute(path: str, folder: Path) -> str:
    return os.path.abspath(folder / os.path.expanduser(path))


def _check_host(key: str | None, text: str) -> None:
    """Refuse a name that could pass for an option of ssh, a path, or more than the host of a URL."""
    if _HOST.fullmatch(text) or is_ipv6(text):
        return
    problem = "not a host name or an IP address"
    if "://" in text:
        problem += "; write the host alone, not a URL"
    elif "@" in text:
        problem += "; give the account as 'user'"
    elif re.search(r":[0-9]+$", text):
        problem += "; give the port as 'port'"
    raise SettingError(key, problem)


def _check_connection(connection: str, values: Mapping[str, Any]) -> None:
    needed = _REQUIRED.get(connection)
    if needed and needed not in values:
        raise SettingError("connection", f"a {connection} host needs {needed!r}")
    if "snapshot" in values and "connection" not in values:
        raise SettingError("snapshot", "needs `connection: recorded`; by default a host is reached over SSH")
    if connection == "winrm" and values.get("auth") == "basic" and not values.get("tls", True):
        raise SettingError("auth", "basic without TLS would send the password in clear; use ntlm, or TLS")
