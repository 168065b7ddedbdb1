"""The output of `check`, one module a format."""
