"""The algorithms and key sizes that ssh_config allows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


def key_type_of(signature: str) -> str:
    """Return the type of the keys that make this signature; only RSA has several signatures."""
    return re.sub(r"^rsa-sha2-\d+", "ssh-rsa", signature)


@dataclass(frozen=True)
class Algorithms:
    """The keywords that ssh_config sets, as `ssh -G` prints them; one that is absent allows anything."""

    configured: Mapping[str, Sequence[str]]

    def allowed(self, keyword: str, names: Iterable[str]) -> list[str]:
        listed = self._listed(keyword)
        return [name for name in names if listed is None or name in listed]

    def allows_login_with(self, key_type: str) -> bool:
        listed = self._listed("pubkeyacceptedalgorithms")
        return listed is None or key_type in map(key_type_of, listed)

    def is_long_enough(self, key_type: str, bits: int) -> bool:
        required = self._listed("requiredrsasize")
        return required is None or not key_type.startswith("ssh-rsa") or bits >= int(required[0])

    def _listed(self, keyword: str) -> list[str] | None:
        return self.configured[keyword][0].split(",") if keyword in self.configured else None
