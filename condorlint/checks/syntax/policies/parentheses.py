"""Macros that are pasted into an expression as text, where an operator then takes only a part of them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from condorlint.analysis.assignments import ConfigLine
from condorlint.analysis.knob_values import UNKNOWN_MACRO, knob_values
from condorlint.analysis.reading import reading_of
from condorlint.checks import Problem, config_check
from condorlint.checks.edits import replacing
from condorlint.checks.syntax.faults import line_problem
from condorlint.condor import classad
from condorlint.condor.classad.nodes import Binary, Conditional, Expr, Literal, Unary
from condorlint.condor.classad.parser import PRECEDENCE
from condorlint.condor.knobs import Kind
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source.macros import Reference, scan
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import Config, plain_name

_PASTED = "_pasted_"
_MOST_TESTS = 6
_MOST_MACROS = 50
_MOST_ASSIGNMENTS = 50


@config_check("macro-needs-parentheses", lint=True)
def macro_needs_parentheses(host: Host) -> Iterator[Problem]:
    users: dict[str, tuple[Config, list[str]]] = {}
    for value in knob_values(host):
        if value.facts and (value.facts.kind is Kind.EXPRESSION or value.facts.kind.is_number):
            for setting in with_its_macros(value.view, value.setting):
                if setting.is_configured:
                    users.setdefault(setting.name.upper(), (value.view, []))[1].append(value.name)
    steps: dict[str, list[Assigned]] = {}
    for step in reading_of(host).settings if users else ():
        if step.state != "skipped" and step.name.upper() in users:
            steps.setdefault(step.name.upper(), []).append(step)
    for name, assignments in steps.items():
        view, knobs = users[name]
        for line in _lines_in_effect(host, view, assignments[-_MOST_ASSIGNMENTS:]):
            yield from line.problems(knobs)


def _lines_in_effect(host: Host, view: Config, steps: list[Assigned]) -> list[_Line]:
    """The last assignment of a name, and those that it extends."""
    found: list[_Line] = []
    earlier, previous = UNKNOWN_MACRO, steps[0]
    for step in steps:
        if step.template or step.statement.appends or step.statement.value.count("$") > _MOST_MACROS:
            earlier = UNKNOWN_MACRO
            continue
        if previous.state != "taken" and previous.statement.branches != step.statement.branches:
            earlier = UNKNOWN_MACRO
        line = _Line(host, view, ConfigLine(step.path, step.statement), earlier)
        found = [*found, line] if any(map(line.is_own, line.macros)) else [line]
        earlier, previous = line.expanded()[: classad.MAX_LENGTH + 1], step
    return found


class _Line:
    """An assignment, with the text that each of its macros pastes in."""

    def __init__(self, host: Host, view: Config, line: ConfigLine, earlier: str) -> None:
        self._host, self._line = host, line
        self.macros = [each for each in scan(line.value, nested=False) if each.kind in ("macro", "function")]
        self._texts = {each: earlier if self.is_own(each) else _text_of(view, each) for each in self.macros}

    def is_own(self, macro: Reference) -> bool:
        return macro.kind == "macro" and plain_name(macro.name) == plain_name(self._line.name)

    def expanded(self, changed: dict[Reference, str] | None = None) -> str:
        text = self._line.value
        for macro, pasted in reversed((self._texts | (changed or {})).items()):
            text = text[: macro.start] + pasted + text[macro.end :]
        return text

    def problems(self, knobs: list[str]) -> Iterator[Problem]:
        for macro in self.macros:
            if problem := self._torn_apart(macro, knobs) or self._bypassed(macro, knobs):
                yield problem

    def _tree_of(self, text: str) -> Expr | None:
        return classad.tree_of(text, self._host.version)

    def _around(self, macro: Reference) -> tuple[str, list[Expr]]:
        """The line with its macros as plain names, and the nodes from this macro's up to the whole."""
        text = self.expanded(dict.fromkeys(self.macros, UNKNOWN_MACRO) | {macro: _PASTED})
        tree, at = self._tree_of(text), text.find(_PASTED)
        path = [node for node in classad.walk(tree) if node.start <= at < node.end] if tree else []
        return text, path[::-1] if path and text[path[-1].start : path[-1].end] == _PASTED else []

    def _torn_apart(self, macro: Reference, knobs: list[str]) -> Problem | None:
        pasted = self._texts[macro].strip()
        inner = self._tree_of(pasted)
        if not isinstance(inner, Binary | Conditional) or inner.start > 0:
            return None
        text, path = self._around(macro)
        if len(path) < 2 or _is_in_parentheses(text, path[0]) or not _tears(path[1], path[0], inner):
            return None
        if self._mean_the_same(self.expanded(), self.expanded({macro: f"({pasted})"})):
            return None
        written = self._line.value[macro.start : macro.end]
        return line_problem(
            self._line,
            self._line.at(macro.start, len(written)),
            f"{written} is pasted into {self._line.name} as text, and has `{_operator(inner)}` outside any "
            f"parentheses. The `{_operator(path[1])}` beside it then applies to only a part of it.",
            also=knobs,
            fix=f"Write ({written}).",
            subject=macro.name.upper(),
            edits=replacing(self._line.at(macro.start), written, f"({written})"),
        )

    def _bypassed(self, macro: Reference, knobs: list[str]) -> Problem | None:
        """The problem of `$(START) && a || b`, where b alone is enough."""
        if not self.is_own(macro) or isinstance(self._tree_of(self._texts[macro]), Literal):
            return None
        text, path = self._around(macro)
        if not path:
            return None
        first, *others = classad.clauses(path[-1], "||")
        if not others or _operator(first) != "&&" or _is_in_parentheses(text, first):
            return None
        own, *_, last = classad.clauses(first)
        if own is not path[0]:
            return None
        # Two tests of one attribute are a pair. Anything else may be meant as a way around the rest.
        is_a_pair = classad.attribute_names(last) == classad.attribute_names(others[0]) != {UNKNOWN_MACRO}
        return line_problem(
            self._line,
            self._line.at(macro.start, macro.end - macro.start),
            f"`&&` binds before `||`, so what follows the `||` in {self._line.name} is enough by itself, "
            "whatever its earlier value demands.",
            also=knobs,
            severity=None if is_a_pair and self._texts[macro] != UNKNOWN_MACRO else Severity.INFO,
            fix="Put parentheses around all that follows the &&.",
            subject="bypassed",
        )

    def _mean_the_same(self, *texts: str) -> bool:
        """Whether the expressions agree for all results of their tests, as they do with `False || a`."""
        trees = [(text, tree) for text in texts if (tree := self._tree_of(text))]
        if len(trees) < len(texts):
            return True  # Nothing can be said of them.
        tests: dict[str, str] = {}
        outlines = [_outline(text, tree, tests) for text, tree in trees]
        if len(tests) > _MOST_TESTS:
            return False
        results = product(("True", "False"), repeat=len(tests))
        ads = (dict(zip(tests.values(), each, strict=True)) for each in results)
        return all(len({classad.outcomes(outline, ad) for outline in outlines}) == 1 for ad in ads)


