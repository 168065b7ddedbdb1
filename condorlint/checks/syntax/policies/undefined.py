"""Exceptions in a policy that are undefined for the very jobs that they are not meant for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.knob_values import UNKNOWN_MACRO
from condorlint.analysis.policies import HostPolicy, policies_of, possible_outcomes
from condorlint.analysis.site_attributes import Provided, runs_programs_for_its_ad
from condorlint.checks import Evidence, Problem, pool_check
from condorlint.checks.syntax.faults import ValueFault, judge_configurations
from condorlint.checks.syntax.policies.statements import all_policies
from condorlint.condor import classad
from condorlint.condor.classad import Expr, Outcome, Reference
from condorlint.condor.classad.nodes import Literal
from condorlint.condor.classad.values import FAILURES
from condorlint.condor.knobs import ALWAYS_IN_JOB, ALWAYS_IN_MACHINE, attributes_of, is_attribute
from condorlint.condor.knobs.attributes import ALWAYS_IN_TOKEN
from condorlint.condor.knobs.policies import Type
from condorlint.condor.typed_policy import choices_of, condition_of, reference_of
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

# What an author takes a missing attribute for.
_BLANKS = {Type.TRUTH: "False", Type.TEXT: '""', Type.NUMBER: "0"}


class _LostTest(NamedTuple):
    """A test of one attribute, without which one of the policy's alternatives is never true."""

    case: Expr
    node: Expr
    name: str
    type: Type


@pool_check("undefined-disarms-policy", uses=Evidence.ADS, lint=True)
def undefined_disarms_policy(pool: Pool) -> Iterator[Problem]:
    return judge_configurations(pool, _faults)


def _faults(host: Host, provided: Provided) -> Iterator[ValueFault]:
    for policy in all_policies(host):
        yield from _tested_by_value(policy, provided)
        if policy.typed.knob.acts_on_jobs or policy.typed.knob.admits_jobs:
            yield from _disarmed(policy, provided)
        if policy.typed.knob.my == "token":
            yield from _revokes_for_a_missing_claim(policy)


def _revokes_for_a_missing_claim(policy: HostPolicy) -> Iterator[ValueFault]:
    optional = attributes_of("token") - attributes_of(ALWAYS_IN_TOKEN)
    for case in classad.clauses(policy.typed.tree, "||"):
        for _, name, _ in classad.attributes(case):
            if name.lower() not in optional or policy.allows_for_absence(name):
                continue
            if _outcomes(policy, case, name, "undefined") <= FAILURES:
                message = f"revokes every token that has no {name}: there {policy.quoted(case)} is "
                message += "undefined, and all but False counts as revoked."
                fix = "Write `(...) =?= True` around it."
                # A site may well want to refuse the tokens that never expire.
                severity = Severity.INFO if name.lower() == "exp" else None
                yield ValueFault(policy.value, policy.written(case), message, fix, severity)


def _tested_by_value(policy: HostPolicy, provided: Provided) -> Iterator[ValueFault]:
    """Each `x ? x : fallback`, which is meant to ask whether x is there."""
    typed = policy.typed
    for node in typed.nodes:
        test = condition_of(node)
        reference = reference_of(test) if test else None
        if not test or not reference or typed[test].type is Type.TRUTH or UNKNOWN_MACRO in reference.name:
            continue
        scope, name, _ = reference
        is_used = name.lower() in classad.attribute_names(choices_of(node)[0])
        # A job's own expression is also evaluated while it has no machine.
        is_there = scope != "TARGET" or typed.knob.my != "job"
        facts = typed.attribute(test)
        is_there = is_there and not (facts and facts.absent_until_run)
        is_there = is_there and (name in provided or name.lower() in _always_there())
        if is_used and not is_there and not policy.allows_for_absence(name):
            message = (
                f"asks for {policy.quoted(test)} as if that told whether it is there. Without it the whole "
                "choice is undefined, and the fallback is not taken."
            )
            yield ValueFault(
                policy.value, policy.written(test), message, f"Test `{name} isnt undefined`, or use ?:."
            )


def _always_there() -> frozenset[str]:
    return attributes_of(ALWAYS_IN_JOB) | attributes_of(ALWAYS_IN_MACHINE)


