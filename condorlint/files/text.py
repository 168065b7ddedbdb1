"""Read the small files that a user names, other than HTCondor's configuration."""

from __future__ import annotations

import json
from pathlib import Path

from condorlint.model.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the file's content, or raise InputError if it is unreadable or longer than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        cause = "it is a folder" if isinstance(error, IsADirectoryError) else error.strerror
        raise InputError(f"{path}: cannot be read: {cause}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def decode_text(data: bytes, name: str) -> str:
    """Return the text of UTF-8, UTF-16 or UTF-32 bytes, decoded as `json.loads` would decode them."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise not_text(name, error.object[: error.start], error.encoding) from None


def not_text(name: str, before: bytes, encoding: str) -> InputError:
    """Return the error for a file that cannot be decoded after these bytes."""
    line = before.count(b"\n") + 1
    return InputError(f"{name}:{line}: not valid {encoding.upper()} text; save the file as UTF-8")
