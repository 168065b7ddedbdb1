"""Look up host keys, in place of paramiko's reader, which is slow and refuses a file with a marker."""

from __future__ import annotations

import base64
import hmac
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from condorlint.transport.attempts import raise_if_shortage

# A key's type and its base64 text.
HostKey = tuple[str, str]


class KnownHosts:
    def __init__(self, files: Iterable[Path]) -> None:
        self.revoked: set[HostKey] = set()
        self._plain: dict[str, list[HostKey]] = {}
        self._hashed: list[tuple[bytes, bytes, HostKey]] = []
        self._left_to_openssh: set[str] = set()
        for file in files:
            try:
                text = file.read_text(encoding="utf-8-sig", errors="replace")
            except OSError as error:
                raise_if_shortage(error)
                continue
            for line in text.splitlines():
                self._add(line.split())

    def keys(self, address: str, port: int) -> list[HostKey]:
        name = _name(address, port)
        encoded = name.encode("utf-8")
        hashed = [key for salt, digest, key in self._hashed if hmac.digest(salt, encoded, "sha1") == digest]
        return self._plain.get(name, []) + hashed

    def needs_openssh(self, address: str, port: int) -> bool:
        """Whether a wildcard or a certificate authority may vouch for the host."""
        return any(fnmatchcase(_name(address, port), pattern) for pattern in self._left_to_openssh)

    def _add(self, fields: list[str]) -> None:
        marker = fields.pop(0) if fields and fields[0].startswith("@") else None
        if len(fields) < 3 or fields[0].startswith("#"):
            return
        names, key = fields[0], (fields[1], fields[2])
        if marker == "@revoked":
            self.revoked.add(key)
        elif marker or any(sign in names for sign in "*?!"):
            patterns = "*" if names.startswith("|") else names.lower().replace("[", "[[]")
            self._left_to_openssh.update(patterns.split(","))
        elif names.startswith("|1|"):
            salt, _, digest = names[3:].partition("|")
            with suppress(ValueError):
                self._hashed.append((base64.b64decode(salt), base64.b64decode(digest), key))
        else:
            for name in names.lower().split(","):
                self._plain.setdefault(name, []).append(key)


def _name(address: str, port: int) -> str:
    return address.lower() if port == 22 else f"[{address.lower()}]:{port}"
