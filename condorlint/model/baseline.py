"""Findings that a pool already had when it adopted condorlint."""

from __future__ import annotations

from dataclasses import dataclass

from condorlint.model.report import Severity


@dataclass(frozen=True)
class KnownFinding:
    """A finding as a baseline stores it, with its knobs for people who read the file."""

    identity: str
    rule: str
    severity: Severity
    knobs: tuple[str, ...]
    hosts: tuple[str, ...]
    # A digest of what the site wrote for the knobs. An entry without one covers any value.
    values: str = ""


Baseline = tuple[KnownFinding, ...]
