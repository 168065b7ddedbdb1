"""The exit codes, and the limits that decide which one a report gets."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum

from condorlint.model.errors import InputError
from condorlint.model.report import Report, Severity


class Exit(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    BUG = 4
    INTERRUPTED = 130


@dataclass(frozen=True)
class Thresholds:
    """The severity that fails a run, and the number or percentage of hosts that may be unread."""

    # A severity, or "never".
    fail_on: str = "warning"
    # A number of hosts, or a percentage such as "5%".
    allow_incomplete: str = "0"

    def __post_init__(self) -> None:
        if self.fail_on not in ("never", *map(str, Severity)):
            raise InputError(f"fail_on is {self.fail_on!r}; use error, warning, info or never")
        if not re.fullmatch(r"[0-9]{1,9}|([0-9]{1,2}(\.[0-9]+)?|100)%", self.allow_incomplete):
            raise InputError(
                f"--allow-incomplete takes a number of hosts or a percentage, not {self.allow_incomplete!r}"
            )

    def fails(self, severity: Severity) -> bool:
        return self.fail_on != "never" and severity >= Severity.named(self.fail_on)

    def tolerates(self, incomplete: int, hosts: int) -> bool:
        if self.allow_incomplete.endswith("%"):
            return incomplete * 100 <= float(self.allow_incomplete[:-1]) * hosts
        return incomplete <= int(self.allow_incomplete)

    def exit_code(self, report: Report) -> Exit:
        if report.crashes:
            return Exit.BUG
        if any(self.fails(finding.severity) for finding in report.findings):
            return Exit.FINDINGS
        return (
            Exit.CLEAN if self.tolerates(len(report.incomplete_hosts), len(report.hosts)) else Exit.INCOMPLETE
        )
