"""Policies that their own default, or another policy, undoes."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.policies import HostPolicy, policies_of, possible_outcomes
from condorlint.checks import Problem, config_check
from condorlint.checks.syntax.faults import ValueFault, site_problems
from condorlint.condor import classad
from condorlint.condor.classad import Expr, Outcome, attribute_names
from condorlint.condor.classad.nodes import Binary, Literal
from condorlint.condor.knobs.policies import Type, general_name
from condorlint.condor.typed_policy import BYTES_IN
from condorlint.model.host import Host
from condorlint.model.report import Severity

# A shorter time may be a grace period, which only spares jobs.
_SHORTEST_LIMIT = 6 * 3600
_HELD_BY_THE_SYSTEM = {"holdreasoncode": "26", "jobstatus": "5"}
_NEVER_FALL = {"numjobstarts", "numshadowstarts", "jobruncount", "remotewallclocktime", "qdate"}
_SAME_AT_EACH_HOLD = {"jobstatus", "jobuniverse", "currenttime", "holdreasoncode"}


@config_check("policy-switched-off")
def decided_by_its_default(host: Host) -> Iterator[Problem]:
    return site_problems(fault for policy in policies_of(host) for fault in _added_in_vain(policy))


def _added_in_vain(policy: HostPolicy) -> Iterator[ValueFault]:
    """Clauses that are joined to the default with the operator that lets the default decide."""
    typed, value = policy.typed, policy.value
    default = (value.setting.default or "").capitalize()
    joint, other = ("||", "&&") if default == "True" else ("&&", "||")
    for part in classad.clauses(typed.tree, other):
        constants = [each for each in classad.clauses(part, joint) if typed[each].constant is not None]
        added = [each for each in classad.clauses(part, joint) if each not in constants]
        if not added or [str(typed[each].constant) for each in constants] != [default]:
            continue
        if not isinstance(constants[0], Literal) or policy.written(constants[0]).is_site_written:
            continue
        # An exception for some jobs is written like this, to go with whatever policy a host has.
        limits = [each for each in added if typed.knob.acts_on_jobs and _is_limit(policy, each)]
        if limits or not typed.knob.acts_on_jobs:
            clause = (limits or added)[0]
            message = f"joins {policy.quoted(clause)} with {joint} to its default, {default}, so that part "
            message += "never makes a difference."
            fix = f"If it is meant to apply on its own, join it with {other}."
            yield ValueFault(value, policy.written(clause), message, fix, None if limits else Severity.INFO)


def _is_limit(policy: HostPolicy, clause: Expr) -> bool:
    """Whether it asks if a job has run too long, or uses more than it was given."""
    for larger, smaller in filter(None, map(_larger_and_smaller, classad.clauses(clause, "||"))):
        used, limit = policy.typed[larger], policy.typed[smaller].number or 0
        if used.type in BYTES_IN and any(
            name.endswith(("usage", "size")) for name in attribute_names(larger)
        ):
            return True
        if used.type is Type.SECONDS and limit >= _SHORTEST_LIMIT * used.factor:
            return True
    return False


def _larger_and_smaller(test: Expr) -> tuple[Expr, Expr] | None:
    if not isinstance(test, Binary) or test.operator not in (">", ">=", "<", "<="):
        return None
    return (test.left, test.right) if ">" in test.operator else (test.right, test.left)


@config_check("policy-switched-off", role="SCHEDD")
def hold_is_released_again(host: Host) -> Iterator[Problem]:
    holds = [(policy, case) for policy, case in _cases(host, "HOLD", {}) if _stays_true(case)]
    # A removal may end the loop, unless it waits for one long hold.
    is_ended = not all(_only_waits(case) for _, case in _cases(host, "REMOVE", {}))
    for release, case in _cases(host, "RELEASE", _HELD_BY_THE_SYSTEM) if holds and not is_ended else ():
        if _only_waits(case):
            hold, reason = holds[0]
            message = f"also releases the jobs that {hold.value.name} holds. {hold.quoted(reason)} "
            message += "stays true, so they are held and released for ever."
            fix = "Add `HoldReasonCode != 26`, or a limit such as `NumHolds < 5`."
            fault = ValueFault(release.value, release.written(case), message, fix, also=(hold.value.name,))
            yield from site_problems([fault])


@config_check("policy-switched-off", role="STARTD")
def evicted_at_each_start(host: Host) -> Iterator[Problem]:
    view = host.seen_by("STARTD")
    # A hold ends the loop, retirement lets the job finish, and START may keep it away.
    if any(view[name].is_configured for name in ("WANT_HOLD", "MAXJOBRETIREMENTTIME")):
        return
    start = view["START"].expanded
    for policy in (each for each in policies_of(host) if each.value.name.upper() == "PREEMPT"):
        for case in classad.clauses(policy.typed.tree, "||"):
            is_by_age = "qdate" in attribute_names(case) and _stays_true(case)
            if is_by_age and start is not None and "qdate" not in start.lower():
                message = f"counts from submission in {policy.quoted(case)}, so a job that has waited that "
                message += "long is evicted each time that it starts."
                fix = "Count from JobStart, or use TotalJobRunTime."
                yield from site_problems([ValueFault(policy.value, policy.written(case), message, fix)])


def _cases(host: Host, action: str, job: dict[str, str]) -> list[tuple[HostPolicy, Expr]]:
    """The alternatives of the schedd's periodic policies for an action that may be true of such a job."""
    return [
        (policy, case)
        for policy in policies_of(host)
        if general_name(policy.value.name).startswith(f"SYSTEM_PERIODIC_{action}")
        and policy.typed.knob.acts_on_jobs
        for case in classad.clauses(policy.typed.tree, "||")
        if Outcome.TRUE in possible_outcomes(case, host.version, job)
    ]


def _stays_true(case: Expr) -> bool:
    """Whether it only asks if a count or an age, which never falls, has passed a limit."""
    counts = [each for each in classad.clauses(case, "&&") if attribute_names(each) & _NEVER_FALL]
    has_passed = all(pair and not attribute_names(pair[1]) for pair in map(_larger_and_smaller, counts))
    return bool(counts) and has_passed and attribute_names(case) <= _NEVER_FALL | _SAME_AT_EACH_HOLD


def _only_waits(case: Expr) -> bool:
    return attribute_names(case) <= {*_SAME_AT_EACH_HOLD, "enteredcurrentstatus"}
