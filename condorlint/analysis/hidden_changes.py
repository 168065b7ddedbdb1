"""Changes that redaction hides."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.model.host import Host
from condorlint.model.secrets import is_redacted, known_to_differ


def uncompared_secrets(old: Host, new: Host) -> Iterator[str]:
    """Yield the knobs whose secrets may have changed, because two collections hid them under different keys."""
    for key, after in new.config.configured.items():
        if is_redacted(after.raw):
            before = old.config.configured.get(key, after).raw
            if before != after.raw and not known_to_differ(before, after.raw):
                yield after.name
