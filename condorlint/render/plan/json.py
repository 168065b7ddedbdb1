"""A plan as JSON, which extends the report's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from condorlint.model.plan import Plan, Step
from condorlint.render.check.json import dumps, finding_data, report_data
from condorlint.render.diff.json import change_data
from condorlint.render.plan import jobs
from condorlint.render.terminal import Style


def render(plan: Plan, style: Style) -> str:
    return dumps(plan_data(plan))


def plan_data(plan: Plan) -> dict[str, Any]:
    return report_data(plan.report) | {
        "resolved": [finding_data(finding) for finding in plan.resolved],
        "uncovered": [finding_data(finding) for finding in plan.uncovered],
        "halfway": [finding_data(finding) for finding in plan.halfway],
        "changed_hosts": list(plan.changed_hosts),
        "changes": [change_data(each.change) | _step_data(each.step) for each in plan.changes],
        "steps": steps_data(plan.steps),
        **jobs.data(plan),
        "notes": [{"hosts": list(hosts), "text": text} for text, hosts in plan.notes],
    }


def steps_data(steps: Iterable[tuple[Step, tuple[str, ...]]]) -> list[dict[str, Any]]:
    return [{"hosts": list(hosts), **_step_data(step)} for step, hosts in steps]


def _step_data(step: Step) -> dict[str, Any]:
    return {"needs": step.action, "daemon": step.daemon and step.daemon.lower(), "certain": step.certain}
