"""The output of `show`, one module a format."""
