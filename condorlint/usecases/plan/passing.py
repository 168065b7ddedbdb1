"""Whether a plan passes, given that some hosts could not be read."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from condorlint.model.plan import Plan
from condorlint.usecases.plan.partners import unread_partners
from condorlint.usecases.verdict import Exit, Thresholds


def plan_exit_code(plan: Plan, thresholds: Thresholds) -> Exit:
    """Return the exit code, with the allowance for unread hosts covering also their changes."""
    code, excusable = thresholds.exit_code(plan.report), _excusable(plan)
    is_proved = all(each.host in excusable for each in plan.unproven)
    return Exit.INCOMPLETE if code is Exit.CLEAN and not is_proved else code


def gate_exit_code(plan: Plan, thresholds: Thresholds, dropped: Collection[str]) -> Exit:
    """Return the exit code within a play, which changes every host but the dropped ones."""
    excused = _excusable(plan).intersection(dropped)
    counted = tuple(each for each in plan.report.incomplete if each.host not in excused)
    code = thresholds.exit_code(replace(plan.report, incomplete=counted))
    is_proved = all(each.host in excused for each in plan.unproven)
    return Exit.INCOMPLETE if code is Exit.CLEAN and not is_proved else code


def _excusable(plan: Plan) -> set[str]:
    """Return the unread hosts that the change need not be compared with."""
    hosts = plan.report.snapshot.hosts if plan.report.snapshot else ()
    return {host.name for host in hosts if host.failure} - {each.host for each in unread_partners(hosts)}
