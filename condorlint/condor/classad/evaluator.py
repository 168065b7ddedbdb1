"""Evaluate an expression against a pair of ads, some of whose values may be unknown."""

from collections.abc import Mapping
from typing import TypeAlias

from condorlint.condor.classad import functions, nodes, operators
from condorlint.condor.classad.diagnosis import ExpressionError
from condorlint.condor.classad.limits import MAX_STEPS, Task, WorkLimit, run
from condorlint.condor.classad.nodes import Expr
from condorlint.condor.classad.parser import parse
from condorlint.condor.classad.text_functions import to_string
from condorlint.condor.classad.values import (
    ANY_DEFINED,
    ANY_NUMBER,
    ANY_OTHER,
    ANYTHING,
    ERROR,
    INT_MAX,
    INT_MIN,
    UNDEFINED,
    UNKNOWN,
    Ad,
    OpenAd,
    Outcome,
    Partial,
    Result,
    Special,
    Value,
    either,
    fold,
    outcomes_of,
)
from condorlint.model.host import Version

# By name in any case: expression text, a tree, UNKNOWN (any value but undefined) or ANYTHING (which may also be
# undefined). Nothing is assumed of an attribute whose text does not parse.
Attributes: TypeAlias = Mapping[str, "str | Expr | Special | Partial"]


def evaluate(
    expr: Expr | str,
    my: Attributes | None = None,
    target: Attributes | None = None,
    version: Version | None = None,
    now: int | None = None,
) -> Value:
    """The value, with a list as a tuple, or UNKNOWN if it depends on something unknown."""
    # `time()` and `CurrentTime` give `now`, and are unknown without it. Raises ExpressionLimitError.
    result = _Evaluation(version, now).result(expr, my, target)
    return UNKNOWN if isinstance(result, Partial) else result


def outcomes(
    expr: Expr | str,
    my: Attributes | None = None,
    target: Attributes | None = None,
    version: Version | None = None,
    now: int | None = None,
) -> frozenset[Outcome]:
    """Every outcome that the expression can have, whatever the unknown attributes hold."""
    return outcomes_of(_Evaluation(version, now).result(expr, my, target))


def _folded(ad: Attributes) -> Attributes:
    return ad if isinstance(ad, OpenAd) else {fold(name): value for name, value in ad.items()}


def _missing(name: str, *ads: Ad | None) -> Result:
    """The value of an attribute that none of the ads lists."""
    if name in ("target", "other", "parent"):
        return UNDEFINED
    listed = (ad.attributes for ad in ads if ad is not None)
    return ANYTHING if any(isinstance(each, OpenAd) and each.hides(name) for each in listed) else UNDEFINED


