"""What several checks need to know of a snapshot, worked out with no I/O and no clock."""
