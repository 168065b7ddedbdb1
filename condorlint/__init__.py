"""A configuration linter and drift detector for HTCondor pools, whose Python API is `condorlint.api`."""

from condorlint.version import __version__

__all__ = ["__version__"]
