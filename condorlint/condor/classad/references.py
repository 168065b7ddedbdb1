"""The attributes and functions that an expression names."""

from collections import Counter
from typing import NamedTuple

from condorlint.condor.classad.nodes import AdExpr, Attribute, Expr, FunctionCall, Select, walk
from condorlint.condor.classad.values import fold

_SCOPES = {"my": "MY", "self": "MY", "target": "TARGET", "other": "TARGET"}
_SCOPE_WORDS = {*_SCOPES, "parent", "root", "toplevel"}


class Reference(NamedTuple):
    """An attribute's name as written at `offset`, with the scope "MY", "TARGET" or None."""

    scope: str | None
    name: str
    offset: int


def function_calls(expr: Expr) -> list[FunctionCall]:
    return [node for node in walk(expr) if isinstance(node, FunctionCall)]


def attribute_names(expr: Expr) -> set[str]:
    """The attributes that an expression reads, in lower case."""
    return {each.name.lower() for each in attributes(expr)}


def attributes(expr: Expr) -> list[Reference]:
    """Each reference to the two ads in source order, where `a.b` refers to `a`."""
    found = []
    bound: Counter[str] = Counter()
    depth = 0
    pending: list[Expr | list[str]] = [expr]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            bound.subtract(node)
            depth -= 1
        elif isinstance(node, Attribute):
            if node.absolute:
                found.append(Reference("MY", node.name, node.start + 1))
            elif not bound[fold(node.name)] and fold(node.name) not in _SCOPE_WORDS:
                found.append(Reference(None, node.name, node.start))
        elif isinstance(node, Select) and (word := _scope_word(node.base)) and not bound[word]:
            scope = _SCOPES.get(word, "MY")
            is_outermost = word in ("root", "toplevel") or (word, depth) == ("parent", 1)
            if scope == "TARGET" or is_outermost or not bound[fold(node.name)]:
                found.append(Reference(scope, node.name, node.name_start))
        else:
            if isinstance(node, AdExpr):
                names = [fold(name) for name, _ in node.entries]
                bound.update(names)
                depth += 1
                pending.append(names)
            pending.extend(reversed(node.children()))
    return found


def _scope_word(node: Expr) -> str | None:
    if isinstance(node, Attribute) and not node.absolute and fold(node.name) in _SCOPE_WORDS:
        return fold(node.name)
    return None
