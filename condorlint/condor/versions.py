"""HTCondor's version numbers."""

from __future__ import annotations

import re

from condorlint.model.errors import InputError
from condorlint.model.host import Version

_BANNER = re.compile(r"\$CondorVersion: (\d{1,4})\.(\d{1,4})\.(\d{1,4})")
_PLATFORM = re.compile(r"\$CondorPlatform: (\S+)")
_TYPED = re.compile(r"v?(\d{1,4})(?:\.(\d{1,4})(?:\.(\d{1,4}))?)?")


def version_in(banner: str) -> Version | None:
    """The version in text that holds `$CondorVersion: 24.0.1 ... $`."""
    match = _BANNER.search(banner)
    return (int(match[1]), int(match[2]), int(match[3])) if match else None


def platform_in(banner: str) -> str | None:
    match = _PLATFORM.search(banner)
    return match[1] if match else None


def parse_version(text: str) -> Version:
    """The version that a person types as 24, 24.0 or 24.0.10."""
    match = _TYPED.fullmatch(text.strip())
    if not match:
        raise InputError(f"{text!r} is not an HTCondor version; write it like 24.0 or 24.0.10")
    return int(match[1]), int(match[2] or 0), int(match[3] or 0)


def has_change(version: Version | None, since: Version, backport: Version | None = None) -> bool:
    """Whether the version, or else the newest, has what came in `since`, and to an older series in `backport`."""
    if version is None or version >= since:
        return True
    return backport is not None and version[:2] == backport[:2] and version >= backport


def dotted(version: Version) -> str:
    return ".".join(map(str, version))