class _Evaluation:
    def __init__(self, version: Version | None, now: int | None) -> None:
        self._version = version
        self._now: Result = Partial(frozenset({Outcome.TRUE})) if now is None else now
        self._budget = WorkLimit()
        self._trees: dict[str, Expr | None] = {}
        self._open_lists = 0
        # The attributes being evaluated, each with the number of lists that were open at its start.
        self._active: dict[Expr | tuple[Ad, str], int] = {}

    def result(self, expr: Expr | str, my: Attributes | None, target: Attributes | None) -> Result:
        scope = Ad(_folded({} if my is None else my))
        if target is not None:
            scope.target = Ad(_folded(target), target=scope)
        tree = parse(expr, self._version) if isinstance(expr, str) else expr
        return run(self.value(tree, scope), 2 * MAX_STEPS + 2)

    def value(self, node: Expr, scope: Ad) -> Task[Result]:
        self._budget.spend(1)
        result: Result
        match node:
            case nodes.Literal():
                result = node.value
                if type(result) is int and not INT_MIN <= result <= INT_MAX:
                    result = ANY_NUMBER  # Releases differ in what they make of it.
            case nodes.Attribute():
                self._budget.spend_on_text(len(node.name))
                result = yield from self._reference(node, scope)
            case nodes.Binary():
                left = yield self.value(node.left, scope)
                needed = operators.needs_right(node.operator, left)
                right = (yield self.value(node.right, scope)) if needed else UNDEFINED
                result = operators.binary(node.operator, left, right)
            case nodes.Unary():
                result = operators.unary(node.operator, (yield self.value(node.operand, scope)))
            case nodes.Conditional():
                result = yield from self._choose(node.condition, node.then, node.otherwise, scope)
            case nodes.Select():
                self._budget.spend_on_text(len(node.name))
                result = yield from self._select((yield self.value(node.base, scope)), fold(node.name))
            case nodes.Subscript():
                result = yield from self._subscript(node, scope)
            case nodes.FunctionCall():
                self._budget.spend_on_text(len(node.name))
                result = yield from self._call(fold(node.name), node.arguments, scope)
            case nodes.AdExpr():
                self._budget.spend_on_text(node.end - node.start)
                result = Ad({fold(name): value for name, value in node.entries}, parent=scope)
            case _:
                result = yield from self._list(node.children(), scope)
        if isinstance(result, str):
            self._budget.spend_on_text(len(result))
        return result

    def _each(self, items: tuple[Expr, ...], scope: Ad) -> Task[list[Result]]:
        values = []
        for item in items:
            values.append((yield self.value(item, scope)))
        return values

    def _list(self, items: tuple[Expr, ...], scope: Ad) -> Task[Result]:
        self._open_lists += 1
        values = yield from self._each(items, scope)
        self._open_lists -= 1
        known = tuple(value for value in values if not isinstance(value, Partial))
        return known if len(known) == len(values) else ANY_OTHER

    def _choose(self, condition: Expr, then: Expr, otherwise: Expr, scope: Ad) -> Task[Result]:
        possible = outcomes_of((yield self.value(condition, scope)))
        results: list[Result] = []
        for outcome, branch in ((Outcome.TRUE, then), (Outcome.FALSE, otherwise)):
            if outcome in possible:
                results.append((yield self.value(branch, scope)))
        if Outcome.UNDEFINED in possible:
            results.append(UNDEFINED)
        if Outcome.ERROR in possible or Outcome.OTHER in possible:
            results.append(ERROR)
        return either(results)

    def _reference(self, node: nodes.Attribute, scope: Ad) -> Task[Result]:
        name = fold(node.name)
        if node.absolute:
            return (yield from self._select(self._root(scope), name))
        found = yield from self._look_up(scope, name)
        if found is None and scope.target is not None:
            found = yield from self._look_up(scope.target, name)
        return _missing(name, scope, scope.target) if found is None else found

    def _root(self, scope: Ad) -> Result:
        while scope.parent is not None:
            self._budget.spend(1)
            scope = scope.parent
        # In a match the root is an ad of HTCondor's own that holds both sides.
        return scope if scope.target is None else ANYTHING

    def _look_up(self, scope: Ad, name: str) -> Task["Result | None"]:
        while name not in scope.attributes:
            self._budget.spend(1 if scope.parent else 0)
            if name in ("my", "self"):
                return scope
            if name in ("root", "toplevel"):
                return self._root(scope)
            if name == "parent":
                return scope.parent or (None if scope.target is None else ANYTHING)
            if name == "currenttime":
                return self._now
            if scope.parent is None:
                return scope.target if name in ("target", "other") else None
            scope = scope.parent
        return (yield from self._attribute(scope, name))

    def _attribute(self, scope: Ad, name: str) -> Task[Result]:
        given = scope.attributes[name]
        if isinstance(given, Special | Partial):
            return ANY_DEFINED if given is UNKNOWN else given
        if isinstance(given, OpenAd):
            return Ad(given)
        tree = given if isinstance(given, Expr) else self._tree(str(given))
        if tree is None:
            return ANYTHING
        # A nested ad is made anew each time it is reached, so its attributes are known by their trees.
        key = tree if scope.parent else (scope, name)
        if key in self._active:
            # HTCondor evaluates a list's items only on use, so a cycle through a list may be none.
            return UNDEFINED if self._active[key] == self._open_lists else ANYTHING
        self._active[key] = self._open_lists
        result: Result = yield self.value(tree, scope)
        del self._active[key]
        return result

    def _tree(self, text: str) -> Expr | None:
        if text not in self._trees:
            self._budget.spend(len(text) // 4)
            try:
                self._trees[text] = parse(text, self._version)
            except ExpressionError:
                self._trees[text] = None
        return self._trees[text]

    def _select(self, base: Result, name: str) -> Task[Result]:
        if isinstance(base, Ad):
            found = yield from self._look_up(base, name)
            return _missing(name, base) if found is None else found
        if isinstance(base, tuple):
            return ANY_OTHER
        if isinstance(base, Partial):
            return ANYTHING
        return UNDEFINED if base is UNDEFINED else ERROR

    def _subscript(self, node: nodes.Subscript, scope: Ad) -> Task[Result]:
        base, index = yield from self._each(node.children(), scope)
        if not isinstance(base, Ad) or not isinstance(index, str):
            return operators.binary("[]", base, index)
        if fold(index) not in base.attributes:
            return _missing(fold(index), base)
        result = yield from self._attribute(base, fold(index))
        # HTCondor can lose a list or an ad that is reached this way.
        return ANYTHING if Outcome.OTHER in outcomes_of(result) and not isinstance(result, str) else result

    def _call(self, name: str, arguments: tuple[Expr, ...], scope: Ad) -> Task[Result]:
        if not functions.is_function(name, self._version):
            return ERROR
        if name == "ifthenelse":
            if len(arguments) != 3:
                return ERROR
            return (yield from self._choose(arguments[0], arguments[1], arguments[2], scope))
        if name == "time":
            return ERROR if arguments else self._now
        if name in ("countmatches", "evalineachcontext"):
            return (yield from self._in_each_ad(arguments, scope, count=name == "countmatches"))
        if name in ("eval", "debug", "unparse") and len(arguments) != 1:
            return ERROR
        if name == "unparse":
            return ANY_DEFINED
        values = yield from self._each(arguments, scope)
        if name == "eval":
            return (yield from self._eval(values[0], scope))
        return values[0] if name == "debug" else functions.call(name, values, self._budget)

    def _in_each_ad(self, arguments: tuple[Expr, ...], scope: Ad, *, count: bool) -> Task[Result]:
        """countMatches and evalInEachContext, with which a job chooses among a slot's GPUs."""
        if len(arguments) != 2:
            return ERROR
        ads = yield self.value(arguments[1], scope)
        if ads is UNDEFINED:
            return 0 if count else UNDEFINED
        test = self._named_expression(arguments[0], scope)
        if test is None or not isinstance(ads, tuple) or not all(isinstance(ad, Ad) for ad in ads):
            return ANYTHING
        values = []
        for ad in (each for each in ads if isinstance(each, Ad)):
            # What the nested ad and its own side lack is looked for on the other side of the match.
            other_side = ad.parent.target if ad.parent else None
            values.append((yield self.value(test, Ad(ad.attributes, ad.parent, other_side))))
        if any(isinstance(value, Partial) for value in values):
            return ANY_NUMBER if count else ANY_OTHER
        return sum(Outcome.TRUE in outcomes_of(value) for value in values) if count else tuple(values)

    def _named_expression(self, node: Expr, scope: Ad) -> Expr | None:
        """The expression that `Name` or `MY.Name` stands for, or None if it is not known."""
        match node:
            case nodes.Select(base=nodes.Attribute(name=side)) if fold(side) != "my":
                return None
            case nodes.Select() | nodes.Attribute() if fold(node.name) in scope.attributes:
                given = scope.attributes[fold(node.name)]
                if isinstance(given, str):
                    return self._tree(given)
                return given if isinstance(given, Expr) else None
        return node

    def _eval(self, source: Result, scope: Ad) -> Task[Result]:
        text = source if isinstance(source, Partial) else to_string(source)
        if isinstance(text, Special):
            return ERROR
        # eval reads new-ClassAd strings, which differ in escapes and join when adjacent.
        if isinstance(text, Partial) or "\\" in text or '""' in "".join(text.split()):
            return ANYTHING
        tree = self._tree(text)
        if tree is None:
            return ERROR
        result: Result = yield self.value(tree, scope)
        return result
