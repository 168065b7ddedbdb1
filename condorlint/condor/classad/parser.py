"""Parse an expression as the daemons parse one in config."""

from functools import lru_cache

from condorlint.condor.classad.diagnosis import ExpressionError, diagnose
from condorlint.condor.classad.lexer import END, LITERAL, NAME, Token, tokens
from condorlint.condor.classad.limits import MAX_LENGTH, MAX_NESTING, ExpressionLimitError, Task, run
from condorlint.condor.classad.nodes import (
    AdExpr,
    Attribute,
    Binary,
    Conditional,
    Expr,
    FunctionCall,
    ListExpr,
    Literal,
    Select,
    Subscript,
    Unary,
)
from condorlint.model.host import Version

UNITS_REMOVED_IN = (23, 9, 6)
# Before these releases `a ?: b + 1` meant `a ?: (b + 1)`; since, it means `(a ?: b) + 1`.
_ELVIS_BINDS_TIGHTLY_SINCE = {"?:": (23, 10, 1), "? :": (25, 13, 2)}

_LEVELS = ("||", "&&", "|", "^", "&", "== != =?= =!=", "< <= > >=", "<< >> >>>", "+ -", "* / %")
PRECEDENCE = {operator: level for level, line in enumerate(_LEVELS, 1) for operator in line.split()}


def parse(text: str, version: Version | None = None) -> Expr:
    """The tree in this HTCondor version (by default the newest), or ExpressionError or ExpressionLimitError."""
    return _parse_for(text, version)[0]


def tree_of(text: str, version: Version | None = None) -> Expr | None:
    """The tree, or None if the text does not parse or is past the limits."""
    try:
        return parse(text, version)
    except (ExpressionError, ExpressionLimitError):
        return None


def ignored_tail(text: str, version: Version | None = None) -> int | None:
    """Where the text starts that HTCondor drops in silence after a whole `a ? b : c`, if there is any."""
    return _parse_for(text, version)[1]


def _parse_for(text: str, version: Version | None) -> tuple[Expr, int | None]:
    if len(text) > MAX_LENGTH:
        raise ExpressionLimitError(f"the expression is longer than {MAX_LENGTH:,} characters")
    tight = tuple(
        kind for kind, since in _ELVIS_BINDS_TIGHTLY_SINCE.items() if not version or version >= since
    )
    return _parse(text, version is not None and version < UNITS_REMOVED_IN, tight)


@lru_cache(maxsize=2048)
def _parse(text: str, units: bool, tight_elvis: tuple[str, ...]) -> tuple[Expr, int | None]:
    parser = _Parser(text.partition("\0")[0], units, tight_elvis)
    expr = run(parser.expression(whole=True), MAX_NESTING)
    return expr, None if parser.token.kind == END else parser.token.start


