"""The `check` command: run the rules on a snapshot, and write a baseline."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from condorlint.checks.change import ROLE_LOST
from condorlint.checks.declaration import Check
from condorlint.checks.jobs.change import CHANGE_STOPS_JOBS
from condorlint.checks.table import CHECKS
from condorlint.engine.baselines import apply_baseline, baseline_of
from condorlint.engine.causes import causes_only
from condorlint.engine.running import run_checks
from condorlint.engine.waivers import apply_ignore_comments, apply_waivers
from condorlint.files.atomic import check_writable
from condorlint.files.rule_catalogue import matching, rule_ids
from condorlint.inventory.policy import check_patterns
from condorlint.model.baseline import Baseline
from condorlint.model.host import Version
from condorlint.model.inventory import Policy, merged_policy
from condorlint.model.pool import Snapshot
from condorlint.model.report import Report
from condorlint.storage.baseline_file import read_baseline, write_baseline
from condorlint.usecases.unlisted_hosts import with_unlisted_hosts


@dataclass(frozen=True)
class JudgeOptions:
    """Which rules run, by ids, globs or family names, and what their findings are held against."""

    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    target_version: Version | None = None
    baseline: Baseline = ()
    # A waiver holds through the day on which it expires.
    today: date = field(default_factory=date.today)
    # What `changed-since` compares with.
    earlier: Snapshot | None = None
    # It adds to the policy of the inventory or snapshot, and its severities win.
    policy: Policy = field(default_factory=Policy)

    def __post_init__(self) -> None:
        # A misspelt rule should stop the run before any host is contacted.
        matching((*self.select, *self.ignore))

    def rules(self, policy: Policy) -> frozenset[str]:
        severities = {**policy.severities, **self.policy.severities}
        off = {rule for rule, severity in severities.items() if severity == "off"}
        chosen = matching(self.select) if self.select else frozenset(rule_ids()) - off
        return chosen - matching(self.ignore)

    def applied_to(self, snapshot: Snapshot) -> Snapshot:
        """Return the snapshot with this policy added to its own."""
        if not snapshot.omitted:
            # One policy may serve several inventories, so a group that this one lacks is no fault.
            check_patterns(self.policy, {host.name: host.groups for host in snapshot.hosts}, only_typos=True)
        return replace(snapshot, policy=merged_policy((snapshot.policy, self.policy)))


def judge(snapshot: Snapshot, options: JudgeOptions | None = None, more: Sequence[Check] = ()) -> Report:
    options = options or JudgeOptions()
    snapshot = options.applied_to(snapshot)
    rules = options.rules(snapshot.policy)
    checks = [check for check in (*CHECKS, *more) if check.rule in rules]
    report = run_checks(snapshot, checks, options.target_version, options.earlier)
    report = with_unlisted_hosts(report, snapshot, checks)
    report = apply_ignore_comments(report, snapshot)
    report = apply_waivers(
        report, snapshot, rules if more else rules - {ROLE_LOST, CHANGE_STOPS_JOBS}, options.today
    )
    # A baseline holds causes only, so their effects must not come out from behind it.
    return apply_baseline(causes_only(report), options.baseline)


def earlier_baseline(path: Path) -> Baseline:
    """Return the baseline that the path holds, and refuse a path that holds anything else."""
    check_writable(path)
    return read_baseline(path) if os.path.isfile(path) and path.stat().st_size else ()


def save_baseline(snapshot: Snapshot, path: Path, options: JudgeOptions) -> Baseline:
    """Write the snapshot's findings to the path as its baseline, and return that."""
    options = replace(options, baseline=())
    baseline = baseline_of(judge(snapshot, options), options.rules(snapshot.policy), earlier_baseline(path))
    write_baseline(path, baseline)
    return baseline
