"""What the catalogue says about a rule."""

from __future__ import annotations

from dataclasses import dataclass

from condorlint.model.report import Severity

FAMILIES = {
    "windows": "Windows, credd and encrypted execute directories",
    "identity": "Identity",
    "sources": "Config sources",
    "syntax": "Syntax and values",
    "paths": "Programs, files and folders",
    "security": "Security",
    "topology": "Topology and network",
    "jobs": "Jobs",
    "slots": "Slots and resources",
    "drift": "Drift",
    "versions": "Versions and upgrades",
    "queue": "Clock and queue",
    "inventory": "Inventory",
}


@dataclass(frozen=True)
class Rule:
    id: str
    family: str
    severity: Severity
    summary: str
    why: str
    fix: str
    versions: str
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    """An example of a rule, with the text that shows each host's set-up."""

    title: str
    fires: bool
    hosts: tuple[tuple[str, str], ...]
