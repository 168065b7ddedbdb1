"""What a run may do on a host, and its limits."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field

from condorlint.model.errors import InputError
from condorlint.model.secrets import DigestKey

KEY_VARIABLE = "CONDORLINT_DIGEST_KEY"
MAX_REPLY_BYTES = 128 * 1024 * 1024
MAX_SOURCE_BYTES = 8 * 1024 * 1024
MAX_PROCESS_KIB = 1024 * 1024
MAX_MAP_BYTES = 512 * 1024
MAX_LOG_BYTES = 128 * 1024
MAX_MAPS = 100
MAX_VIEWS = 32
_SHORTEST_KEY = 16


def default_key() -> DigestKey:
    """A fresh key, unless the environment gives one so that secrets compare between runs."""
    given = os.environ.get(KEY_VARIABLE)
    if not given:
        return DigestKey(os.urandom(32))
    if len(given) < _SHORTEST_KEY:
        raise InputError(f"{KEY_VARIABLE} must have at least {_SHORTEST_KEY} characters")
    return DigestKey(given.encode("utf-8", "surrogateescape"))


@dataclass(frozen=True)
class CollectOptions:
    jobs: int = 50
    timeout: float = 120.0
    queue: bool = True
    # Programs that a local or proposed file names. A live host's own programs always run.
    run_programs: bool = False
    key: DigestKey = field(default_factory=default_key)
    logs: bool = True

    @property
    def salt(self) -> str:
        """What a host puts before a key or a signature, to make a digest that is of use only in this run."""
        return self.key.derive("key files")

    def digest(self, secret: bytes) -> str:
        """The mark that the probe's digest of such a key or signature would get."""
        return self.key.mark(hashlib.sha256(self.salt.encode() + secret).hexdigest())

    @property
    def tool_seconds(self) -> int:
        """The time for one tool, so short that a host with a hanging one still answers in time."""
        return max(1, min(30, int(self.timeout / 4)))

    @property
    def probe_seconds(self) -> int:
        """The time for all tools together, which leaves some for connecting and sending."""
        return max(1, int(self.timeout * 0.9))
