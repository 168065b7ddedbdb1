"""The versioned store of collected hosts."""

from condorlint.snapshot.merging import merge
from condorlint.snapshot.store import is_snapshot, read_snapshot, write_snapshot

__all__ = ["is_snapshot", "merge", "read_snapshot", "write_snapshot"]
