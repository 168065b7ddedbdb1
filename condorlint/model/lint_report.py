"""The report of `lint`, which also says what was not read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from condorlint.model.report import Report


@dataclass(frozen=True)
class LintReport(Report):
    # The files that a search passed over, each with the reason.
    left_out: Mapping[str, str] = field(default_factory=dict)
    # The lines that name a file or folder which was not read.
    not_followed: tuple[str, ...] = ()
