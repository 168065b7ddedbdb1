"""Where the data that ships with condorlint lies."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def rules_folder() -> Path:
    """Inside the package in a wheel; beside it in a checkout."""
    packaged = _PACKAGE / "rules"
    return packaged if packaged.is_dir() else _PACKAGE.parent / "rules"


def schema_file(name: str) -> Path:
    return _PACKAGE / "schemas" / f"{name}.schema.json"
