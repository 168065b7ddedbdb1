"""Reads the files and folders that `lint` is given."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from condorlint.condor.source.content import Content, content_of
from condorlint.condor.source.limits import MAX_CHARACTERS, MAX_LINES
from condorlint.model.errors import InputError

STDIN = "<stdin>"
ROOT_NAME = "condor_config"
_INVENTORY_KEY = re.compile(r"^\ufeff?(hosts|all):", re.M)
_EDITED: ContextVar[Mapping[str, str]] = ContextVar("edited")


@contextmanager
def reading_instead(texts: Mapping[str, str]) -> Iterator[None]:
    """Read these texts for the files with these real paths, so that edits are judged before they are written."""
    token = _EDITED.set(texts)
    try:
        yield
    finally:
        _EDITED.reset(token)


def entries_of(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None


def inside(folder: str, name: str) -> str:
    return (Path(folder) / name).as_posix()


def is_dot_d(folder: str | Path) -> bool:
    """Whether the folder is named like config.d."""
    return os.path.abspath(folder).endswith(".d")


def read_bytes(path: str) -> bytes:
    if (edited := _EDITED.get({})) and (text := edited.get(os.path.realpath(path))) is not None:
        return text.encode("utf-8", "surrogateescape")
    try:
        if path == STDIN:
            return sys.stdin.buffer.read(MAX_CHARACTERS + 1)
        with open(path, "rb") as file:
            return file.read(MAX_CHARACTERS + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def read_source(path: str) -> str:
    """The text as HTCondor sees it: a byte-order mark and UTF-16 stay, because they are findings."""
    data = read_bytes(path)
    if len(data) > MAX_CHARACTERS or data.count(b"\n") > MAX_LINES:
        raise InputError(f"{path}: larger than the limit of {MAX_CHARACTERS:,} bytes or {MAX_LINES:,} lines")
    return data.decode("utf-8", "surrogateescape")


def refuse_wrong_file(path: str, text: str) -> None:
    """Refuse a file that the user named, and cannot have meant."""
    if content_of(text) is Content.BINARY:
        raise InputError(f"{path}: a binary file, not HTCondor configuration")
    if Path(path).suffix.lower() in (".yml", ".yaml") and _INVENTORY_KEY.search(text):
        raise InputError(
            f"{path}: not HTCondor configuration; it looks like an inventory, for `condorlint check`"
        )
