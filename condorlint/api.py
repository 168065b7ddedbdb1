"""The Python API, which holds the only names that stay compatible between releases."""

from __future__ import annotations

from condorlint.collect.options import CollectOptions
from condorlint.inventory.policy import read_policy_file
from condorlint.model.errors import InputError
from condorlint.model.explanation import Explanation
from condorlint.model.plan import Edit, Plan, Proposal
from condorlint.model.pool import Snapshot
from condorlint.model.report import Finding, Report, Severity
from condorlint.render import render
from condorlint.storage import read_snapshot, write_snapshot
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.collect import StrPath, collect
from condorlint.usecases.diff import diff_snapshots as diff
from condorlint.usecases.lint import lint
from condorlint.usecases.plan import plan
from condorlint.usecases.verdict import Thresholds
from condorlint.usecases.why import why

__all__ = [
    "CollectOptions",
    "Edit",
    "Explanation",
    "Finding",
    "InputError",
    "JudgeOptions",
    "Plan",
    "Proposal",
    "Report",
    "Severity",
    "Snapshot",
    "Thresholds",
    "check",
    "collect",
    "diff",
    "judge",
    "lint",
    "plan",
    "read_policy_file",
    "read_snapshot",
    "render",
    "why",
    "write_snapshot",
]


def check(
    *sources: StrPath,
    limit: str | None = None,
    collecting: CollectOptions | None = None,
    judging: JudgeOptions | None = None,
) -> Report:
    """Return the report of `condorlint check`, with any unread hosts, or raise InputError for bad input."""
    return judge(collect(*sources, limit=limit, options=collecting), judging)