def _disarmed(policy: HostPolicy, provided: Provided) -> Iterator[ValueFault]:
    typed = policy.typed
    optional = [each for each in classad.attributes(typed.tree) if _jobs_may_lack(policy, each, provided)]
    cases = [case for case in classad.clauses(typed.tree, "||") if optional and typed[case].constant is None]
    lost = [each for case in cases for each in _lost_tests(policy, case, optional)]
    # Where the policy reads such an attribute elsewhere too, it may test whether a job has it.
    others = [each for each in optional if not any(_holds(test.node, each) for test in lost)]
    for test in lost:
        if not any(each.name.lower() == test.name.lower() for each in others):
            yield _fault(policy, test, any(_holds(test.case, each) for each in others))


def _lost_tests(policy: HostPolicy, case: Expr, optional: list[Reference]) -> Iterator[_LostTest]:
    """The clauses that a blank attribute would pass, and the choices that it would decide."""
    for clause in classad.clauses(case):
        for node in (clause, *filter(None, map(condition_of, classad.walk(clause)))):
            references = classad.attributes(node)
            if len({each.name.lower() for each in references}) != 1 or references[0] not in optional:
                continue
            name, kind = references[0].name, _type_of(policy, node, references[0])
            if kind not in _BLANKS or Outcome.TRUE in _outcomes(policy, clause, name, "undefined"):
                continue
            when_blank = _outcomes(policy, node, name, _BLANKS[kind])
            is_passed = when_blank == {Outcome.TRUE} or (node is not clause and when_blank == {Outcome.FALSE})
            if is_passed and _outcomes(policy, node, name, "undefined") <= FAILURES:
                yield _LostTest(case, node, name, kind)


def _holds(node: Expr, reference: Reference) -> bool:
    return node.start <= reference.offset < node.end


def _jobs_may_lack(policy: HostPolicy, reference: Reference, provided: Provided) -> bool:
    (scope, name, _), knob, host = reference, policy.typed.knob, policy.host
    ads = knob.ads_behind(scope)
    if name in provided or UNKNOWN_MACRO in name or "job" not in ads:
        return False
    if is_attribute(name):
        facts = knob.attribute(scope, name)
        return facts is not None and facts.is_optional
    if scope != "TARGET" and name in policy.value.view:
        return False  # The startd puts its policies into its ad, and any other macro lacks its $().
    # A bare name may be an attribute of the machine, from a file or a program that is not seen here.
    is_ad_known = knob.daemon == "STARTD" and not (host.is_fragment or runs_programs_for_its_ad(host))
    return "machine" not in ads or is_ad_known


def _type_of(policy: HostPolicy, test: Expr, reference: Reference) -> Type | None:
    """The attribute's type, by the facts or else by what the test compares it with."""
    if facts := policy.typed.knob.attribute(reference.scope, reference.name):
        return facts.type
    literals = {policy.typed[each].type for each in classad.walk(test) if isinstance(each, Literal)}
    # A test of a site's own number, such as a limit, is meant for the jobs that set it.
    return Type.TEXT if Type.TEXT in literals else None if Type.NUMBER in literals else Type.TRUTH


def _outcomes(policy: HostPolicy, node: Expr, name: str, value: str) -> frozenset[Outcome]:
    """What the node may come to when the attribute has this value, and any other is unknown."""
    return possible_outcomes(node, policy.host.version, {name.lower(): value})


def _fault(policy: HostPolicy, test: _LostTest, is_for_special_jobs: bool) -> ValueFault:
    _, clause, name, kind = test
    knob, host = policy.typed.knob, policy.host
    # Few jobs set a flag. Any other attribute may be one that the submit hosts give to every job.
    is_rare = kind is not Type.TEXT or (
        knob.acts_on_jobs and knob.daemon == "SCHEDD" and not _is_demanded(host, name)
    )
    # A transform may well be for the jobs that say False.
    is_for_special_jobs |= policy.is_in_transform and kind is Type.TRUTH and "==" in policy.quoted(clause)
    is_sure = is_rare and not host.is_fragment and not is_for_special_jobs
    effect = "passes over" if knob.acts_on_jobs or policy.is_in_transform else "shuts out"
    return ValueFault(
        policy.value,
        policy.written(clause),
        f"{effect} every job that has no {name}: there {policy.quoted(clause)} is undefined, and not true.",
        f"Compare with =!= or =?=, or give it a default: ({name} ?: {_BLANKS[kind]}).",
        None if is_sure else Severity.INFO,
        subject=name.lower(),
    )


def _is_demanded(host: Host, name: str) -> bool:
    """Whether a submit requirement may make every job bring the attribute."""
    gates = (each.typed for each in policies_of(host) if each.typed.knob.admits_jobs)
    return any(name.lower() in classad.attribute_names(gate.tree) for gate in gates)
