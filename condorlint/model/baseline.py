"""Findings that a pool already had when it adopted condorlint."""

from __future__ import annotations

from condorlint.model.records import record
from condorlint.model.report import Severity


@record()
class KnownFinding:
    """`identity` is `Finding.identity`. The knobs are there for people who read the file."""

    identity: str
    rule: str
    severity: Severity
    knobs: tuple[str, ...]
    hosts: tuple[str, ...]


Baseline = tuple[KnownFinding, ...]
