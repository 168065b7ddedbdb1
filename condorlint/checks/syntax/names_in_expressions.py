"""Host names, patterns and lists that an expression does not read as their author meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.assignments import without_strings
from condorlint.analysis.knob_values import UNKNOWN_MACRO
from condorlint.checks import Problem, config_check
from condorlint.checks.syntax.expressions import Expression, knob_expressions
from condorlint.checks.syntax.faults import ValueFault, site_problems
from condorlint.checks.syntax.transforms import transform_expressions
from condorlint.condor import classad
from condorlint.condor.classad.nodes import Binary, Expr, FunctionCall, ListExpr, Literal
from condorlint.condor.classad.patterns import is_invalid_pattern
from condorlint.condor.knobs import is_attribute
from condorlint.model.host import Host
from condorlint.model.report import Severity

_HOST_NAME = re.compile(
    r"(?<![\w.])(?!(?:my|target|self|other|parent)\.)[a-z][a-z0-9-]*(?:\.[a-z][a-z0-9-]*)+(?![\w.(])"
)
_WILDCARD = re.compile(r"[\w.@-]\*|\*[\w.@-]")
_TAKE_A_PATTERN = ("regexp", "regexps", "regexpmember", "stringlist_regexpmember", "replace", "replaceall")


class _Misread(NamedTuple):
    start: int
    end: int
    reason: str
    fix: str


@config_check("invalid-expression", lint=True)
def name_misread(host: Host) -> Iterator[Problem]:
    return site_problems(
        ValueFault(
            expression.value,
            expression.written(host, start, end - start),
            f"does not do what it says: `{expression.text[start:end][:60]}` {reason}.",
            fix,
            Severity.WARNING,
        )
        for expression in (*knob_expressions(host), *transform_expressions(host))
        if (tree := expression.tree(host))
        for start, end, reason, fix in (*_host_names(expression), *_patterns(tree))
    )


def _host_names(expression: Expression) -> Iterator[_Misread]:
    if expression.value.facts is None and _HOST_NAME.fullmatch(expression.value.text):
        return  # advertised-attribute-invalid reports a whole value that lacks its quotes.
    domain = expression.value.view["UID_DOMAIN"].expanded
    for match in _HOST_NAME.finditer(without_strings(expression.text)):
        # With one dot it may be a member of a nested ad.
        if match[0].count(".") > 1 or match[0] == domain:
            reason = "has no quotes, so it is read as an attribute that no ad has"
            yield _Misread(*match.span(), reason, "Put it, or the macro that gives it, in double quotes.")


def _patterns(tree: Expr) -> Iterator[_Misread]:
    for node in classad.walk(tree):
        if isinstance(node, Binary) and node.operator in ("==", "!=", "=?=", "=!="):
            if any(classad.attributes(each) for each in node.children()):
                yield from _wildcards(node.children())
        elif isinstance(node, FunctionCall) and len(node.arguments) > 1:
            if node.name.lower() in ("stringlistmember", "stringlistimember"):
                yield from _wildcards(node.arguments[1:2])
                # A third argument names other separators.
                if len(node.arguments) == 2 and "," in _text(node.arguments[0]):
                    yield _list_as_item(node.arguments[0])
            elif node.name.lower() in ("member", "identicalmember") and isinstance(
                node.arguments[0], ListExpr
            ):
                yield _list_as_item(node.arguments[0])
            elif node.name.lower() in _TAKE_A_PATTERN:
                yield from _regular_expression(*node.arguments[:2])


def _list_as_item(item: Expr) -> _Misread:
    reason = "is a list, and stands where the one item to look for belongs"
    return _Misread(item.start, item.end, reason, "Give the item first, and then the list.")


def _wildcards(operands: tuple[Expr, ...]) -> Iterator[_Misread]:
    for each in operands:
        if _WILDCARD.search(_text(each)):
            reason = "is compared as plain text, in which a star is no wildcard"
            yield _Misread(each.start, each.end, reason, 'Use a pattern, as in regexp("^gpu.*", Machine).')


def _regular_expression(pattern: Expr, subject: Expr) -> Iterator[_Misread]:
    if is_invalid_pattern(_text(pattern)):
        reason = "is no valid regular expression, so the call gives an error"
        yield _Misread(pattern.start, pattern.end, reason, "Correct it; .* stands for any text.")
    elif re.search(r"^\^|\.[*+]|\w\$$|\[\w-\w", _text(subject)) and any(
        is_attribute(each.name) for each in classad.attributes(pattern)
    ):
        reason = "stands where the text to search belongs"
        yield _Misread(subject.start, subject.end, reason, "Give the pattern first, and then the attribute.")


def _text(node: Expr) -> str:
    """The text of a string that is known in whole, and else nothing."""
    text = node.value if isinstance(node, Literal) and isinstance(node.value, str) else ""
    return "" if UNKNOWN_MACRO in text or "$$" in text else text
