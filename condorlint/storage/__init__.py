"""What users keep between runs: snapshots, baselines and the state of the periodic report."""

from condorlint.storage.merging import merge
from condorlint.storage.snapshot_file import is_snapshot, read_snapshot, write_snapshot
