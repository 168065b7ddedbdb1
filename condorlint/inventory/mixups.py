"""Other files that people give in place of an inventory, which Ansible would take for lists of hosts."""

from __future__ import annotations

import re
from pathlib import Path

from condorlint.model.errors import InputError

_CONFIG_STATEMENT = re.compile(
    r"(?i)\+?[\w.]+\s*@?=|use\s+\w+\s*:|include(\s+(ifexist|command)\b.*|\s+):|if\s+(!|defined|version|\$)"
)
_CONFIG_NAMES = ("condor_config*", "config.d", "[0-9]*.conf", "[0-9]*.config")
_BY_KEYS = (
    ({"schema", "findings"}, "a report"),
    ({"$schema", "runs"}, "a SARIF report"),
    ({"kind", "findings"}, "a baseline, for --baseline"),
    *(({key}, "a policy, for --policy") for key in ("expect", "waivers")),
    ({"changes"}, "a change file, for `plan --changes`"),
)
_CONFIG = "HTCondor configuration, for `condorlint lint`"


def refuse_other_folder(path: Path) -> None:
    if path.name == "config.d" or any(any(path.glob(name)) for name in _CONFIG_NAMES):
        raise _mixup(path, _CONFIG)
    if any(path.glob("state.json")) and any(path.glob("runs")):
        raise _mixup(path, "a state folder, which has its snapshots in runs/")


def refuse_other_text(path: Path, first_statement: str) -> None:
    if path.suffix.lower() != ".toml" and _CONFIG_STATEMENT.match(first_statement):
        raise _mixup(path, _CONFIG)
    if first_statement.lower().startswith("<!doctype html"):
        raise _mixup(path, "a web page")


def refuse_other_document(path: Path, top: object) -> None:
    if not isinstance(top, dict) or "hosts" in top:
        return
    for keys, what in _BY_KEYS:
        # An Ansible group may have any name, but is never a list.
        if keys <= top.keys() and any(isinstance(top[key], list) for key in keys):
            raise _mixup(path, what)


def _mixup(path: Path, what: str) -> InputError:
    return InputError(f"{path}: not an inventory; it looks like {what}")