class _Parser:
    """A recursive descent parser whose every cycle passes through a `yield`, which `run` unwinds."""

    def __init__(self, text: str, units: bool, tight_elvis: tuple[str, ...]) -> None:
        self._text = text
        self._tight_elvis = tight_elvis
        self._tokens = tokens(text, units=units)
        self._openers: list[Token] = []
        self._previous = Token(END, 0, 0)
        self.token = next(self._tokens)

    def expression(self, whole: bool = False) -> Task[Expr]:
        start = self.token.start
        first = yield from self._binary()
        if self._accept("?"):
            then = yield self.expression()
            self._expect(":", "the : that belongs to ?")
            otherwise = yield self.expression()
            return Conditional(start, self._previous.end, first, then, otherwise)
        if self._accept("?:") or self._accept("? :"):
            fallback = yield self.expression()
            return Binary(start, self._previous.end, "?:", first, fallback)
        if whole and self.token.kind != END:
            raise self._error("an operator")
        return first

    def _binary(self) -> Task[Expr]:
        waiting: list[tuple[int, Expr, str]] = []
        while True:
            start = self.token.start
            prefixes = []
            while self.token.kind in ("-", "+", "!", "~"):
                prefixes.append(self._advance())
            node = yield from self._postfix()
            for prefix in reversed(prefixes):
                node = Unary(prefix.start, self._previous.end, prefix.kind, node)
            level = PRECEDENCE.get(self.token.kind, 0)
            while waiting and PRECEDENCE[waiting[-1][2]] >= level:
                start, left, operator = waiting.pop()
                node = Binary(start, self._previous.end, operator, left, node)
            if not level:
                return node
            waiting.append((start, node, self._advance().kind))

    def _postfix(self) -> Task[Expr]:
        start = self.token.start
        node = yield from self._primary()
        while True:
            if self._open("["):
                index = yield self.expression()
                node = Subscript(start, self._close("]"), node, index)
            elif self._accept("."):
                name = self._expect(NAME, "an attribute name")
                node = Select(start, name.end, node, str(name.value), name.start)
            elif self.token.kind in self._tight_elvis:
                self._advance()
                fallback = yield self._postfix()
                node = Binary(start, self._previous.end, "?:", node, fallback)
            else:
                return node

    def _primary(self) -> Task[Expr]:
        token = self.token
        if self._accept(LITERAL):
            return Literal(token.start, token.end, token.value, token.unit)
        if self._accept(NAME):
            if not self._open("("):
                return Attribute(token.start, token.end, str(token.value))
            arguments = yield from self._items(")", (",", ";"))
            return FunctionCall(token.start, self._close(")"), str(token.value), arguments)
        if self._accept("."):
            name = self._expect(NAME, "an attribute name")
            return Attribute(token.start, name.end, str(name.value), absolute=True)
        if self._open("("):
            inner: Expr = yield self.expression()
            self._close(")")
            return inner
        if self._open("{"):
            items = yield from self._items("}", (",",))
            return ListExpr(token.start, self._close("}"), items)
        if self._open("["):
            entries = yield from self._entries()
            return AdExpr(token.start, self._close("]"), entries)
        raise self._error("a value")

    def _items(self, closer: str, separators: tuple[str, ...]) -> Task[tuple[Expr, ...]]:
        if self.token.kind == closer:
            return ()
        items = [(yield self.expression())]
        while self.token.kind in separators:
            self._advance()
            items.append((yield self.expression()))
        if self.token.kind != closer:
            raise self._error(f"an operator, a comma or {closer}")
        return tuple(items)

    def _entries(self) -> Task[tuple[tuple[str, Expr], ...]]:
        entries = []
        while self.token.kind != "]":
            self._skip_semicolons()
            if not self.token.value:
                raise self._error("an attribute name")
            name = self._expect(NAME, "an attribute name")
            self._expect("=", "=")
            entries.append((str(name.value), (yield self.expression())))
            if self.token.kind not in (";", "]"):
                raise self._error("an operator, a semicolon or ]")
            self._skip_semicolons()
        return tuple(entries)

    def _skip_semicolons(self) -> None:
        while self.token.kind == ";":
            self._advance()

    def _advance(self) -> Token:
        self._previous, self.token = self.token, next(self._tokens)
        return self._previous

    def _accept(self, kind: str) -> bool:
        if self.token.kind != kind:
            return False
        self._advance()
        return True

    def _expect(self, kind: str, expected: str) -> Token:
        if self.token.kind != kind:
            raise self._error(expected)
        return self._advance()

    def _open(self, bracket: str) -> bool:
        if self.token.kind != bracket:
            return False
        self._openers.append(self._advance())
        return True

    def _close(self, bracket: str) -> int:
        end = self._expect(bracket, f"an operator or {bracket}").end
        self._openers.pop()
        return end

    def _error(self, expected: str) -> ExpressionError:
        opener = self._openers[-1] if self._openers else None
        return diagnose(self._text, self._previous, self.token, expected, opener)
