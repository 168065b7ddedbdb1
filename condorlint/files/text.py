"""Read a text file however an editor saved it."""

from __future__ import annotations

import codecs
from pathlib import Path

from condorlint.model.errors import InputError

MAX_TEXT_BYTES = 16 * 1024 * 1024

# The UTF-32 marks come first because one of them starts with a UTF-16 mark.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The file's text, with no byte order mark and with LF line ends. `limit` is in bytes."""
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
    return decode_text(data, str(path))


def decode_text(data: bytes, name: str) -> str:
    if data.startswith(b"\x1f\x8b"):
        raise InputError(f"{name}: not a text file (it is compressed, as a snapshot is)")
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, errors="replace").count("\n") + 1
        raise InputError(
            f"{name}:{line}: not valid {encoding.upper()} text; save the file as UTF-8"
        ) from None
    if "\0" in text:
        raise InputError(f"{name}: not a text file (it holds NUL bytes)")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte that accompanies each ASCII character.
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"
