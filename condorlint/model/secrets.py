"""The marks that stand in for secrets."""

from __future__ import annotations

import hashlib
import hmac
from dataclasses import field

from condorlint.model.patterns import regex
from condorlint.model.records import record

_OPENING = "<redacted:"
_MARK = regex(r"<redacted:([0-9a-f]{8}):[0-9a-f]{16}>")


@record()
class DigestKey:
    """Makes marks that are equal for equal secrets. It is never stored with them, so they cannot be cracked."""

    secret: bytes = field(repr=False)

    def derive(self, purpose: str) -> str:
        return hmac.new(self.secret, purpose.encode(), hashlib.sha256).hexdigest()

    def mark(self, text: str) -> str:
        digest = hmac.new(self.secret, b"value:" + text.encode("utf-8", "surrogatepass"), hashlib.sha256)
        return f"{_OPENING}{self.derive('id')[:8]}:{digest.hexdigest()[:16]}>"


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
