"""The marks that stand in for secrets."""

from __future__ import annotations

import hmac
import re
from dataclasses import dataclass, field

_OPENING = "<redacted:"
_MARK = re.compile(r"<redacted:([0-9a-f]{8}):[0-9a-f]{16}>")


@dataclass(frozen=True)
class DigestKey:
    """Makes marks that are equal for equal secrets. It is never stored with them, so they cannot be cracked."""

    secret: bytes = field(repr=False)

    def derive(self, purpose: str) -> str:
        return self._digest(purpose.encode())

    def mark(self, text: str) -> str:
        digest = self._digest(b"value:" + text.encode("utf-8", "surrogatepass"))
        return f"{_OPENING}{self.derive('id')[:8]}:{digest[:16]}>"

    def _digest(self, data: bytes) -> str:
        return hmac.new(self.secret, data, "sha256").hexdigest()


def is_redacted(text: str) -> bool:
    return _OPENING in text


def without_digests(text: str) -> str:
    """For people: a digest means nothing to them, and changes with the key."""
    return _MARK.sub("<redacted>", text) if _OPENING in text else text


def known_to_differ(first: str, second: str) -> bool:
    """False for equal texts, and for texts that differ only in secrets marked under different keys."""
    if first == second:
        return False
    if without_digests(first) != without_digests(second):
        return True
    return set(_MARK.findall(first)) == set(_MARK.findall(second))
