"""Policies that cannot come true, and ranks that have no value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value, knob_values
from condorlint.analysis.policies import HostPolicy, policies_of
from condorlint.analysis.site_attributes import Provided, runs_programs_for_its_ad
from condorlint.analysis.tracing import written_at
from condorlint.checks import Evidence, Problem, pool_check
from condorlint.checks.syntax.advertised import advertised_values
from condorlint.checks.syntax.faults import Fault, judge_configurations
from condorlint.checks.syntax.named_attributes import references_in
from condorlint.checks.syntax.typed_values import flaw_in
from condorlint.condor import classad
from condorlint.condor.classad import Outcome, Reference, operators
from condorlint.condor.classad.nodes import Binary, Expr, FunctionCall, Literal
from condorlint.condor.classad.values import FAILURES
from condorlint.condor.knobs import ALWAYS_IN_JOB, ALWAYS_IN_MACHINE, attributes_of, is_attribute
from condorlint.condor.knobs.policies import NO_AD, Type
from condorlint.condor.typed_policy import TypedPolicy, reference_of
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_ALWAYS_IN = {"job": ALWAYS_IN_JOB, "machine": ALWAYS_IN_MACHINE}
_OTHER_AD = {"job": "machine", "machine": "job"}
# A pattern with an @ that is in no class, group or alternative, and is not optional.
_NEEDS_AN_AT_SIGN = re.compile(r"(?:[^\[(|@]|\[[^\]]*\])*@(?![?*{])[^|]*")


@pool_check("expression-never-true", uses=Evidence.ADS, lint=True)
def expression_never_true(pool: Pool) -> Iterator[Problem]:
    return judge_configurations(pool, _faults)


def _faults(host: Host, provided: Provided) -> Iterator[Fault | None]:
    values = [*(each for each in knob_values(host) if each.is_expression), *advertised_values(host)]
    misjudged = [fault for value in values if (fault := _compares_with_undefined(host, value))]
    yield from misjudged
    reported = {fault.value.name for fault in misjudged}
    for policy in policies_of(host):
        judge = {Type.TRUTH: _policy, Type.RANK: _rank}.get(policy.typed.knob.gives)
        if judge is None or policy.value.name in reported or isinstance(policy.typed.tree, Literal):
            continue
        if not flaw_in(host, policy.value):
            with suppress(classad.ExpressionLimitError):
                yield judge(policy, provided)


def _compares_with_undefined(host: Host, value: Value) -> Fault | None:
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
                return Fault(value, written, message, fix)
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


def _policy(policy: HostPolicy, provided: Provided) -> Fault | None:
    host, value, typed = policy
    reasons = {each: why for each in references_in(typed.tree) if (why := _absence(policy, each, provided))}
    clashes = [node for node in typed.comparisons() if _compares_unlike_types(typed, node)]
    if fault := _wants_a_domain_in_owner(policy):
        return fault
    outcomes = _outcomes(host, _replaced(value.text, clashes, "error"), list(reasons))
    if Outcome.TRUE in outcomes:
        return None
    if Outcome.TRUE in _outcomes(host, value.text, []) and outcomes & FAILURES:
        if clashes:
            at, length = clashes[0].start, clashes[0].end - clashes[0].start
            reason = "it compares a string with a value of another type, which is an error"
        else:
            first = next(iter(reasons))
            at, length, reason = first.offset, len(first.name), reasons[first]
    elif outcomes <= FAILURES:
        at, length, reason = 0, 1, "it is undefined or an error, whatever the job"
    else:
        return None  # switched off on purpose, as with `False && ...`
    message = f"can never be true: {reason}. {typed.knob.if_never_true}"
    return Fault(value, written_at(host, value, at, length), message)


def _wants_a_domain_in_owner(policy: HostPolicy) -> Fault | None:
    host, value, typed = policy
    tests = [node for node in classad.walk(typed.tree) if _seeks_a_domain_in_owner(node)]
    if not tests or Outcome.TRUE in _outcomes(host, _replaced(value.text, tests, "false"), []):
        return None
    message = (
        f"can never be true: Owner is a bare account name, with no @ or domain. {typed.knob.if_never_true}"
    )
    fix = "Test User, which is name@domain, or take the domain out."
    return Fault(value, policy.written(tests[0]), message, fix)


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


def _absence(policy: HostPolicy, reference: Reference, provided: Provided) -> str | None:
    """Why the attribute cannot appear, even though a job may bring any attribute of its own."""
    (scope, name, _), knob, host = reference, policy.typed.knob, policy.host
    ad, *further = [each for each in knob.ads_behind(scope) if each != NO_AD] or [NO_AD]
    if ad == NO_AD:
        return (
            f"the {knob.daemon.lower()} evaluates it on the {knob.my} alone, so {scope}.{name} is undefined"
        )
    if name in provided and (scope, ad) != ("TARGET", "job"):
        return None
    if ad in _OTHER_AD and not further and _only_in(_ALWAYS_IN[_OTHER_AD[ad]], ad, name):
        looks_at = f"{scope} is the {ad} here" if scope else f"it is evaluated on the {ad} alone"
        return f"{looks_at}, and {name} is an attribute of the {_OTHER_AD[ad]}"
    may_be_added = is_attribute(name) or host.is_fragment or runs_programs_for_its_ad(host)
    if (knob.daemon, scope, ad) == ("STARTD", "MY", "machine") and not may_be_added:
        return f"nothing puts {name} into the machine's ad"
    facts = knob.attribute(scope, name)
    if knob.admits_jobs and facts and facts.absent_until_run:
        return f"a job has no {name} until it has run"
    if scope is None and not is_attribute(name) and _lacks_quotes(policy.typed, reference):
        return f"{name} has no double quotes, so it is read as an attribute, which no ad has"
    return None


def _lacks_quotes(typed: TypedPolicy, reference: Reference) -> bool:
    """Whether the name is a word that should be a string, as in `Owner == alice`."""
    looks_like_text = reference.name.islower() or reference.name.isupper()
    return any(
        reference_of(word) == reference
        and (facts := typed.attribute(other))
        and (facts.type is Type.TEXT if looks_like_text else not facts.is_open)
        for node in typed.comparisons()
        if node.operator in operators.COMPARISONS
        for word, other in ((node.left, node.right), (node.right, node.left))
    )


def _compares_unlike_types(typed: TypedPolicy, node: Binary) -> bool:
    kinds = [kind for side in node.children() if (kind := typed[side].type)]
    return node.operator in operators.COMPARISONS and len(kinds) == 2 and kinds.count(Type.TEXT) == 1


def _rank(policy: HostPolicy, provided: Provided) -> Fault | None:
    host, value, typed = policy
    unsure = host.is_fragment or runs_programs_for_its_ad(host) or typed.knob.daemon != "STARTD"

    def is_missing(scope: str | None, name: str) -> bool:
        key = name.lower()
        if scope != "MY" and key in attributes_of(ALWAYS_IN_JOB):
            return False
        if name in provided and not key.startswith("request"):
            return False
        if scope == "TARGET" or _only_in("job", "machine", name):
            return True
        return not (is_attribute(name) or unsure or UNKNOWN_MACRO in name)

    missing = [each for each in references_in(typed.tree) if is_missing(each.scope, each.name)]
    if not missing or not _outcomes(host, value.text, missing) <= FAILURES:
        return None
    scope, name, offset = missing[0]
    fix = f"Give it a fallback: ({f'{scope}.{name}' if scope else name} ?: 0)."
    message = f"is undefined for an ordinary job, which has no {name}. The whole rank is then lost, with "
    message += "every other term in it."
    # A site's own attribute may be one that all of its users give.
    is_certain = value.name == "RANK" and name.lower().startswith("request")
    if is_certain:
        message += " So is the default NEGOTIATOR_PRE_JOB_RANK, which puts this host last for such jobs."
    severity = Severity.WARNING if is_certain else Severity.INFO
    return Fault(value, written_at(host, value, offset, len(name)), message, fix, severity)
