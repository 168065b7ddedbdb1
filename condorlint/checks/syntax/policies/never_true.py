"""Policies that cannot come true, and ranks that have no value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value, knob_values
from condorlint.analysis.policies import HostPolicy, possible_outcomes
from condorlint.analysis.site_attributes import Provided, runs_programs_for_its_ad
from condorlint.analysis.tracing import written_at
from condorlint.checks import Evidence, Problem, pool_check
from condorlint.checks.syntax.advertised import advertised_values
from condorlint.checks.syntax.faults import ValueFault, judge_configurations
from condorlint.checks.syntax.named_attributes import references_in
from condorlint.checks.syntax.policies.absences import not_supplied, not_yet_claimed, wrong_ad
from condorlint.checks.syntax.policies.statements import all_policies
from condorlint.checks.syntax.typed_values import flaw_in
from condorlint.condor import classad
from condorlint.condor.classad import Outcome, Reference, operators
from condorlint.condor.classad.nodes import Binary, Expr, FunctionCall, Literal
from condorlint.condor.classad.values import FAILURES
from condorlint.condor.knobs import ALWAYS_IN_JOB, attributes_of, is_attribute
from condorlint.condor.knobs.policies import Type
from condorlint.condor.typed_policy import TypedPolicy, reference_of
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name

_BEST_PRIORITY, _BAD_PRIORITY = "0.5", "1e9"
# A pattern with an @ that is in no class, group or alternative, and is not optional.
_NEEDS_AN_AT_SIGN = re.compile(r"(?:[^\[(|@]|\[[^\]]*\])*@(?![?*{])[^|]*")


@pool_check("expression-never-true", uses=Evidence.ADS, lint=True)
def expression_never_true(pool: Pool) -> Iterator[Problem]:
    return judge_configurations(pool, _faults)


def _faults(host: Host, provided: Provided) -> Iterator[ValueFault | None]:
    values = [*(each for each in knob_values(host) if each.is_expression), *advertised_values(host)]
    misjudged = [fault for value in values if (fault := _compares_with_undefined(host, value))]
    yield from misjudged
    reported = {fault.value.name for fault in misjudged}
    for policy in all_policies(host):
        if policy.value.name in reported or isinstance(policy.typed.tree, Literal):
            continue
        if not flaw_in(host, policy.value._replace(text=policy.text)):
            with suppress(classad.ExpressionLimitError):
                yield _fault(policy, provided)


def _fault(policy: HostPolicy, provided: Provided) -> ValueFault | None:
    gives = policy.typed.knob.gives
    whole = _policy(policy, provided) if gives is Type.TRUTH else None
    return whole or _dead_part(policy, provided) or (_rank(policy, provided) if gives is Type.RANK else None)


def _compares_with_undefined(host: Host, value: Value) -> ValueFault | None:
    tree = value.tree(host.version) if "undefined" in value.text.lower() else None
    for node in classad.walk(tree) if tree else ():
        if not (isinstance(node, Binary) and node.operator in ("==", "!=")):
            continue
        if any(isinstance(side, Literal) and side.value is classad.UNDEFINED for side in node.children()):
            written = written_at(host, value, node.start, node.end - node.start)
            message = f"has a test that is never true and never false: `{node.operator} undefined` is itself "
            message += "undefined, whether the attribute is there or not."
            fix = f"Write {'=?=' if node.operator == '==' else '=!='} in the place of {node.operator}."
            if written.is_site_written:
                return ValueFault(value, written, message, fix)
    return None


def _outcomes(host: Host, text: str, missing: list[Reference]) -> frozenset[Outcome]:
    """What the expression may come to when the missing attributes are undefined and any other is unknown."""
    tree = classad.parse(text, host.version)
    lacking = {(each.scope, each.name.lower()) for each in missing}
    my, target = dict[str, classad.Partial](), dict[str, classad.Partial]()
    for scope, name, _ in classad.attributes(tree):
        if (scope, name.lower()) not in lacking:
            # A bare name falls back to the other ad, so that MY.X can be missing where X is not.
            in_target = scope == "TARGET" or (scope is None and ("MY", name.lower()) in lacking)
            (target if in_target else my)[name] = classad.ANYTHING
    return classad.outcomes(tree, my, target, host.version)


def _replaced(text: str, nodes: Sequence[Expr], word: str) -> str:
    """The text with a word in the place of each node, and all else where it was."""
    for node in nodes:
        text = text[: node.start] + word.ljust(node.end - node.start) + text[node.end :]
    return text


def _only_in(ad: str, other: str, name: str) -> bool:
    return name.lower() in attributes_of(ad) and name.lower() not in attributes_of(other)


def _policy(policy: HostPolicy, provided: Provided) -> ValueFault | None:
    host, value, typed, text = policy
    if fault := _wants_a_domain_in_owner(policy) or _prefers_the_worse_priority(policy):
        return fault
    references = references_in(typed.tree)
    mistaken = {
        each: why
        for each in references
        if (why := wrong_ad(policy, each, provided) or not_yet_claimed(policy, each))
    }
    reasons = {each: why for each in references if (why := not_supplied(policy, each, provided))} | mistaken
    clashes = [node for node in typed.comparisons() if _compares_unlike_types(typed, node)]
    outcomes = _outcomes(host, _replaced(text, clashes, "error"), list(reasons))
    if Outcome.TRUE in outcomes:
        return None
    if Outcome.TRUE in _outcomes(host, text, []) and (outcomes & FAILURES or mistaken):
        if clashes:
            at, length = clashes[0].start, clashes[0].end - clashes[0].start
            reason = "it compares a string with a value of another type, which is an error"
        else:
            first = next(iter(mistaken or reasons))
            at, length, reason = first.offset, len(first.name), reasons[first]
    elif outcomes <= FAILURES:
        at, length, reason = typed.tree.start, 1, "it is undefined or an error, whatever the job"
    else:
        return None  # switched off on purpose, as with `False && ...`
    message = f"can never be true: {reason}. {typed.knob.if_never_true}"
    return ValueFault(value, written_at(host, value, at, length), message)


def _dead_part(policy: HostPolicy, provided: Provided) -> ValueFault | None:
    """An attribute in the wrong ad or a comparison of unlike types, where the rest of the policy may work."""
    host, value, typed, _ = policy
    in_use = set(map(reference_of, typed.nodes))
    reasons = {each: wrong_ad(policy, each, provided) for each in references_in(typed.tree) if each in in_use}
    # An expression that serves on both sides asks both ads.
    found = {each.name.lower() for each, reason in reasons.items() if not reason}
    for (scope, name, offset), reason in reasons.items():
        if name.lower() not in found:
            # Another file may add the attribute.
            severity = Severity.INFO if host.is_fragment and typed.knob.ads_behind(scope) else None
            message = f"has a part that is always undefined: {reason}."
            return ValueFault(value, written_at(host, value, offset, len(name)), message, severity=severity)
    for node in typed.comparisons():
        if _compares_unlike_types(typed, node):
            message = (
                f"compares a string with a value of another type in {policy.quoted(node)}, which is an error."
            )
            return ValueFault(value, policy.written(node), message)
    return None


def _prefers_the_worse_priority(policy: HostPolicy) -> ValueFault | None:
    def may_hold(case: Expr, running: str, waiting: str) -> bool:
        priorities = {"remoteuserprio": running, "submitteruserprio": waiting, "submittorprio": waiting}
        return Outcome.TRUE in possible_outcomes(case, policy.host.version, priorities)

    if plain_name(policy.value.name) != "PREEMPTION_REQUIREMENTS":
        return None
    for case in classad.clauses(policy.typed.tree, "||"):
        if may_hold(case, _BEST_PRIORITY, _BAD_PRIORITY) and not may_hold(
            case, _BAD_PRIORITY, _BEST_PRIORITY
        ):
            message = (
                f"has {policy.quoted(case)}, which is never true for a user with a better priority: the "
                "smaller number is the better one. Heavy users keep their slots."
            )
            return ValueFault(
                policy.value, policy.written(case), message, "Write RemoteUserPrio > SubmitterUserPrio."
            )
    return None


def _wants_a_domain_in_owner(policy: HostPolicy) -> ValueFault | None:
    host, value, typed, text = policy
    tests = [node for node in classad.walk(typed.tree) if _seeks_a_domain_in_owner(node)]
    if not tests or Outcome.TRUE in _outcomes(host, _replaced(text, tests, "false"), []):
        return None
    message = (
        f"can never be true: Owner is a bare account name, with no @ or domain. {typed.knob.if_never_true}"
    )
    fix = "Test User, which is name@domain, or take the domain out."
    return ValueFault(value, policy.written(tests[0]), message, fix)


def _seeks_a_domain_in_owner(node: Expr) -> bool:
    match node:
        case Binary(operator="==" | "=?=", left=subject, right=Literal(value=str(text))):
            needs_one = "@" in text
        case FunctionCall(name=name, arguments=(Literal(value=str(text)), subject, *_)):
            needs_one = name.lower() == "regexp" and bool(_NEEDS_AN_AT_SIGN.fullmatch(text))
        case _:
            return False
    reference = reference_of(subject)
    return needs_one and reference is not None and reference.name.lower() == "owner"


def _compares_unlike_types(typed: TypedPolicy, node: Binary) -> bool:
    kinds = [kind for side in node.children() if (kind := typed[side].type)]
    return node.operator in operators.COMPARISONS and len(kinds) == 2 and kinds.count(Type.TEXT) == 1


def _rank(policy: HostPolicy, provided: Provided) -> ValueFault | None:
    host, value, typed, text = policy
    unsure = host.is_fragment or runs_programs_for_its_ad(host) or typed.knob.daemon != "STARTD"

    def is_missing(scope: str | None, name: str) -> bool:
        key = name.lower()
        if "job" in typed.knob.ads_behind(scope) and key in attributes_of(ALWAYS_IN_JOB):
            return False
        if name in provided and not key.startswith("request"):
            return False
        if "job" not in typed.knob.ads_behind(scope) and typed.knob.daemon != "STARTD":
            return False
        if scope == "TARGET" or _only_in("job", "machine", name):
            return True
        return not (is_attribute(name) or unsure or UNKNOWN_MACRO in name)

    missing = [each for each in references_in(typed.tree) if is_missing(each.scope, each.name)]
    if not missing or not _outcomes(host, text, missing) <= FAILURES:
        return None
    scope, name, offset = missing[0]
    compared = (node.children() for node in typed.comparisons())
    sides = (side for pair in compared if missing[0] in map(reference_of, pair) for side in pair)
    blank = '""' if any(typed[side].type is Type.TEXT for side in sides) else "0"
    fix = f"Give it a fallback: ({f'{scope}.{name}' if scope else name} ?: {blank})."
    message = f"is undefined for an ordinary job, which has no {name}. The whole rank is then lost, with "
    message += "every other term in it."
    # A site's own attribute may be one that all of its users give.
    is_certain = value.name == "RANK" and name.lower().startswith("request")
    if is_certain:
        message += " So is the default NEGOTIATOR_PRE_JOB_RANK, which puts this host last for such jobs."
    severity = Severity.WARNING if is_certain else Severity.INFO
    return ValueFault(value, written_at(host, value, offset, len(name)), message, fix, severity)
