"""Evaluates a policy on a pair of ads, and finds the smallest clause that decides it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from condorlint.analysis.rehearsal.ads import TracedAd, Written, names_in
from condorlint.analysis.rehearsal.verdicts import Cause, Input, Outcome, Source, Stage, Verdict
from condorlint.analysis.rehearsal.week import CLOCK
from condorlint.condor import classad
from condorlint.condor.classad import Expr
from condorlint.condor.classad import Outcome as Truth
from condorlint.condor.classad.nodes import (
    Attribute,
    Binary,
    Conditional,
    FunctionCall,
    Literal,
    Select,
    Unary,
)
from condorlint.condor.knobs import knob

Truths = frozenset[Truth]
_TRUE = frozenset({Truth.TRUE})
_FALSE = frozenset({Truth.FALSE})
_WORDS = {Truth.ERROR: "an error", Truth.OTHER: "not a boolean"}
# Attributes may refer to each other in a circle.
_MOST_STEPS = 200


class Match(NamedTuple):
    """The ads that an expression sees as MY and TARGET, at some time."""

    my: TracedAd
    target: TracedAd | None = None
    now: int | None = None

    def truths(self, expression: Expr | Written) -> Truths:
        tree = expression.tree if isinstance(expression, Written) else expression
        if tree is not None:
            with suppress(classad.ExpressionLimitError):
                return classad.outcomes(tree, self.my, self.target, self.my.author.version, self.now)
        return frozenset(Truth)

    def value(self, expression: Expr | Written | str) -> classad.Value:
        tree = expression.tree if isinstance(expression, Written) else expression
        if tree is not None:
            with suppress(classad.ExpressionLimitError):
                return classad.evaluate(tree, self.my, self.target, self.my.author.version, self.now)
        return classad.UNKNOWN

    def number(self, expression: Written | str) -> float | None:
        value = self.value(expression)
        return value if isinstance(value, int | float) else None

    def holds(self, policy: Written | None) -> bool | None:
        """Whether the policy is true, or None if that is not known."""
        truths = self.truths(policy) if policy else _FALSE
        return True if truths == _TRUE else None if Truth.TRUE in truths else False

    def demand(
        self, policy: Written | None, stage: Stage, otherwise: Outcome = Outcome.NEVER_MATCHES
    ) -> Verdict | None:
        """The verdict on a job that does not, or may not, meet a policy."""
        if policy is None or (holds := self.holds(policy)):
            return None
        return self.verdict(policy, stage, Outcome.UNKNOWN if holds is None else otherwise)

    def trigger(self, policy: Written | None, stage: Stage, outcome: Outcome, age: int) -> Verdict | None:
        """The verdict on a job on which a policy acts, or may act."""
        if policy is None or (holds := self.holds(policy)) is False:
            return None
        return self.verdict(policy, stage, outcome if holds else Outcome.UNKNOWN, age)

    def verdict(self, policy: Written, stage: Stage, outcome: Outcome, age: int = 0) -> Verdict:
        cause = self.cause(policy)
        if cause.value == "unknown":
            reason = f"`{cause.clause}` in {cause.name} depends on what is not known"
        elif cause.clause.lower() == cause.value:
            reason = f"{cause.name} is {cause.clause}"
        else:
            reason = f"`{cause.clause}` in {cause.name} is {cause.value}"
        return Verdict(stage, outcome, reason, cause, age)

    def cause(self, policy: Written) -> Cause:
        tree = policy.tree
        if tree is None:
            return Cause(policy.name, policy.name, "unknown", sources=policy.sources)
        clause = _Clause(self, policy, tree)
        passed: list[Source] = []
        for _ in range(_MOST_STEPS):
            inner = clause.deciding_part()
            if inner is None:
                break
            if inner.written is not clause.written:
                passed = [*clause.sources, *passed]
            clause = inner
        return clause.as_cause(passed)


class _Clause(NamedTuple):
    match: Match
    written: Written
    node: Expr

    @property
    def text(self) -> str:
        return self.written.text.text[self.node.start : self.node.end]

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.written.author.sources(self.written.text[self.node.start : self.node.end].spans)

    @property
    def reads(self) -> frozenset[str]:
        return self.match.my.reach(names_in(self.text, self.written.author.version), self.match.target)

    def deciding_part(self) -> _Clause | None:
        """The operand, branch or attribute that alone gives this clause its value."""
        match self.node:
            case Binary(operator="&&" | "||"):
                return self._deciding_operand(self.node)
            case Unary(operator="!", operand=Binary(operator="&&" | "||") as operand):
                return self._replace(node=operand)
            case Conditional(condition=condition, then=then, otherwise=otherwise):
                return self._deciding_branch(condition, then, otherwise)
            case FunctionCall(name=name, arguments=(test, then, otherwise)) if name.lower() == "ifthenelse":
                return self._deciding_branch(test, then, otherwise)
            case Attribute() | Select() if holder := self._holder(self.node):
                written = holder.my.written(self.node.name)
                tree = written.tree
                # HTCondor's own constants explain nothing.
                if tree is not None and (written.sources or not isinstance(tree, Literal)):
                    return _Clause(holder, written, tree)
        return None

    def _deciding_operand(self, node: Binary) -> _Clause | None:
        whole = self.match.truths(node)
        operands = [self._replace(node=each) for each in node.children()]
        neutral = _TRUE if node.operator == "&&" else _FALSE
        if whole == neutral:
            # All operands count, but a constant that was there before something was appended says nothing.
            variable = [each for each in operands if not isinstance(each.node, Literal)]
            return variable[0] if len(variable) == 1 else None
        if len(whole) == 1 and all(each.reads & CLOCK for each in operands):
            return None  # Hours that exclude each other: neither is wrong alone.
        if node.operator == "&&" and not self.reads & CLOCK:
            operands = [self._replace(node=each) for each in classad.clauses(node)]
        for operand in operands:
            truths = self.match.truths(operand.node)
            if len(whole) > 1 and Truth.TRUE in whole:
                decides = len(truths) > 1
            elif whole == _TRUE:
                decides = truths == _TRUE
            else:
                decides = Truth.TRUE not in truths and (node.operator == "&&" or truths != _FALSE)
            if decides:
                return operand
        return None

    def _deciding_branch(self, condition: Expr, then: Expr, otherwise: Expr) -> _Clause:
        truths = self.match.truths(condition)
        branch = then if truths == _TRUE else otherwise if truths == _FALSE else condition
        return self._replace(node=condition if isinstance(branch, Literal) else branch)

    def _holder(self, reference: Attribute | Select) -> Match | None:
        """The match as the ad sees it in which the attribute is found."""
        my, target, now = self.match
        sides = [self.match, *([] if target is None else [Match(target, my, now)])]
        if isinstance(reference, Select):
            scope = reference.base.name.lower() if isinstance(reference.base, Attribute) else ""
            if isinstance(nested := my.get(scope), TracedAd):
                sides = [Match(nested, None, now)]
            else:
                sides = {"my": sides[:1], "target": sides[1:]}.get(scope, [])
        return next((side for side in sides if reference.name.lower() in side.my), None)

    def _references(self) -> Iterator[Attribute | Select]:
        nodes = [node for node in classad.walk(self.node) if isinstance(node, Attribute | Select)]
        scopes = {node.base for node in nodes if isinstance(node, Select)}
        return (node for node in nodes if node not in scopes)

    def _unadvertised(self, name: str) -> tuple[Source, ...]:
        """A knob of the execute host with the name of a missing attribute, and the list that leaves it out."""
        ads = (self.match.my, self.match.target)
        startd = next((ad.author for ad in ads if ad is not None and ad.title == "slot"), None)
        setting = startd.setting(name) if startd else None
        if startd is None or setting is None or not setting.is_configured or knob(name):
            return ()
        return startd.blame(setting, startd.view["STARTD_ATTRS"]).sources

    def _tests_for_an_attribute(self) -> bool:
        """Whether it asks only about the job, and one of its alternatives only about attributes that it lacks."""
        holders = filter(None, map(self._holder, self._references()))
        if self.match.truths(self.node) not in (_TRUE, _FALSE) or any(
            each.my.title != "job" for each in holders
        ):
            return False
        alternatives = (self._replace(node=each) for each in classad.clauses(self.node, "||"))
        read = (list(each._references()) for each in alternatives)
        return any(references and all(map(self._is_left_to_the_job, references)) for references in read)

    def _is_left_to_the_job(self, reference: Attribute | Select) -> bool:
        is_forgotten = self.match.my.title == "job" and self._unadvertised(reference.name)
        return self._holder(reference) is None and not is_forgotten

    def as_cause(self, passed: list[Source]) -> Cause:
        """The clause as a cause, given the references that led to it from other attributes."""
        inputs = {}
        behind: list[Source] = []
        for reference in self._references():
            holder = self._holder(reference)
            title = holder.my.title if holder else ""
            inputs[title, reference.name] = _shown(self.match.value(reference))
            if holder:
                # A request that is too large is likelier than a machine that is too small.
                sources = holder.my.written(reference.name).sources
                behind = [*sources, *behind] if title == "job" else [*behind, *sources]
            else:
                behind += self._unadvertised(reference.name)
        is_policy = bool(self.sources or passed)
        return Cause(
            self.written.name,
            " ".join(self.text.split()),
            _in_words(self.match.truths(self.node)),
            tuple(Input(*key, value) for key, value in inputs.items()),
            (*self.sources, *passed, *behind),
            is_policy=is_policy,
            reads=self.reads,
            tests_for_an_attribute=is_policy and self._tests_for_an_attribute(),
        )


def _in_words(truths: Truths) -> str:
    if len(truths) > 1:
        return "unknown" if Truth.TRUE in truths else "not true"
    (truth,) = truths
    return _WORDS.get(truth, truth.value)


def _shown(value: classad.Value) -> str:
    return value.value if isinstance(value, classad.Special) else classad.literal(value) or "unknown"