def _text_of(view: Config, macro: Reference) -> str:
    if macro.kind != "macro":
        return UNKNOWN_MACRO
    setting = view[macro.name]
    return UNKNOWN_MACRO if setting.is_redacted else setting.expanded or UNKNOWN_MACRO


def _operator(node: Expr) -> str:
    return node.operator if isinstance(node, Binary | Unary) else "? :"


def _is_in_parentheses(text: str, node: Expr) -> bool:
    return text[: node.start].rstrip().endswith("(") and text[node.end :].lstrip().startswith(")")


def _tears(outer: Expr, place: Expr, inner: Binary | Conditional) -> bool:
    """Whether the outer operator binds more tightly than the one that is pasted in at its operand `place`."""
    if _operator(inner) == "?:":
        return False  # How tightly it binds depends on the release.
    if isinstance(outer, Conditional):
        return isinstance(inner, Conditional) and place is outer.condition
    if isinstance(outer, Unary):
        return outer.operator == "!" or _operator(inner) in ("+", "-")
    if not isinstance(outer, Binary):
        return False
    if outer.operator in ("==", "=?=") and isinstance(outer.right, Literal) and outer.right.value is True:
        return False  # That test changes little, whichever part it takes.
    own, other = PRECEDENCE.get(_operator(inner), 0), PRECEDENCE.get(outer.operator, 0)
    return own < other or (own == other and place is outer.right and outer.operator in ("-", "/", "%"))


def _outline(text: str, tree: Expr, tests: dict[str, str]) -> str:
    """The expression with a short name for each of its tests, which `tests` collects."""
    leaves, pending = [], [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, Conditional) or _operator(node) in ("&&", "||", "!"):
            pending += node.children()
        elif not isinstance(node, Literal):
            leaves.append(node)
    for leaf in sorted(leaves, key=lambda node: -node.start):
        name = tests.setdefault(text[leaf.start : leaf.end], f"test{len(tests)}")
        text = f"{text[: leaf.start]} {name} {text[leaf.end :]}"
    return text
