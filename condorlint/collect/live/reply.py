"""A probe's reply, split into frames."""

# A frame is a line `NONCE KIND ARGUMENT` and the bytes up to the next such line. A `status` frame gives the
# exit status and error text of the tool in the frame before it. PowerShell sends arguments and bodies as base64.

from __future__ import annotations

import base64
import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass

from condorlint.transport.base import Dialect

TIMED_OUT = 124
OUTGREW = 125
MAX_FRAMES = 20_000
MAX_LINES = 1_000_000
MAX_AD_LINES = 4_000_000
MAX_ADS = 250_000
_MAX_DAEMONS = 500
_MAX_ERROR_TEXT = 256 * 1024
_AD_KINDS = ("ads", "pool_ads", "queue")
_WINDOWS_LINE_END = re.compile(rb"\r{1,2}\n")


class BadReply(Exception):
    """The message is the reason that the administrator reads."""


@dataclass
class Frame:
    kind: str
    argument: str
    text: str
    status: int = 0
    errors: str = ""

    @property
    def lines(self) -> list[str]:
        return [line for line in self.text.split("\n") if line]

    @property
    def complaint(self) -> str:
        """Why the tool failed, in one line."""
        if self.status == TIMED_OUT:
            return "it did not finish in time"
        if self.status == OUTGREW:
            return "it printed or grew without end"
        lines = [line.strip() for line in self.errors.split("\n") if line.strip()]
        told = [line for line in lines if not line.startswith("Not defined")]
        return " ".join(dict.fromkeys(told))[:300] or f"exit status {self.status}"


class Reply:
    def __init__(self, data: bytes, nonce: str, dialect: Dialect) -> None:
        self._by_kind: dict[str, list[Frame]] = {}
        last: Frame | None = None
        for piece in _pieces(data, nonce):
            frame = _decode(piece, dialect)
            if frame.kind != "status":
                self._by_kind.setdefault(frame.kind, []).append(last := frame)
            elif last is not None and re.fullmatch(r"-?[0-9]{1,10}", frame.argument):
                last.status, last.errors = int(frame.argument), frame.text[-_MAX_ERROR_TEXT:]
            else:
                raise BadReply("the probe's reply is damaged")
        if last is None:
            raise BadReply("the probe did not start")
        if last.kind != "end":
            raise BadReply("the probe's reply was cut off")
        self._refuse_excess()

    def _refuse_excess(self) -> None:
        """A line or an ad costs the controller far more memory than its bytes."""
        ads = [frame.text for kind in _AD_KINDS for frame in self.every(kind)]
        others = [frame.text for frame in self.frames() if frame.kind not in _AD_KINDS]
        for what, count, most in (
            ("lines", sum(text.count("\n") for text in others), MAX_LINES),
            ("lines of ads", sum(text.count("\n") for text in ads), MAX_AD_LINES),
            ("ads", sum(text.count("\n\n") for text in ads), MAX_ADS),
            ("daemons", max(len(self.every(kind)) for kind in ("daemon", "dump", "raw")), _MAX_DAEMONS),
        ):
            if count > most:
                raise BadReply(f"the probe's reply has more than the limit of {most:,} {what}")

    def frames(self) -> list[Frame]:
        return [frame for frames in self._by_kind.values() for frame in frames]

    def every(self, kind: str, argument: str | None = None) -> list[Frame]:
        return [frame for frame in self._by_kind.get(kind, ()) if argument in (None, frame.argument)]

    def remove(self, frame: Frame) -> None:
        self._by_kind[frame.kind].remove(frame)

    def first(self, kind: str, argument: str | None = None) -> Frame | None:
        return next(iter(self.every(kind, argument)), None)

    def lines(self, kind: str) -> list[tuple[str, str]]:
        """The `word rest` lines of a frame; none if it is absent."""
        frame = self.first(kind)
        return [line.partition(" ")[::2] for line in frame.lines] if frame else []


def _pieces(data: bytes, nonce: str) -> Iterator[bytes]:
    """The bytes of each frame, without what a login script printed before the first."""
    mark = f"\n{nonce} ".encode()
    if data.startswith(mark[1:]):
        data = b"\n" + data
    if data.count(mark) > MAX_FRAMES:
        raise BadReply(f"the probe's reply has more than the limit of {MAX_FRAMES:,} parts")
    end = data.find(mark)
    while end >= 0:
        start = end + len(mark)
        end = data.find(mark, start)
        yield data[start : end if end >= 0 else None]


def _decode(piece: bytes, dialect: Dialect) -> Frame:
    heading, _, body = piece.partition(b"\n")
    kind, _, argument = heading.partition(b" ")
    if dialect is Dialect.POWERSHELL and kind.strip() != b"end":
        try:
            argument, body = base64.b64decode(argument), base64.b64decode(body)
        except binascii.Error:
            raise BadReply("the probe's reply is damaged") from None
        if kind != b"text":
            body = _WINDOWS_LINE_END.sub(b"\n", body)
    return Frame(_text(kind.strip()), _text(argument), _text(body))


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
