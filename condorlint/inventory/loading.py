"""Tell whose inventory a path is, and hand it to the right reader."""

from __future__ import annotations

import os
import re
from pathlib import Path

from condorlint.files.schema_check import load_schema
from condorlint.files.text import decode_text, read_bytes
from condorlint.files.yaml_document import MAX_BYTES, YamlDocument, parse_document
from condorlint.inventory.ansible import read_ansible_inventory
from condorlint.inventory.mixups import refuse_other_document, refuse_other_folder, refuse_other_text
from condorlint.inventory.native import read_inventory
from condorlint.model.errors import InputError
from condorlint.model.inventory import Inventory

_YAML_SUFFIXES = (".yml", ".yaml", ".json")
_FIRST_STATEMENT = re.compile(r"^ *([^\s#;].*)", re.MULTILINE)
_YAML_START = re.compile(r"""---|%YAML|- |\{|[^\s=]+ *:(\s|$)""")
_INI_SECTION = re.compile(r"\[[\w.-]+(:\w+)?\]\s*([#;].*)?$")


def load_inventory(path: Path) -> Inventory:
    if os.path.isdir(path):
        refuse_other_folder(path)
    elif document := _own_document(path):
        return read_inventory(document, Path(os.path.abspath(path)).parent)
    return read_ansible_inventory(path)


def _own_document(path: Path) -> YamlDocument | None:
    """Return the file's YAML, or None if the file is for Ansible to read."""
    data = read_bytes(path, MAX_BYTES)
    text = decode_text(data, str(path))
    if text.startswith("$ANSIBLE_VAULT") or _is_script(path, text):
        return None
    if first := _FIRST_STATEMENT.search(text):
        refuse_other_text(path, first[1])
    if path.suffix.lower() in (".ini", ".toml") or (first and _starts_like_ini(path, first[1])):
        return None
    document = parse_document(data, str(path))
    refuse_other_document(path, document.raw)
    return None if _is_ansible_yaml(document) else document


def _is_script(path: Path, text: str) -> bool:
    if not text.startswith("#!") or path.suffix.lower() in _YAML_SUFFIXES:
        return False
    if not os.access(path, os.X_OK):
        raise InputError(f"{path}: an inventory script must be executable")
    return True


def _starts_like_ini(path: Path, first_statement: str) -> bool:
    if path.suffix.lower() not in _YAML_SUFFIXES:
        return not _YAML_START.match(first_statement)
    if _INI_SECTION.match(first_statement):
        raise InputError(f"{path}: this is an INI inventory; name it .ini so that Ansible reads it")
    return False


def _is_ansible_yaml(document: YamlDocument) -> bool:
    """Whether the document has Ansible's shape, which one of ours with a misspelt key has not."""
    top = document.raw
    if not isinstance(top, dict):
        return False
    # Some plugins have keys named like ours.
    if "plugin" in top:
        return True
    if top.keys() & load_schema("inventory")["properties"]:
        return False
    groups = [group for group in top.values() if isinstance(group, dict)]
    return any(group.keys() & {"hosts", "children", "vars"} for group in groups)
