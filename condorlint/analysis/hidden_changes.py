"""Changes that redaction hides."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.model.host import Host
from condorlint.model.secrets import is_redacted, is_same_secret


def uncompared_secrets(old: Host, new: Host) -> Iterator[str]:
    """The knobs whose secrets may have changed, because two collections hid them under different keys."""
    for key, after in new.config.configured.items():
        before = old.config.configured.get(key, after)
        if is_redacted(after.raw) and is_same_secret(before.raw, after.raw) is None:
            yield after.name
