"""Policies, and parts of them, that give another type of value than is wanted there."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import WORD, without_strings
from condorlint.analysis.knob_values import UNKNOWN_MACRO
from condorlint.analysis.policies import HostPolicy
from condorlint.analysis.site_attributes import provided_by
from condorlint.checks import Evidence, Problem, config_check
from condorlint.checks.syntax.faults import ValueFault, site_problems
from condorlint.checks.syntax.policies.statements import all_policies
from condorlint.condor.classad.nodes import Binary, Conditional, Expr, Literal, Unary
from condorlint.condor.knobs import is_attribute
from condorlint.condor.knobs.policies import NO_AD, Type
from condorlint.condor.typed_policy import (
    BYTES_IN,
    COMPARISONS,
    TypedPolicy,
    condition_of,
    is_now,
    reference_of,
    results_of,
)
from condorlint.model.host import Host

# Above this, a lost fraction moves a limit by too little to matter.
_LARGEST_FINE_LIMIT = 5
# Attributes are written in mixed case.
_LIKE_TEXT = re.compile(r"(?!my\.|target\.)[a-z][a-z0-9_.]*|[A-Z][A-Z0-9_]*")
_BINDS_LAST = "`? :` binds last, so all that stands before the ? is its test. Put the choice in parentheses."


@config_check("policy-wrong-type", needs=Evidence.ADVERTISED, lint=True)
def policy_wrong_type(host: Host) -> Iterator[Problem]:
    return site_problems(next(_faults(policy), None) for policy in all_policies(host))


def _faults(policy: HostPolicy) -> Iterator[ValueFault]:
    typed = policy.typed
    for test in _tests(typed):
        for node in results_of(test):
            fix = _BINDS_LAST if isinstance(test, Conditional) else "Compare it with something."
            if _is_an_amount(typed, node):
                message = f"has the number {policy.quoted(node)} where True or False is wanted. Any number "
                message += "but 0 counts as true, so that part holds for nearly every job."
                yield ValueFault(policy.value, policy.written(node), message, fix)
            # misplaced-quotes reports a string that stands alone in a knob.
            elif typed[node].type is Type.TEXT and (
                policy.is_in_transform or not (node is test and isinstance(node, Literal))
            ):
                message = f"has the string {policy.quoted(node)} where True or False is wanted. A string is "
                message += "neither, so the policy does not apply."
                yield ValueFault(policy.value, policy.written(node), message, fix)
    for node in typed.comparisons():
        for side, other in ((node.left, node.right), (node.right, node.left)):
            is_a_test = typed[side].type is Type.TRUTH and typed[side].constant is None
            if is_a_test and _is_an_amount(typed, other):
                message = f"compares True or False with a number in {policy.quoted(node)}, so the result is "
                message += "the same for every job."
                fix = "Write `a < x && x < b` for a range, and `!(x == a)` to turn a test round."
                yield ValueFault(policy.value, policy.written(node), message, fix)
    yield from _lost_fractions(policy)
    if typed.knob.gives is not Type.TRUTH:
        yield from _wrong_results(policy)


def _lost_fractions(policy: HostPolicy) -> Iterator[ValueFault]:
    """Quotients of integers that are used as if they kept their fraction."""
    typed = policy.typed
    for node in (each for each in typed.nodes if isinstance(each, Binary)):
        for side, other in ((node.left, node.right), (node.right, node.left)):
            number = typed[other].number
            if not (isinstance(side, Binary) and side.operator == "/" and number and _is_whole(typed, side)):
                continue
            if typed[side].constant is None and _needs_fraction(typed, side, node.operator, number):
                message = f"divides integers in {policy.quoted(side)}, which drops the fraction before "
                message += f"{number:g} comes in: 0.9 counts as 0, and 1.9 as 1."
                yield ValueFault(
                    policy.value, policy.written(side), message, "Put real() around the dividend."
                )


def _needs_fraction(typed: TypedPolicy, quotient: Binary, operator: str, number: float) -> bool:
    """Whether it meets a small limit such as 1.2, or is a share that is made a percentage."""
    if operator in COMPARISONS:
        return number % 1 != 0 and number < _LARGEST_FINE_LIMIT
    part, whole = typed[quotient.left], typed[quotient.right]
    # With memory for each core, 100 is only a weight.
    is_share = whole.number is None and (part.type in BYTES_IN) == (whole.type in BYTES_IN)
    return is_share and (operator, number) == ("*", 100)


def _is_whole(typed: TypedPolicy, node: Expr) -> bool:
    pending = [node]
    while pending:
        each = pending.pop()
        facts = typed.attribute(each)
        if isinstance(each, Binary) and each.operator in ("+", "-", "*", "/", "?:"):
            pending += each.children()
        elif not (isinstance(typed[each].number, int) or is_now(each) or (facts and facts.is_whole)):
            return False
    return True


def _tests(typed: TypedPolicy) -> Iterator[Expr]:
    """The parts that are taken as true or false."""
    if typed.knob.gives is Type.TRUTH:
        yield typed.tree
    for node in typed.nodes:
        if isinstance(node, Binary | Unary) and node.operator in ("&&", "||", "!"):
            yield from node.children()
        elif condition := condition_of(node):
            yield condition


def _is_an_amount(typed: TypedPolicy, node: Expr) -> bool:
    """Whether it is a number that nobody means as a truth value, as one may mean 1 or `RequestGPUs`."""
    if (number := typed[node].number) is not None:
        return number not in (0, 1)
    if isinstance(node, Binary) and node.operator == "*" and not typed[node].has_unit:
        sides = [typed[side] for side in node.children()]
        has_a_test = any(each.type is Type.TRUTH for each in sides)
        return not has_a_test and any((each.number or 0) > 1 for each in sides)
    return typed[node].has_unit and reference_of(node) is None


def _wrong_results(policy: HostPolicy) -> Iterator[ValueFault]:
    typed, wanted = policy.typed, policy.typed.knob.gives
    for node in results_of(typed.tree):
        given = typed[node]
        if wanted is Type.TEXT and _is_a_bare_word(policy, node):
            message = f"has {policy.quoted(node)} where a string is wanted. Without quotes it is read as an "
            message += "attribute, and comes out undefined."
            yield ValueFault(policy.value, policy.written(node), message, "Put it in double quotes.")
        # Other rules judge a constant in a knob.
        if (
            wanted is None
            or given.type is None
            or (given.constant is not None and not policy.is_in_transform)
        ):
            continue
        if wanted is Type.TEXT and given.type is not Type.TEXT:
            message = f"must give a string, and {policy.quoted(node)} is none. It has no effect."
            yield ValueFault(policy.value, policy.written(node), message, "Build the text with strcat().")
        elif wanted.is_number and given.type is Type.TEXT:
            message = f"must give a number, and {policy.quoted(node)} is a string. It has no effect."
            fix = (
                "Compare it with something." if given.constant is None else "Write the number without quotes."
            )
            yield ValueFault(policy.value, policy.written(node), message, fix)
        elif wanted in (Type.SECONDS, Type.KIB, Type.MIB) and given.type is Type.TRUTH:
            message = f"must give {wanted.value}, and {policy.quoted(node)} is True or False, so 1 or 0."
            fix = "Choose between two numbers: ifThenElse(test, a, b)."
            yield ValueFault(policy.value, policy.written(node), message, fix)


def _is_a_bare_word(policy: HostPolicy, node: Expr) -> bool:
    """Whether it looks like text, and nothing suggests that jobs bring an attribute of that name."""
    word = policy.text[node.start : node.end]
    if isinstance(node, Literal) or not _LIKE_TEXT.fullmatch(word) or UNKNOWN_MACRO in word:
        return False
    name = word.partition(".")[0]
    # EVALSET is the way to copy an attribute, and a knob may name one too.
    may_copy = node is policy.typed.tree and (policy.typed.knob.target == NO_AD or not policy.is_in_transform)
    is_known = is_attribute(name) or name in provided_by(policy.host) or policy.allows_for_absence(name)
    return not (may_copy or is_known) and WORD.findall(without_strings(policy.value.text)).count(name) == 1
