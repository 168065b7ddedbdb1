"""Tests in a policy that come out the same for every value that an attribute can have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from condorlint.analysis.knob_values import UNKNOWN_MACRO
from condorlint.analysis.policies import HostPolicy
from condorlint.checks import Evidence, Problem, config_check
from condorlint.checks.syntax.faults import ValueFault, site_problems
from condorlint.checks.syntax.policies.statements import all_policies
from condorlint.condor import classad
from condorlint.condor.classad import operators
from condorlint.condor.classad.nodes import Binary, Expr
from condorlint.condor.knobs.policies import AttributeType, Type
from condorlint.condor.typed_policy import Constant, is_now, reference_of
from condorlint.model.host import Host
from condorlint.model.report import Severity

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_TESTS = 100


class _Subject(NamedTuple):
    """What a test is about: an attribute, or the time since the date in one."""

    scope: str | None
    name: str
    facts: AttributeType | None
    is_age: bool = False

    @property
    def range(self) -> tuple[float, float]:
        if self.is_age:
            return 0, inf
        return (self.facts.minimum, self.facts.maximum) if self.facts else (-inf, inf)


class _Test(NamedTuple):
    """A comparison, as `subject operator constant`."""

    node: Expr
    subject: _Subject
    operator: str
    constant: Constant

    def holds(self, value: Constant) -> bool:
        return operators.binary(self.operator, value, self.constant) is True


@config_check("expression-never-true", needs=Evidence.ADVERTISED, lint=True)
def impossible_test(host: Host) -> Iterator[Problem]:
    return site_problems(fault for policy in all_policies(host) for fault in _impossible(policy))


@config_check("expression-always-true", lint=True)
def needless_test(host: Host) -> Iterator[Problem]:
    return site_problems(fault for policy in all_policies(host) for fault in _needless(policy))


def _impossible(policy: HostPolicy) -> Iterator[ValueFault]:
    knob, required = policy.typed.knob, classad.clauses(policy.typed.tree)
    for tests in _rows(policy, "&&"):
        first = tests[0]
        decides = knob.gives is Type.TRUTH and first.node in required
        passing = [value for value in _samples(tests) if all(test.holds(value) for test in tests)]
        severity = _severity_alone(first, decides) if len(tests) == 1 else Severity.WARNING
        if not passing and _misreads_the_clock(policy, first):
            severity = Severity.WARNING
        seen = knob.sees.get(first.subject.name) if decides and first.subject.facts else None
        if not passing and severity:
            severity = Severity.WARNING if _is_misspelt(policy, first) else severity
            reason = "no value passes " + " and ".join(policy.quoted(test.node) for test in tests[:3])
            reason += _explanation(first.subject)
        elif seen and set(map(str, passing)).isdisjoint(seen):
            reason = f"the {knob.daemon.lower()} does not look at it while {policy.quoted(first.node)}"
            severity = None
        else:
            continue
        message = f"has a part that is never true: {reason}."
        if decides:
            message = f"can never be true: {reason}. {knob.if_never_true}"
        fix = "Correct the comparison." if len(tests) == 1 else "Write || if either is enough."
        yield ValueFault(policy.value, policy.written(first.node), message, fix, severity)


def _needless(policy: HostPolicy) -> Iterator[ValueFault]:
    sufficient = classad.clauses(policy.typed.tree, "||")
    for tests in _rows(policy, "||"):
        first = tests[0]
        decides = policy.typed.knob.gives is Type.TRUTH and first.node in sufficient
        passed = [sum(test.holds(value) for test in tests) for value in _samples(tests)]
        severity = _severity_alone(first, decides) if len(tests) == 1 else Severity.WARNING
        # Tests that share out the values between them, as `x < 5 || x >= 5`, ask whether x is defined.
        if not all(passed) or (len(tests) > 1 and max(passed) == 1) or not severity:
            continue
        reason = "every value passes " + " or ".join(policy.quoted(test.node) for test in tests[:3])
        reason += _explanation(first.subject)
        message = f"has a part that is always true: {reason}. That part holds back no job."
        if decides:
            message = f"is always true: {reason}. It applies to every job at once."
        fix = "Correct the comparison." if len(tests) == 1 else "Write && if all must hold."
        yield ValueFault(policy.value, policy.written(first.node), message, fix, severity)


def _severity_alone(test: _Test, decides: bool) -> Severity | None:
    """How much it matters that one test has a fixed result."""
    if _is_at_an_edge(test):
        return Severity.INFO if decides else None
    return Severity.WARNING if decides or test.subject.is_age else Severity.INFO


def _is_misspelt(policy: HostPolicy, test: _Test) -> bool:
    """Whether it asks for a word, and no other test of that attribute, as for a newer name, can be passed."""
    tests = filter(None, (_test(policy, node) for node in policy.typed.comparisons()))
    alike = (each for each in tests if each.subject == test.subject)
    return isinstance(test.constant, str) and not any(
        any(map(each.holds, _samples([each]))) for each in alike
    )


def _misreads_the_clock(policy: HostPolicy, test: _Test) -> bool:
    """Whether it takes 1800 for six in the evening, or 7 for a Sunday that no other test calls 0."""
    if test.subject.name == "clockmin":
        # A minute just past the end of the day is a way to say never.
        return test.constant in range(1445, 2400)
    tests = filter(None, (_test(policy, node) for node in policy.typed.comparisons()))
    has_sunday = any(each.subject.name == "clockday" and each.holds(0) for each in tests)
    return (test.subject.name, test.constant) == ("clockday", 7) and not has_sunday


def _is_at_an_edge(test: _Test) -> bool:
    """Whether the limit is one with which a site switches a test off, as in `Cpus >= 0`."""
    limit = test.constant
    return not isinstance(limit, str) and any(abs(limit - end) <= 1 for end in test.subject.range)


def _explanation(subject: _Subject) -> str:
    if subject.is_age:
        return ", since that date is never in the future"
    if subject.facts and subject.facts.values:
        return f" (it is {', '.join(map(str, subject.facts.values))}{' or another' * subject.facts.is_open})"
    low, high = subject.range
    return f" (it runs from {low} to {high})" if high < inf else ""


def _rows(policy: HostPolicy, operator: str) -> Iterator[list[_Test]]:
    """Each test alone, then those on one subject that the operator joins."""
    tests = {node: test for node in policy.typed.comparisons() if (test := _test(policy, node))}
    yield from ([test] for test in tests.values())
    joints = [node for node in policy.typed.nodes if isinstance(node, Binary) and node.operator == operator]
    inner = {child for joint in joints for child in joint.children()}
    for joint in (each for each in joints if each not in inner):
        rows: dict[tuple[_Subject, bool], list[_Test]] = {}
        for test in (tests[each] for each in classad.clauses(joint, operator) if each in tests):
            if not _is_at_an_edge(test) or len({test.holds(value) for value in _samples([test])}) > 1:
                rows.setdefault((test.subject, isinstance(test.constant, str)), []).append(test)
        yield from (row for row in rows.values() if 1 < len(row) <= _MOST_TESTS)


def _test(policy: HostPolicy, node: Binary) -> _Test | None:
    typed = policy.typed
    for side, other in ((node.left, node.right), (node.right, node.left)):
        reference, constant, facts = reference_of(side), typed[other].constant, typed.attribute(side)
        if reference is None or constant is None or UNKNOWN_MACRO in f"{reference.name} {constant}":
            continue
        is_unlike = facts and isinstance(constant, str) != (facts.type is Type.TEXT)
        if is_unlike and node.operator in operators.COMPARISONS:
            return None  # never_true reports values of unlike types.
        operator = node.operator if side is node.left else _MIRRORED.get(node.operator, node.operator)
        is_ordered_text = isinstance(constant, str) and operator in _MIRRORED
        subject = _Subject(reference.scope, reference.name.lower(), facts)
        return None if is_ordered_text else _Test(node, subject, operator, constant)
    return _test_of_age(policy, node)


def _test_of_age(policy: HostPolicy, node: Binary) -> _Test | None:
    """Any sum of time(), one past date and numbers, brought into the form `time() - date > limit`."""
    limit: float = 0
    terms: list[tuple[int, Expr]] = []
    pending = [(1, node.left), (-1, node.right)]
    while pending:
        sign, each = pending.pop()
        if (number := policy.typed[each].number) is not None:
            limit -= sign * number
        elif isinstance(each, Binary) and each.operator in ("+", "-"):
            pending += [(sign, each.left), (sign if each.operator == "+" else -sign, each.right)]
        else:
            terms.append((sign, each))
    if len(terms) != 2:
        return None
    (sign, now), (other_sign, date) = sorted(terms, key=lambda term: not is_now(term[1]))
    reference, facts = reference_of(date), policy.typed.attribute(date)
    if not (is_now(now) and sign != other_sign and reference and facts and facts.type is Type.PAST):
        return None
    operator = node.operator if sign > 0 else _MIRRORED.get(node.operator, node.operator)
    return _Test(node, _Subject(reference.scope, reference.name.lower(), facts, True), operator, sign * limit)


def _samples(tests: Sequence[_Test]) -> list[Constant]:
    """Values of the subject that between them give every combination of results."""
    subject, constants = tests[0].subject, [test.constant for test in tests]
    known: list[Constant] = list(subject.facts.values) if subject.facts else []
    if subject.facts and not subject.facts.is_open:
        return known
    if subject.facts and isinstance(constants[0], str) != (subject.facts.type is Type.TEXT):
        return ["" if subject.facts.type is Type.TEXT else 0.5]
    if words := [each for each in constants if isinstance(each, str)]:
        spelt = {str(each).lower() for each in known}
        others = [word for word in words if word.lower() not in spelt]
        return [*known, *others, *(word.swapcase() for word in others), "".join(words) + "?"]
    low, high = subject.range
    numbers = [each for each in (*constants, low, high) if not isinstance(each, str) and abs(each) < inf]
    between = [(first + second) / 2 for first, second in pairwise(sorted(set(numbers)))]
    beside = [number + step for number in numbers for step in (-1, 1)]
    return [number for number in (*numbers, *between, *beside) if low <= number <= high]
