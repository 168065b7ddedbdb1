"""The gate's verdict on what the Ansible collection has read."""

from __future__ import annotations

from pathlib import Path

from condorlint.files.atomic import write_atomically
from condorlint.inventory.ansible_policy import policy_in_variables, policy_variables
from condorlint.model.inventory import Policy
from condorlint.model.plan import Forecast
from condorlint.model.pool import Snapshot
from condorlint.model.report import Report
from condorlint.render import render
from condorlint.render.plan import render_plan
from condorlint.render.plan.json import steps_data
from condorlint.render.terminal import Style
from condorlint.storage import write_snapshot
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.plan.ansible_bridge import Ask, Message, saved_forecasts, target_of
from condorlint.usecases.plan.judgement import judge_forecasts
from condorlint.usecases.plan.partners import (
    advertised_among,
    partners_to_read,
    without_needless,
    without_strangers,
)
from condorlint.usecases.plan.passing import gate_exit_code
from condorlint.usecases.plan.pending import pending_steps
from condorlint.usecases.verdict import Exit, Thresholds

_MOST_REASONS = 10


def judge_hosts(request: Message, ask: Ask) -> Message:
    """Return the verdict, or the names of `more` hosts that must be read first."""
    forecasts, proposes = saved_forecasts(Path(request["folder"]), request["hosts"])
    tried, others = [each.live for each in forecasts], list(map(target_of, request["others"]))
    if proposes and (more := partners_to_read(tried, others)):
        return {"more": [target.name for target in more]}
    omitted = {target.name: target.pool for target in map(target_of, request["omitted"])}
    if proposes:
        wanted = {host["name"].lower() for host in request["hosts"] if not host.get("is_partner")}
        changed = {each.live.name for each in forecasts if each.unproven}
        forecasts = without_strangers(without_needless(forecasts, wanted), changed)
        omitted |= {target.name: target.pool for target in advertised_among(others, tried)}
    live = Snapshot(tuple(each.live for each in forecasts), _policy(request, ask), omitted)
    if request["save_snapshot"]:
        write_snapshot(Path(request["save_snapshot"]), live)
    return _verdict(request, live, forecasts, proposes)


def _verdict(request: Message, live: Snapshot, forecasts: list[Forecast], proposes: bool) -> Message:
    thresholds = Thresholds(str(request["fail_on"]).lower(), str(request["allow_incomplete"]))
    options = JudgeOptions(request["select"], request["ignore"])
    steps, style = [], Style(verbose=request["verbose"])
    if proposes or any(each.unproven for each in forecasts):
        plan = judge_forecasts(forecasts, live.policy, live.omitted, options)
        code = gate_exit_code(plan, thresholds, [name.lower() for name in request["unreachable"]])
        report, steps = plan.report, steps_data(plan.steps)
        text, data = (render_plan(plan, format, style, code is Exit.CLEAN) for format in ("text", "json"))
    else:
        report = judge(live, options)
        code = thresholds.exit_code(report)
        text, data = (render(report, format, style) for format in ("text", "json"))
    if request["save_report"]:
        write_atomically(Path(request["save_report"]), data.encode("utf-8"), 0o600)
    return {
        "passed": code is Exit.CLEAN,
        "exit_code": int(code),
        "judged_change": proposes,
        "reasons": _reasons(report, thresholds, style)[:_MOST_REASONS] if code else [],
        "steps": steps,
        "pending": steps_data(pending_steps(live)),
        "text": text,
    }


def _reasons(report: Report, thresholds: Thresholds, style: Style) -> list[str]:
    failing = (each for each in report.findings if thresholds.fails(each.severity))
    reasons = [f"{each.rule} on {style.hosts(each.affected)}" for each in failing]
    reasons += (f"{each.rule}: {each.reason}" for each in report.crashes)
    incomplete = f"incomplete on {style.hosts(report.incomplete_hosts)}, for the reasons above"
    return list(dict.fromkeys(reasons)) or [incomplete]


def _policy(request: Message, ask: Ask) -> Policy:
    """Return the policy in the variables of the gate's hosts."""
    every = (*request["hosts"], *request["omitted"], *request["others"])
    groups_by_host = {host["name"].lower(): [group.lower() for group in host["groups"]] for host in every}
    variables = {name.lower(): own for name, own in ask({"run": policy_variables()}).items()}
    groups = [group.lower() for group in request["groups"]]
    folders = [Path(folder) for folder in request["folders"]]
    return policy_in_variables(variables, groups_by_host, groups, folders)
