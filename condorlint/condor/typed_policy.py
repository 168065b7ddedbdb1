"""The type, unit and constant value of each part of a policy, as far as its text tells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.condor import classad
from condorlint.condor.classad import operators
from condorlint.condor.classad.nodes import (
    Attribute,
    Binary,
    Conditional,
    Expr,
    FunctionCall,
    ListExpr,
    Literal,
    Select,
    Unary,
)
from condorlint.condor.knobs.policies import AttributeType, PolicyKnob, Type

COMPARISONS = (*operators.COMPARISONS, "=?=", "=!=")
BYTES_IN = {Type.BYTES: 1, Type.KIB: 2**10, Type.MIB: 2**20}
DATES = (Type.DATE, Type.PAST)
# As a date this is in 1985. A smaller number is a length of time.
EARLIEST_DATE = 500_000_000
_ARITHMETIC = ("+", "-", "*", "/", "%")
_DECIDED_BY = {"&&": False, "||": True}
_KEEPS_ITS_UNIT = ("int", "real", "floor", "ceiling", "round", "quantize", "debug")
_GIVES_TEXT = ("strcat", "string", "substr", "toupper", "tolower", "join", "formattime", "interval")
_GIVES_TRUTH = ("isundefined", "iserror", "regexp", "member", "stringlistmember", "stringlistimember")

Constant = bool | int | float | str


class Quantity(NamedTuple):
    """What is known of a value."""

    type: Type | None = None
    # What a size was multiplied by, so that `RequestMemory * 1024` is in MiB with a factor of 1024.
    factor: float = 1
    constant: Constant | None = None

    @property
    def number(self) -> float | None:
        return None if isinstance(self.constant, bool | str) else self.constant

    @property
    def has_unit(self) -> bool:
        return self.type in (*BYTES_IN, *DATES, Type.SECONDS)


class TypedPolicy:
    """A policy's tree, with a Quantity for each node."""

    def __init__(self, tree: Expr, knob: PolicyKnob) -> None:
        self.tree, self.knob = tree, knob
        self._quantities: dict[Expr, Quantity] = {}
        for node in reversed(list(classad.walk(tree))):
            self._quantities[node] = self._work_out(node)
        # Without the parts that a constant switches off, as in `False && ...`.
        self.nodes = list(self._nodes_in_use())

    def __getitem__(self, node: Expr) -> Quantity:
        return self._quantities[node]

    def attribute(self, node: Expr) -> AttributeType | None:
        reference = reference_of(node)
        return reference and self.knob.attribute(reference.scope, reference.name)

    def comparisons(self) -> Iterator[Binary]:
        return (node for node in self.nodes if isinstance(node, Binary) and node.operator in COMPARISONS)

    def allows_for_absence(self, name: str) -> bool:
        """Whether it asks anywhere if the attribute is there, or gives a part that reads it a fallback."""
        asked = (part for node in classad.walk(self.tree) for part in _asked_if_undefined(node))
        return any(name.lower() in classad.attribute_names(part) for part in asked)

    def _nodes_in_use(self) -> Iterator[Expr]:
        pending = [self.tree]
        while pending:
            yield (node := pending.pop())
            test = condition_of(node)
            if test and self[test].constant is not None:
                pending.append(choices_of(node)[0 if self[test].constant else 1])
            elif self[node].constant is None or self[node].type is not Type.TRUTH:
                pending += reversed(node.children())

    def _work_out(self, node: Expr) -> Quantity:
        if isinstance(node, Literal):
            return _of_constant(node.value)
        if is_now(node):
            return Quantity(Type.DATE)
        if facts := self.attribute(node):
            return Quantity(facts.type)
        if choices := choices_of(node):
            return self._common(choices)
        if isinstance(node, Unary):
            if (constant := self[node.operand].constant) is not None:
                return _of_constant(operators.unary(node.operator, constant))
            return Quantity(Type.TRUTH if node.operator == "!" else None)
        if isinstance(node, Binary):
            return _combined(node.operator, self[node.left], self[node.right])
        return self._result_of(node) if isinstance(node, FunctionCall) else Quantity()

    def _result_of(self, call: FunctionCall) -> Quantity:
        name, arguments = call.name.lower(), call.arguments
        if name in _KEEPS_ITS_UNIT and arguments and self[arguments[0]].has_unit:
            return self[arguments[0]]
        if name in ("min", "max") and arguments and isinstance(arguments[0], ListExpr):
            return self._common(arguments[0].items)
        return Quantity(Type.TEXT if name in _GIVES_TEXT else Type.TRUTH if name in _GIVES_TRUTH else None)

    def _common(self, choices: Sequence[Expr]) -> Quantity:
        """What the choices share, where a plain number takes the unit of the others."""
        kinds = {self[each]._replace(constant=None) for each in choices if self[each].number is None}
        return kinds.pop() if len(kinds) == 1 else Quantity()


