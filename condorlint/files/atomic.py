"""Write a file so that readers see the old one or the new one, never a part."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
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
            with _replacing(path.resolve(), data) as temporary:
                os.chmod(temporary, mode)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def rewrite(path: Path, old: bytes, new: bytes) -> None:
    """Replace what a file holds, and keep its mode, owner, extended attributes and symbolic links."""
    try:
        real = path.resolve()
        # Root, as in most containers, has access whatever the mode says.
        if not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
            raise InputError(f"cannot write {path}: it is read-only")
        if real.stat().st_nlink > 1:
            raise InputError(f"cannot write {path}: replacing it would part it from its hard links")
        if real.read_bytes() != old:
            raise InputError(f"cannot write {path}: it has changed since it was read")
        with _replacing(real, new) as temporary:
            status, made = real.stat(), os.stat(temporary)
            if (status.st_uid, status.st_gid) != (made.st_uid, made.st_gid):
                shutil.chown(temporary, status.st_uid, status.st_gid)
            shutil.copystat(real, temporary)
            os.utime(temporary)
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


@contextlib.contextmanager
def _replacing(path: Path, data: bytes) -> Iterator[str]:
    """Yield a private file with the data, which then takes the place of `path`."""
    handle, temporary = tempfile.mkstemp(prefix=TEMPORARY_PREFIX, suffix=".tmp", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)
