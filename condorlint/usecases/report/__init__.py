"""The `report` command: say what changed since the last notice that was delivered."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from time import time

from condorlint.collect.options import CollectOptions
from condorlint.files.atomic import write_atomically
from condorlint.model.inventory import Waiver
from condorlint.model.notices import Notice, Standing, Tally
from condorlint.model.pool import Snapshot
from condorlint.model.report import Report, Severity
from condorlint.render.check import html as check_html
from condorlint.render.check import prometheus as check_prometheus
from condorlint.render.report import json as report_json
from condorlint.storage.state import Kept, State
from condorlint.storage.state_folder import StateFolder
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.report.coverage import Coverage
from condorlint.usecases.report.findings import follow_findings, lately_resolved
from condorlint.usecases.report.grace import hold_back
from condorlint.usecases.report.outages import follow_outages
from condorlint.usecases.report.readings import Readings, compare_readings, listed_hosts
from condorlint.usecases.verdict import Exit, Thresholds

DAY = 86_400
WAIVER_NOTICE = timedelta(days=14)
_READABLE_BY_ALL = 0o644
# A daily job that starts a little earlier than last week must not put a weekly reminder off by a day.
_PUNCTUALITY = 0.98


@dataclass(frozen=True)
class ReportOptions:
    """When to announce and how long to keep, with all times in seconds."""

    remind: float | None = None
    grace: float = 0
    keep: float = 90 * DAY
    keep_snapshots: int = 30
    # A copy of the metrics, outside the private folder.
    metrics: Path | None = None


def run_report(
    state_path: Path,
    gather: Callable[[CollectOptions], Snapshot],
    deliver: Callable[[Notice], bool],
    options: ReportOptions,
    judging: JudgeOptions,
    collecting: CollectOptions,
) -> Notice:
    """Collect, deliver the news and save the state, in that order, so that no notice is lost."""
    folder = StateFolder(state_path)
    with folder.locked() as state:
        folder.sweep(state)
        last_readings = folder.last_readings(state)
        key = folder.key()
        now = time()
        snapshot = judging.applied_to(gather(replace(collecting, key=key)))
        readings = compare_readings(last_readings, state.hosts, snapshot)
        del last_readings
        notice, following = _advance(state, snapshot, readings, options, judging, now)
        if not deliver(notice):
            return notice

        this_run = Kept(following.runs, now)
        worth_keeping = notice.settings.has_differences or notice.new or notice.worse or notice.resolved
        if worth_keeping or readings.grew or state.key_id != key.derive("id"):
            folder.keep_snapshot(this_run.number, snapshot, readings.held)
            following = replace(following, snapshots=(*state.snapshots, this_run), key_id=key.derive("id"))
        if notice.settings.has_differences:
            folder.keep_changes(this_run.number, notice.settings)
            following = replace(following, changes=(*state.changes, this_run))
        folder.publish("latest.json", report_json.render_standing(notice.standing))
        folder.publish("latest.html", check_html.render_standing(notice.standing))
        folder.commit(_retained(following, options))
        # The metrics are written last, so that their time is that of a run that came to its end.
        metrics = check_prometheus.metrics(notice.standing.report, now)
        folder.publish("condorlint.prom", metrics)
        if options.metrics is not None:
            write_atomically(options.metrics, metrics.encode("utf-8"), _READABLE_BY_ALL)
    return notice


def exit_code(notice: Notice, thresholds: Thresholds) -> Exit:
    """Return the exit code for the news alone, with `--allow-incomplete` held against all unread hosts."""
    report = notice.standing.report
    if report.crashes:
        return Exit.BUG
    if any(thresholds.fails(finding.severity) for finding in (*notice.new, *notice.worse)):
        return Exit.FINDINGS
    tolerated = thresholds.tolerates(len(report.incomplete_hosts), len(report.hosts))
    return Exit.INCOMPLETE if notice.unread and not tolerated else Exit.CLEAN


def _advance(
    state: State,
    snapshot: Snapshot,
    readings: Readings,
    options: ReportOptions,
    judging: JudgeOptions,
    now: float,
) -> tuple[Notice, State]:
    report, waiting = hold_back(judge(snapshot, judging), snapshot, state, now, options.grace)
    rules = judging.rules(snapshot.policy)
    findings = follow_findings(
        state.findings, report, Coverage(report, snapshot, judging, readings.held), now
    )
    outages = follow_outages(state.outages, report, snapshot, now, options.grace)
    # Findings of a deselected rule are remembered, so that it can come back quietly, but not shown.
    shown = tuple(each for each in findings.open if each.finding.rule in rules)
    report = replace(report, findings=tuple(each.finding for each in shown))
    trend = _extended(state.trend, report, now, now - options.keep)
    resolved = lately_resolved(state.resolved, findings, now, now - options.keep)
    expiring = _expiring(snapshot.policy.waivers, judging.today)
    notice = Notice(
        Standing(now, report, shown, outages.open, trend, resolved),
        state.last_run if state.runs else None,
        new=tuple(findings.new),
        worse=tuple(findings.worse),
        resolved=tuple(findings.resolved),
        waived=tuple(findings.waived),
        settings=readings.difference,
        unread=tuple(outages.unread),
        back=tuple(outages.back),
        expiring=tuple(waiver for key, waiver in expiring.items() if key not in state.announced_waivers),
    )
    if options.remind is not None:
        notice = _with_reminder(notice, state.reminded_at, options.remind)
    return notice, replace(
        state,
        runs=state.runs + 1,
        last_run=now,
        # A time in the future, from a clock that ran ahead, is set back to now.
        reminded_at=now if notice.still_open or notice.still_unread else min(state.reminded_at, now),
        history_since=state.history_since if state.runs else now,
        hosts=listed_hosts(snapshot),
        findings=tuple(findings.open),
        outages=outages.open,
        announced_waivers=tuple(expiring),
        trend=trend,
        waiting=waiting,
        resolved=resolved,
    )


def _with_reminder(notice: Notice, reminded_at: float, period: float) -> Notice:
    """Return the notice with all that is open, if something has gone unmentioned for a period."""
    standing = notice.standing
    findings = tuple(each for each in standing.findings if each.first_seen < standing.time)
    hosts = {name: each.since for name, each in standing.outages.items() if each.since < standing.time}
    oldest = min((*(each.first_seen for each in findings), *hosts.values()), default=standing.time)
    if standing.time - max(oldest, reminded_at) < period * _PUNCTUALITY:
        return notice
    return replace(notice, still_open=findings, still_unread=tuple(hosts))


def _expiring(waivers: Collection[Waiver], today: date) -> dict[str, Waiver]:
    return {
        f"{waiver.rule} {waiver.hosts} {waiver.knob or '*'} {waiver.expires}": waiver
        for waiver in waivers
        if waiver.expires is not None and today <= waiver.expires <= today + WAIVER_NOTICE
    }


def _extended(trend: Sequence[Tally], report: Report, now: float, oldest: float) -> tuple[Tally, ...]:
    errors, warnings, infos = map(report.count, reversed(Severity))
    tally = Tally(now, now, errors, warnings, infos, len(report.incomplete_hosts))
    kept = [replace(each, first=max(each.first, oldest)) for each in trend if oldest <= each.last <= now]
    if kept and replace(kept[-1], first=now, last=now) == tally:
        tally = replace(kept.pop(), last=now)
    return (*kept, tally)


def _retained(state: State, options: ReportOptions) -> State:
    """Return the state without what is too old, but with the last snapshot, which the next run needs."""
    oldest = state.last_run - options.keep
    earlier = tuple(each for each in state.snapshots[:-1] if each.time >= oldest)
    return replace(
        state,
        history_since=max(state.history_since, oldest),
        snapshots=(*earlier, *state.snapshots[-1:])[-options.keep_snapshots :],
        changes=tuple(each for each in state.changes if each.time >= oldest),
    )
