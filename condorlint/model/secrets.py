"""The marks that stand in for secrets."""

from __future__ import annotations

import glob
import hmac
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

_OPENING = "<redacted"
# It holds no operator, so a line parses as it did with its secret. Format 1 had colons, and people see no digest.
MARK = re.compile(r"<redacted(?:[-:]([0-9a-f]{8})[-:]([0-9a-f]{16}))?>")
_FORMAT_1_OPENING = "<redacted:"


@dataclass(frozen=True)
class DigestKey:
    """A key that gives equal marks for equal secrets, and is never stored with them."""

    secret: bytes = field(repr=False)

    def derive(self, purpose: str) -> str:
        return self._digest(purpose.encode())

    def mark(self, text: str) -> str:
        digest = self._digest(b"value:" + text.encode("utf-8", "surrogatepass"))
        return f"{_OPENING}-{self.derive('id')[:8]}-{digest[:16]}>"

    def _digest(self, data: bytes) -> str:
        return hmac.digest(self.secret, data, "sha256").hex()


def is_redacted(text: str) -> bool:
    return _OPENING in text


def without_digests(text: str) -> str:
    """The text as people see it, without the digests, which change with the key."""
    return MARK.sub("<redacted>", text) if _OPENING in text else text


def known_to_differ(first: str, second: str) -> bool:
    """Whether the texts differ in more than secrets that were marked under different keys."""
    if first == second:
        return False
    if without_digests(first) != without_digests(second):
        return not (_may_stand_for(first, second) or _may_stand_for(second, first))
    pairs = zip(MARK.findall(first), MARK.findall(second), strict=True)
    return any(key == other_key and digest != other for (key, digest), (other_key, other) in pairs)


def is_same_secret(first: str, second: str) -> bool | None:
    """Whether two marks stand for one secret, or None if they were made under different keys."""
    return first == second or (False if known_to_differ(first, second) else None)


def _may_stand_for(stored: str, text: str) -> bool:
    """Whether a text of format 1 fits, each of whose marks may hide something that is now shown."""
    if _FORMAT_1_OPENING not in stored or _FORMAT_1_OPENING in text:
        return False
    pattern = "?*".join(map(glob.escape, without_digests(stored).split("<redacted>")))
    return fnmatchcase(without_digests(text), pattern)
