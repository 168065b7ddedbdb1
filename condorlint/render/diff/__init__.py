"""The output of `diff`, one module a format."""
