"""Write a file so that readers see the old one or the new one, never a part."""

from __future__ import annotations

import contextlib
import os
import tempfile
from pathlib import Path

from condorlint.model.errors import InputError

PRIVATE = 0o600
TEMPORARY_PREFIX = ".condorlint-"


def write_atomically(path: Path, data: bytes, mode: int = PRIVATE) -> None:
    try:
        if path.exists() and not path.is_file():
            # A device such as /dev/stdout, or a pipe, must not be replaced.
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data, mode)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def usual_mode(path: Path) -> int:
    """Return the mode that an ordinary write would leave."""
    with contextlib.suppress(OSError):
        return path.stat().st_mode & 0o777
    mask = os.umask(0o077)
    os.umask(mask)
    return 0o666 & ~mask


def check_writable(path: Path) -> None:
    """Refuse a bad destination before the work, and not after it."""
    # Unlike Path's methods, these functions do not raise inside a folder that is closed to us.
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.exists(path) and not os.access(path.absolute().parent, os.W_OK | os.X_OK):
        raise InputError(f"cannot write {path}: the folder {path.parent} is missing or not writable")


def _replace(path: Path, data: bytes, mode: int) -> None:
    handle, temporary = tempfile.mkstemp(prefix=TEMPORARY_PREFIX, suffix=".tmp", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.chmod(temporary, mode)
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise
