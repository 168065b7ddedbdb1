"""One spelling for all the ways to write the same expression."""

import re
from collections.abc import Iterable

from condorlint.condor.classad import nodes
from condorlint.condor.classad.diagnosis import ExpressionError
from condorlint.condor.classad.limits import ExpressionLimitError
from condorlint.condor.classad.nodes import Binary, Conditional, Expr, Literal, Unary
from condorlint.condor.classad.parser import ignored_tail, parse
from condorlint.condor.classad.values import UNKNOWN, Ad, Special, Value, fold
from condorlint.model.host import Version

_PLAIN_NAME = re.compile(r"(?!(?:true|false|undefined|error|is|isnt)\Z)[a-z_][a-z0-9_]*")
_Pieces = list[str | Expr]


def canonical(text: str, version: Version | None = None) -> str | None:
    """One text for all that differ only in spacing, comments, parentheses or case; None if it does not parse."""
    try:
        if ignored_tail(text, version) is not None:
            return None
    except (ExpressionError, ExpressionLimitError):
        return None
    written = []
    pending: _Pieces = [parse(text, version)]
    while pending:
        piece = pending.pop()
        if isinstance(piece, str):
            written.append(piece)
        else:
            pending.extend(reversed(_pieces(piece)))
    return "".join(written)


def literal(value: Value) -> str | None:
    """An expression that has this value, or None for UNKNOWN and for an ad."""
    if isinstance(value, tuple):
        items = [literal(item) for item in value]
        return None if None in items else "{ " + ",".join(filter(None, items)) + " }"
    return None if value is UNKNOWN or isinstance(value, Ad) else _literal(value)


def _pieces(node: Expr) -> _Pieces:
    match node:
        case Literal():
            return [_literal(node.value)]
        case nodes.Attribute():
            return ["." * node.absolute + _name(node.name)]
        case nodes.Select():
            return [*_base(node.base), "." + _name(node.name)]
        case nodes.Subscript():
            return [*_base(node.base), "[", node.index, "]"]
        case Unary(operator="-", operand=Literal(value=0)):
            return ["-(", node.operand, ")"]  # -0 would be read back as 0.
        case Unary():
            return [node.operator, *_operand(node.operand)]
        case Binary():
            return _binary(node)
        case Conditional():
            return [*_operand(node.condition), " ? ", *_operand(node.then), " : ", node.otherwise]
        case nodes.FunctionCall():
            return [_name(node.name) + "(", *_separated(([item] for item in node.arguments), ", "), ")"]
        case nodes.AdExpr():
            entries = sorted({fold(name): value for name, value in node.entries}.items())
            return ["[", *_separated(([_name(name) + " = ", value] for name, value in entries), "; "), "]"]
        case _:
            return ["{", *_separated(([item] for item in node.children()), ", "), "}"]


def _binary(node: Binary) -> _Pieces:
    def side(operand: Expr, chains: bool) -> _Pieces:
        if node.operator == "?:":
            return _base(operand)
        if chains and isinstance(operand, Binary) and operand.operator == node.operator:
            return [operand]
        return _operand(operand)

    associative = node.operator in ("&&", "||")
    return [*side(node.left, True), f" {node.operator} ", *side(node.right, associative)]


def _operand(node: Expr) -> _Pieces:
    return ["(", node, ")"] if isinstance(node, Binary | Conditional) else [node]


def _base(node: Expr) -> _Pieces:
    is_number = isinstance(node, Literal) and type(node.value) in (int, float)
    return ["(", node, ")"] if is_number or isinstance(node, Unary) else _operand(node)


def _separated(groups: Iterable[_Pieces], separator: str) -> _Pieces:
    return [piece for group in groups for piece in (separator, *group)][1:]


def _literal(value: bool | int | float | str | Special) -> str:
    if isinstance(value, str):
        return _quoted(value, '"')
    return value.value if isinstance(value, Special) else repr(value).lower().replace("inf", "1e999")


def _name(name: str) -> str:
    folded = fold(name)
    return folded if _PLAIN_NAME.fullmatch(folded) else _quoted(folded, "'")


def _quoted(text: str, quote: str) -> str:
    # A quote after a backslash closes the string only at the end of a line.
    return quote + text.replace(quote, "\\" + quote) + quote + "\n" * text.endswith("\\")
