"""What several checks need to know of a snapshot. Pure functions, with no I/O and no clock."""
