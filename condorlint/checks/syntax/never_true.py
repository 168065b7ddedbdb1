"""Policies that cannot come true, and ranks that have no value."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value, knob_values
from condorlint.analysis.site_attributes import Provided, runs_programs_for_its_ad
from condorlint.analysis.tracing import written_at
from condorlint.checks import Evidence, Problem, pool_check
from condorlint.checks.syntax.attributes import expression_values, judge_configurations, references_in
from condorlint.checks.syntax.faults import Fault
from condorlint.checks.syntax.typed_values import flaw_in
from condorlint.condor import classad
from condorlint.condor.classad import Expr, Outcome, Reference
from condorlint.condor.classad.nodes import Attribute, Binary, Literal, Select
from condorlint.condor.knobs import ALWAYS_IN_JOB, ALWAYS_IN_MACHINE, attributes_of, is_attribute
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name

_START = re.compile(r"(?:SLOT\w+_)?START")
_RANK = re.compile(r"(?:SLOT\w+_)?RANK|NEGOTIATOR_(?:PRE|POST)_JOB_RANK")
_PERIODIC = re.compile(r"SYSTEM_PERIODIC_(?:HOLD|RELEASE|REMOVE|VACATE)(?!\w*_(?:REASON|SUBCODE|NAMES)$)\w*")
_NUMBERS = re.compile(
    r"jobstatus|jobuniverse|jobprio|holdreason(?:sub)?code|exitcode|numjobstarts|opsys(?:major)?ver|slotid"
    r"|(?:request|total)?(?:cpus|memory|disk|gpus)|imagesize|memoryusage|diskusage|keyboardidle|loadavg"
)
_STRINGS = re.compile(
    r"owner|user|cmd|acctgroup|accountinggroup|machine|opsys|arch|state|activity|holdreason"
)
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_FAILURES = {Outcome.UNDEFINED, Outcome.ERROR}


@pool_check("expression-never-true", uses=Evidence.ADS, lint=True)
def expression_never_true(pool: Pool) -> Iterator[Problem]:
    return judge_configurations(pool, _faults)


def _faults(host: Host, provided: Provided) -> Iterator[Fault]:
    misjudged = [
        fault for value in expression_values(host) if (fault := _compares_with_undefined(host, value))
    ]
    yield from misjudged
    reported = {fault.value.name for fault in misjudged}
    for value in (each for each in knob_values(host) if each.name not in reported):
        name = plain_name(value.name)
        is_rank, is_periodic = _RANK.fullmatch(name), _PERIODIC.fullmatch(name)
        if not (is_rank or is_periodic or _START.fullmatch(name)):
            continue
        daemon = "SCHEDD" if is_periodic else "NEGOTIATOR" if name.startswith("NEGOTIATOR") else "STARTD"
        tree = value.tree(host.version)
        if tree is None or isinstance(tree, Literal) or flaw_in(host, value):
            continue
        # A function from the site's own library may return anything.
        if not all(classad.is_function(call.name) for call in classad.function_calls(tree)):
            continue
        if host.basis is Basis.LINT or host.runs(daemon):
            try:
                fault = (_rank if is_rank else _policy)(host, value, tree, provided)
            except classad.ExpressionLimitError:
                continue
            if fault and fault.written.is_site_written:
                yield fault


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
    my: dict[str, str | classad.Special] = {"anything": classad.UNKNOWN}
    target: dict[str, str | classad.Special] = {}
    for scope, name, _ in classad.attributes(tree):
        if (scope, name.lower()) not in lacking:
            # A bare name falls back to the other ad, so that MY.X can be missing where X is not.
            in_target = scope == "TARGET" or (scope is None and ("MY", name.lower()) in lacking)
            (target if in_target else my)[name] = "eval(anything)"
    return classad.outcomes(tree, my, {**target, "anything": classad.UNKNOWN}, host.version)


def _only_in(ad: str, other: str, name: str) -> bool:
    return name.lower() in attributes_of(ad) and name.lower() not in attributes_of(other)


def _policy(host: Host, value: Value, tree: Expr, provided: Provided) -> Fault | None:
    in_schedd = plain_name(value.name).startswith("SYSTEM")
    effect = "The policy never acts on any job." if in_schedd else "No job starts here."
    reasons = {
        each: why for each in references_in(tree) if (why := _absence(host, value, tree, each, provided))
    }
    clashes = [node for node in classad.walk(tree) if _compares_unlike_types(node)]
    text = value.text
    for node in clashes:
        text = text[: node.start] + "error".ljust(node.end - node.start) + text[node.end :]
    outcomes = _outcomes(host, text, list(reasons))
    if Outcome.TRUE in outcomes:
        return None
    if Outcome.TRUE in _outcomes(host, value.text, []) and outcomes & _FAILURES:
        if clashes:
            at, length = clashes[0].start, clashes[0].end - clashes[0].start
            reason = "it compares a number with a string, which is an error"
        else:
            first = next(iter(reasons))
            at, length, reason = first.offset, len(first.name), reasons[first]
    elif outcomes <= _FAILURES:
        at, length, reason = 0, 1, "it is undefined or an error, whatever the job"
    else:
        return None  # switched off on purpose, as with `False && ...`
    return Fault(value, written_at(host, value, at, length), f"can never be true: {reason}. {effect}")


def _absence(host: Host, value: Value, tree: Expr, reference: Reference, provided: Provided) -> str | None:
    """Why the attribute cannot appear, even though a job may bring any attribute of its own."""
    scope, name, _ = reference
    if plain_name(value.name).startswith("SYSTEM"):
        if scope == "TARGET":
            return f"the schedd evaluates it on the job alone, so TARGET.{name} is undefined"
        if name not in provided and _only_in(ALWAYS_IN_MACHINE, "job", name):
            return f"{name} is an attribute of machines, and the schedd looks only at the job"
    elif scope == "TARGET" and _only_in(ALWAYS_IN_MACHINE, "job", name):
        return f"TARGET is the job here, and {name} is an attribute of the machine"
    elif scope == "MY" and name not in provided:
        if _only_in(ALWAYS_IN_JOB, "machine", name):
            return f"MY is the machine here, and {name} is an attribute of the job"
        if not (is_attribute(name) or host.is_fragment or runs_programs_for_its_ad(host)):
            return f"nothing puts {name} into the machine's ad"
    if scope is None and name not in provided and not is_attribute(name) and _lacks_quotes(tree, reference):
        return f"{name} has no double quotes, so it is read as an attribute, which no ad has"
    return None


def _attribute_name(node: Expr) -> str:
    is_scoped = isinstance(node, Select) and isinstance(node.base, Attribute)
    return (
        node.name.lower() if isinstance(node, Attribute) or (is_scoped and isinstance(node, Select)) else ""
    )


def _sides(node: Expr) -> list[tuple[Expr, Expr]]:
    if isinstance(node, Binary) and node.operator in _COMPARISONS:
        return [(node.left, node.right), (node.right, node.left)]
    return []


def _lacks_quotes(tree: Expr, reference: Reference) -> bool:
    """Whether the name is a word that should be a string, as in `Owner == alice`."""
    looks_like_text = reference.name.islower() or reference.name.isupper()
    return any(
        word.start == reference.offset
        and (name := _attribute_name(other))
        and (_STRINGS.fullmatch(name) if looks_like_text else name in ("state", "activity", "jobstatus"))
        for node in classad.walk(tree)
        for word, other in _sides(node)
    )


def _compares_unlike_types(node: Expr) -> bool:
    for attribute, other in _sides(node):
        if isinstance(other, Literal):
            name = _attribute_name(attribute)
            if isinstance(other.value, str) and _NUMBERS.fullmatch(name):
                return True
            if type(other.value) in (int, float) and _STRINGS.fullmatch(name):
                return True
    return False


def _rank(host: Host, value: Value, tree: Expr, provided: Provided) -> Fault | None:
    unsure = (
        host.is_fragment or runs_programs_for_its_ad(host) or plain_name(value.name).startswith("NEGOTIATOR")
    )

    def is_missing(scope: str | None, name: str) -> bool:
        key = name.lower()
        if scope != "MY" and key in attributes_of(ALWAYS_IN_JOB):
            return False
        if name in provided and not key.startswith("request"):
            return False
        if scope == "TARGET" or _only_in("job", "machine", name):
            return True
        return not (is_attribute(name) or unsure or UNKNOWN_MACRO in name)

    missing = [each for each in references_in(tree) if is_missing(each.scope, each.name)]
    if not missing or not _outcomes(host, value.text, missing) <= _FAILURES:
        return None
    scope, name, offset = missing[0]
    written = f"{scope}.{name}" if scope else name
    return Fault(
        value,
        written_at(host, value, offset, len(name)),
        f"is undefined for an ordinary job, which has no {name}. The whole rank is then lost, with every "
        "other term in it.",
        f"Give it a fallback: ({written} ?: 0).",
        Severity.INFO,
    )
