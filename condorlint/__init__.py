"""Configuration linter and drift detector for HTCondor pools. The Python API is `condorlint.api`."""

from condorlint.version import __version__

__all__ = ["__version__"]
