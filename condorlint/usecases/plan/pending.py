"""The reconfigs and restarts that files already in place are waiting for."""

from __future__ import annotations

from condorlint.condor.knobs import Action, change_needs
from condorlint.model.plan import Step
from condorlint.model.pool import Snapshot
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.plan.steps import RECONFIG


def pending_steps(live: Snapshot) -> list[tuple[Step, tuple[str, ...]]]:
    steps: dict[Step, dict[str, None]] = {}
    for finding in judge(live, JudgeOptions(select=("reconfig-needed", "restart-needed"))).findings:
        if finding.rule == "reconfig-needed":
            needed = {RECONFIG}
        else:
            changes = (each for each in map(change_needs, finding.knobs) if each.action is Action.RESTART)
            needed = {Step(Action.RESTART.value, each.daemon or "MASTER") for each in changes}
        for step in needed:
            steps.setdefault(step, {}).update(dict.fromkeys(finding.affected))
    return [(step, tuple(steps[step])) for step in sorted(steps, key=str)]