def _asked_if_undefined(node: Expr) -> Sequence[Expr]:
    if isinstance(node, FunctionCall):
        return node.arguments if node.name.lower().startswith("is") else ()
    if isinstance(node, Binary) and node.operator in ("=?=", "=!="):
        sides = node.children()
        return (
            sides
            if any(isinstance(each, Literal) and each.value is classad.UNDEFINED for each in sides)
            else ()
        )
    return [node.left] if isinstance(node, Binary) and node.operator == "?:" else ()


def _of_constant(value: object) -> Quantity:
    if not isinstance(value, bool | int | float | str):
        return Quantity()
    kind = Type.TRUTH if isinstance(value, bool) else Type.TEXT if isinstance(value, str) else Type.NUMBER
    return Quantity(kind, constant=value)


def _combined(operator: str, left: Quantity, right: Quantity) -> Quantity:
    if left.constant is not None and right.constant is not None:
        return _of_constant(operators.binary(operator, left.constant, right.constant))
    if operator in _DECIDED_BY and _DECIDED_BY[operator] in (left.constant, right.constant):
        return _of_constant(_DECIDED_BY[operator])
    if operator not in _ARITHMETIC:
        return Quantity(Type.TRUTH if operator in (*COMPARISONS, "&&", "||") else None)
    if operator in ("+", "-"):
        return _sum(operator, left, right)
    if operator == "*" and left.number is not None:
        left, right = right, left
    if operator != "%" and left.type in (*BYTES_IN, Type.SECONDS) and right.number and right.number > 0:
        return Quantity(left.type, left.factor * (right.number if operator == "*" else 1 / right.number))
    return Quantity(Type.NUMBER)


def _sum(operator: str, left: Quantity, right: Quantity) -> Quantity:
    if operator == "+" and (left.number is not None or right.type in DATES):
        left, right = right, left
    is_offset = right.number is not None and abs(right.number) < EARLIEST_DATE
    if left.type in DATES:
        if right.type in DATES and operator == "-":
            return Quantity(Type.SECONDS)
        return Quantity(Type.DATE if is_offset or right.type is Type.SECONDS else Type.NUMBER)
    return left if left.has_unit and (is_offset or left == right) else Quantity(Type.NUMBER)


def reference_of(node: Expr) -> classad.Reference | None:
    """The attribute, if the node is just `Name`, `MY.Name` or `TARGET.Name`."""
    named = node.base if isinstance(node, Select) else node
    found = classad.attributes(node) if isinstance(named, Attribute) else []
    return found[0] if found and (named is node or found[0].scope) else None


def is_now(node: Expr) -> bool:
    if isinstance(node, FunctionCall):
        return node.name.lower() == "time"
    return isinstance(node, Attribute) and node.name.lower() == "currenttime"


def condition_of(node: Expr) -> Expr | None:
    """The test of an `a ? b : c` or an ifThenElse."""
    is_call = (
        isinstance(node, FunctionCall) and node.name.lower() == "ifthenelse" and len(node.arguments) == 3
    )
    return node.children()[0] if is_call or isinstance(node, Conditional) else None


def choices_of(node: Expr) -> tuple[Expr, ...]:
    """The values between which an `a ? b : c`, an ifThenElse or a `b ?: c` chooses."""
    if condition_of(node):
        return node.children()[1:]
    return node.children() if isinstance(node, Binary) and node.operator == "?:" else ()


def results_of(node: Expr) -> Iterator[Expr]:
    """The parts whose value may become that of the node."""
    pending = [node]
    while pending:
        each = pending.pop()
        pending += reversed(choices_of(each))
        if not choices_of(each):
            yield each
