"""The paths of the data that ships with condorlint."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def rules_folder() -> Path:
    """Return the rules' folder, which is inside the package in a wheel and beside it in a checkout."""
    packaged = _PACKAGE / "rules"
    return packaged if packaged.is_dir() else _PACKAGE.parent / "rules"


def collections_folder() -> Path:
    """Return the folder of the Ansible collection, which is beside the package in a wheel and a checkout."""
    return _PACKAGE.parent / "ansible_collections"


def schema_file(name: str) -> Path:
    return _PACKAGE / "schemas" / f"{name}.schema.json"
