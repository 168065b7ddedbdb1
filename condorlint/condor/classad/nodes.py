"""The syntax tree, which can be too deep for recursion: go through it with `walk`."""

from collections.abc import Iterator
from dataclasses import dataclass

from condorlint.condor.classad.values import Special


@dataclass(frozen=True, eq=False)
class Expr:
    start: int
    end: int

    def children(self) -> tuple["Expr", ...]:
        return ()


@dataclass(frozen=True, eq=False)
class Literal(Expr):
    value: bool | int | float | str | Special
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Attribute(Expr):
    name: str
    absolute: bool = False


@dataclass(frozen=True, eq=False)
class Select(Expr):
    base: Expr
    name: str
    name_start: int

    def children(self) -> tuple[Expr, ...]:
        return (self.base,)


@dataclass(frozen=True, eq=False)
class Subscript(Expr):
    base: Expr
    index: Expr

    def children(self) -> tuple[Expr, ...]:
        return (self.base, self.index)


@dataclass(frozen=True, eq=False)
class Unary(Expr):
    operator: str
    operand: Expr

    def children(self) -> tuple[Expr, ...]:
        return (self.operand,)


@dataclass(frozen=True, eq=False)
class Binary(Expr):
    """An operator with two operands, with `is` and `isnt` stored as `=?=` and `=!=`."""

    operator: str
    left: Expr
    right: Expr

    def children(self) -> tuple[Expr, ...]:
        return (self.left, self.right)


@dataclass(frozen=True, eq=False)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr

    def children(self) -> tuple[Expr, ...]:
        return (self.condition, self.then, self.otherwise)


@dataclass(frozen=True, eq=False)
class FunctionCall(Expr):
    name: str
    arguments: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.arguments


@dataclass(frozen=True, eq=False)
class ListExpr(Expr):
    items: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.items


@dataclass(frozen=True, eq=False)
class AdExpr(Expr):
    entries: tuple[tuple[str, Expr], ...]

    def children(self) -> tuple[Expr, ...]:
        return tuple(value for _, value in self.entries)


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node, parents first, left to right."""
    pending = [expr]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children()))


def clauses(expr: Expr, operator: str = "&&") -> list[Expr]:
    """The operands of the outermost `&&`s or `||`s, left to right, through any parentheses."""
    found = []
    pending = [expr]
    while pending:
        node = pending.pop()
        if isinstance(node, Binary) and node.operator == operator:
            pending += [node.right, node.left]
        else:
            found.append(node)
    return found
