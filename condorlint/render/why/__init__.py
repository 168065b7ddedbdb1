"""The output of `why`, one module a format."""
