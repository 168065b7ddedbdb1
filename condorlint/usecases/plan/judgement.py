"""Make the plan from each host's forecast."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from condorlint.analysis.rehearsal.comparison import comparisons
from condorlint.analysis.rehearsal.hits import policy_hits
from condorlint.checks.change import ROLE_LOST, change_checks
from condorlint.checks.declaration import Check, Stage
from condorlint.checks.drift.expectations import MISSPELT
from condorlint.checks.jobs.change import CHANGE_STOPS_JOBS, job_checks
from condorlint.checks.table import RULES, compares_hosts
from condorlint.checks.yields_to import YIELDS_TO
from condorlint.model.host import Host
from condorlint.model.hostnames import natural_key
from condorlint.model.inventory import Policy
from condorlint.model.plan import Forecast, Plan
from condorlint.model.pool import Snapshot
from condorlint.model.report import Fault, Finding, NotEvaluated, Report, Severity
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.plan.caveats import doubts, notes, silent_daemons
from condorlint.usecases.plan.comparison import Faults, is_new, was_hidden, where
from condorlint.usecases.plan.stale_evidence import as_restarted, without_ads_of
from condorlint.usecases.plan.steps import changes_and_steps

_MOST_HALFWAY_STATES = 8
# Hosts differ half-way by definition.
_EXPECTED_HALFWAY = ("peer-drift", "waiver-stale")


def judge_forecasts(
    forecasts: Sequence[Forecast], policy: Policy, omitted: Mapping[str, str], options: JudgeOptions
) -> Plan:
    # Symptoms tell of the past. One whose cause the change removes would look new.
    options = replace(options, ignore=[*options.ignore, *RULES[Stage.SYMPTOM]])
    live = {each.live.name: each.live for each in forecasts}
    changed = {each.live.name: each for each in forecasts if each.future}
    futures = {each.live.name: as_restarted(each.future, each.live) for each in forecasts if each.future}
    # Both sides lack the same evidence, so that its lack neither causes nor resolves a finding.
    machines = {host.full_hostname for name in futures for host in (live[name], futures[name])}
    present = [as_restarted(host, host) if name in futures else host for name, host in live.items()]

    crashes: list[NotEvaluated] = []

    def state(done: Mapping[str, Host]) -> Snapshot:
        hosts = without_ads_of((done.get(host.name, host) for host in present), machines)
        return Snapshot(tuple(hosts), policy, omitted)

    def judged(done: Mapping[str, Host], chosen: JudgeOptions, more: Sequence[Check] = ()) -> Report:
        report = judge(state(done), chosen, more)
        crashes.extend(report.crashes)
        return report

    old = judged({}, options)
    edited = {name: each.edited_knobs for name, each in changed.items()}
    losses = change_checks({name: live[name] for name in changed}, edited)
    compared = comparisons(state({}), state(futures)) if futures else {}
    new = judged(futures, options, [*losses, *job_checks(compared, changed)]) if futures else old
    before, after = Faults(old), Faults(new)

    def hidden(finding: Finding, host: str) -> bool:
        return finding.rule not in (ROLE_LOST, CHANGE_STOPS_JOBS) and was_hidden(finding, before, changed)

    stops_jobs = any(next(each.stopped(), None) for each in compared.values())

    def fresh(finding: Finding, host: str) -> bool:
        if stops_jobs and CHANGE_STOPS_JOBS in YIELDS_TO.get(finding.rule, ()):
            return False  # It would say the same again, perhaps of hosts that do not change.
        # With a misspelt entry, the change was not held against the policy.
        return finding.subject == MISSPELT or is_new(finding, host, before, changed)

    appeared = list(where(new.findings, fresh))
    unproven = tuple(doubts(forecasts))
    unloadable = {name for name, host in futures.items() if not host.views}
    unread = (
        each
        for each in new.incomplete
        if each.host not in unloadable and each.reason not in silent_daemons(live[each.host])
    )
    halfway = tuple(_halfway(futures, judged, options, policy, before, after))
    report = replace(
        new,
        not_evaluated=tuple(dict.fromkeys((*new.not_evaluated, *crashes))),
        findings=tuple(where(appeared, lambda finding, host: not hidden(finding, host))),
        incomplete=tuple(sorted((*unread, *unproven), key=lambda entry: natural_key(entry.host))),
        waived=tuple(each for each in new.waived if any(where([each.finding], fresh))),
    )
    changes, steps = changes_and_steps(live, futures, {each.host for each in unproven})
    return Plan(
        report,
        resolved=tuple(after.resolved(old.findings)),
        uncovered=tuple(where(appeared, hidden)),
        halfway=halfway,
        unrelated=sum(1 for _ in where(new.findings, lambda finding, host: not fresh(finding, host))),
        changes=changes,
        steps=steps,
        changed_hosts=tuple(futures),
        unproven=unproven,
        notes=notes(forecasts, omitted),
        lost_capacity=tuple(filter(None, (each.lost_capacity() for each in compared.values()))),
        policy_hits=tuple(hit for each in compared.values() for hit in policy_hits(each)),
    )


def _halfway(
    futures: Mapping[str, Host],
    judged: Callable[[Mapping[str, Host], JudgeOptions], Report],
    options: JudgeOptions,
    policy: Policy,
    before: Faults,
    after: Faults,
) -> Iterator[Finding]:
    """Yield the findings that exist only while one kind of host is the first or last to change."""
    rules = sorted(filter(compares_hosts, options.rules(policy).difference(_EXPECTED_HALFWAY)))
    if len(futures) < 2 or not rules:
        return
    kinds = {(host.pool, host.roles, host.os): name for name, host in reversed(list(futures.items()))}
    samples = sorted(kinds.values(), key=natural_key)
    states = [frozenset({name}) for name in samples] + [frozenset(futures) - {name} for name in samples]
    told: set[Fault] = set()
    for state in list(dict.fromkeys(states))[:_MOST_HALFWAY_STATES]:
        report = judged({name: futures[name] for name in state}, replace(options, select=rules))
        for finding in where(
            report.findings, lambda f, host: not (before.has(f, host) or after.has(f, host))
        ):
            if finding.severity > Severity.INFO and finding.fault not in told:
                told.add(finding.fault)
                yield replace(finding, severity=Severity.INFO)
