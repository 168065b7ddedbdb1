"""The output of `report` and `history`, one module a format."""
