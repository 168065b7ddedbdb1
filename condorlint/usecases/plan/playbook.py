"""`plan --playbook`: judge what an Ansible playbook would install."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from condorlint.collect.options import CollectOptions
from condorlint.inventory.dry_run import DryRun, dry_run
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.model.plan import Edit, Forecast, Plan
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.plan.judgement import judge_forecasts
from condorlint.usecases.plan.partners import advertised_among, without_strangers
from condorlint.usecases.plan.playbook_edits import CONTROLLER, HostChange, changes_by_host, failures
from condorlint.usecases.plan.proposals import checked_destination
from condorlint.usecases.plan.reading import forecasts_with_peers


def plan_playbook(
    inventory: Path,
    playbook: Path,
    arguments: Sequence[str],
    peers: str | None,
    collecting: CollectOptions,
    judging: JudgeOptions,
) -> Plan:
    """Return the plan for the playbook, which `ansible-playbook` runs in check mode with these arguments."""
    run = dry_run(inventory, playbook, arguments)
    changes = changes_by_host(run)
    failed = [*failures(run), *_strays(run, changes)]
    targets = [target for target in run.inventory.targets if target.name in changes]
    edits = {target.name: _edits(changes[target.name], target) for target in targets}
    found = forecasts_with_peers(run.inventory.targets, targets, edits, peers, collecting, None)
    # On a host without HTCondor, only the paths can tell that the playbook is about to install it.
    for_htcondor = {name for name in edits if _is_in_condor_folder(changes[name])}
    forecasts = without_strangers(found, for_htcondor)
    if not any(each.live.name in changes for each in forecasts):
        raise InputError(f"{playbook}: {failed[0] if failed else 'no task ran on a host that has HTCondor'}")
    read = {each.live.name for each in found}
    others = [target for target in run.inventory.targets if target.name not in read]
    omitted = {each.name: each.pool for each in advertised_among(others, [each.live for each in found])}
    told = [_with_caveats(each, changes.get(each.live.name), failed) for each in forecasts]
    return judge_forecasts(told, run.inventory.policy, omitted, judging)


def _is_in_condor_folder(change: HostChange) -> bool:
    # A Windows path splits at either kind of slash.
    return any("condor" in PureWindowsPath(dest.lower()).parts for dest in (*change.edits, *change.unseen))


def _strays(run: DryRun, changes: Mapping[str, HostChange]) -> Iterator[str]:
    """Yield a doubt for each delegate outside the inventory that seems to get HTCondor's files."""
    known = {*(target.name for target in run.inventory.targets), *(each.host.lower() for each in run.results)}
    for name, change in changes.items():
        if name not in known and name not in CONTROLLER and _is_in_condor_folder(change):
            yield f"a task changes HTCondor's files on {name}, which is not in the inventory"


def _edits(change: HostChange, target: Target) -> list[Edit]:
    """Return the edits, and for each unseen path one that only asks whether HTCondor uses it."""
    asking = {dest: Edit(dest, keeps_content=True) for dest in change.unseen}
    edits = []
    for edit in (asking | change.edits).values():
        try:
            dest = checked_destination(edit, target)
        except InputError:
            continue  # A path such as ~/.profile, or one in a registry, is none of HTCondor's.
        edits.append(replace(edit, dest=dest, is_incidental=True))
    return edits


def _with_caveats(forecast: Forecast, change: HostChange | None, failed: Sequence[str]) -> Forecast:
    if change is None:
        return forecast
    unseen = [
        f"the task {task!r} changes {dest} in a way that Ansible does not show"
        for dest, task in change.unseen.items()
        if dest in forecast.used_paths
    ]
    # A host that is down is reported as such.
    doubts = change.doubts if forecast.live.failure else [*change.doubts, *unseen, *failed]
    return replace(
        forecast,
        unproven=tuple(dict.fromkeys((*forecast.unproven, *doubts))),
        notes=tuple(dict.fromkeys((*forecast.notes, *change.notes))),
    )
