"""Fetch a host's passwords from where the inventory says they are."""

from __future__ import annotations

import os
from pathlib import Path

from condorlint.files.text import decode_text, read_bytes
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.transport.base import TransportError

_MAX_FILE_BYTES = 64 * 1024


def login_password(target: Target) -> str | None:
    return _fetch("password", target.password_env, target.password_file, target.password)


def become_password(target: Target) -> str | None:
    return _fetch(
        "become_password", target.become_password_env, target.become_password_file, target.become_password
    )


def _fetch(key: str, variable: str | None, file: Path | None, literal: str | None) -> str | None:
    if variable is not None:
        if not os.environ.get(variable):
            state = "empty" if variable in os.environ else "not set"
            raise TransportError(f"the environment variable {variable} ({key}_env) is {state}")
        return os.environ[variable]
    if file is not None:
        return _from_file(key, file)
    return literal


def _from_file(key: str, file: Path) -> str:
    try:
        password = decode_text(read_bytes(file, _MAX_FILE_BYTES), str(file)).strip("\r\n")
    except InputError as error:
        raise TransportError(f"{key}_file {error}") from None
    # Sending a guess would count against the account as a failed login.
    if not password:
        raise TransportError(f"{key}_file {file}: the file is empty")
    if "\n" in password or "\r" in password:
        raise TransportError(f"{key}_file {file}: it has several lines; it must hold only the password")
    return password
