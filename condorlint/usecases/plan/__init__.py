"""The `plan` and `validate` commands: judge a change before it is made."""

from __future__ import annotations

import os
import socket
from collections.abc import Sequence
from pathlib import Path

from condorlint.collect.fanout import Collector, Progress
from condorlint.collect.options import CollectOptions
from condorlint.collect.proposal import Forecaster
from condorlint.inventory import load_inventory
from condorlint.model.errors import InputError
from condorlint.model.inventory import Policy, Target
from condorlint.model.plan import Edit, Plan, Proposal
from condorlint.storage import is_snapshot
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.collect import StrPath, no_match, within_limit
from condorlint.usecases.plan.judgement import judge_forecasts
from condorlint.usecases.plan.partners import without_strangers
from condorlint.usecases.plan.passing import plan_exit_code
from condorlint.usecases.plan.playbook import plan_playbook
from condorlint.usecases.plan.proposals import edits_by_host, read_changes, read_content, read_edits
from condorlint.usecases.plan.reading import forecasts_with_peers, with_jobs


def plan(
    inventory: StrPath,
    proposals: Sequence[Proposal],
    limit: str | None = None,
    collecting: CollectOptions | None = None,
    judging: JudgeOptions | None = None,
    progress: Progress | None = None,
    peers: str | None = None,
) -> Plan:
    """Return the plan for the hosts within `limit`, compared with `peers` or else with their partners."""
    if is_snapshot(Path(inventory)):
        raise InputError(f"{inventory} is a snapshot; a plan needs an inventory, since the hosts evaluate it")
    loaded = load_inventory(Path(inventory))
    targets = within_limit(loaded.targets, limit)
    if limit is not None and not targets:
        raise InputError(f"--limit {no_match(limit, loaded.targets)}")
    edits = edits_by_host(proposals, loaded.targets)
    chosen = {target.name for target in targets}
    if edits and chosen.isdisjoint(edits):
        raise InputError(f"--limit {limit!r} leaves out every host that the change is for")
    collecting = collecting or CollectOptions()
    forecasts = forecasts_with_peers(loaded.targets, targets, edits, peers, collecting, progress)
    read = {each.live.name for each in forecasts}
    omitted = {target.name: target.pool for target in loaded.targets if target.name not in read}
    if loaded.is_ansibles:
        forecasts = without_strangers(forecasts, chosen.intersection(edits))
    return judge_forecasts(forecasts, loaded.policy, omitted, judging or JudgeOptions())


def plan_here(
    file: Path,
    dest: str,
    condor_bin: str | None,
    root_config: Path | None,
    collecting: CollectOptions,
    judging: JudgeOptions,
) -> Plan:
    """Return the plan for one file on this machine, with the pool's other hosts unknown."""
    root = os.path.abspath(root_config) if root_config else None
    tools = os.path.abspath(condor_bin) if condor_bin else None
    target = Target(socket.gethostname().lower(), "local", condor_bin=tools, root_config=root)
    edits = edits_by_host([Proposal("all", Edit(dest, read_content(file)))], [target])
    collector = Collector(collecting)
    forecasts = with_jobs(collector, [target], Forecaster(collector).forecasts([target], edits))
    return judge_forecasts(forecasts, Policy(), {"other hosts": target.pool}, judging)
