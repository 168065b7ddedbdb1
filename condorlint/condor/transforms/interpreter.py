"""Apply transforms to one job."""

from __future__ import annotations

import re

from condorlint.condor import classad
from condorlint.condor.classad.limits import WorkLimit
from condorlint.condor.classad.patterns import compile_pattern
from condorlint.condor.job_ad import JobAd, JobAttribute, Reason
from condorlint.condor.source.branches import BranchStack
from condorlint.condor.source.conditions import InvalidCondition, decide
from condorlint.condor.source.expansion import Unknown
from condorlint.condor.source.macros import NAME
from condorlint.condor.traced import Traced
from condorlint.condor.transforms.evaluated_text import is_readable, leading_expression, unescaped
from condorlint.condor.transforms.macros import Failure, Macros, macro_text
from condorlint.condor.transforms.statements import ATTRIBUTE_NAME, Keyword, Statement, Transform
from condorlint.model.host import Version
from condorlint.model.settings import Config

_BRANCHING = (Keyword.IF, Keyword.ELIF, Keyword.ELSE, Keyword.ENDIF)


class Interpreter:
    """A job's ad under transforms, in which all is unknown that a statement may or may not change."""

    def __init__(self, ad: JobAd, view: Config, version: Version | None) -> None:
        self.ad = ad
        self.doubts: list[Reason] = []
        self._version = version
        self._macros = Macros(view, version)
        self._certain = True

    def apply(self, transform: Transform) -> Reason | None:
        """Why the transform fails for this job, if it is certain to."""
        applies = self._applies(transform)
        if applies is False:
            return None
        branches = BranchStack("taken" if applies else "undecided")
        for statement in transform.statements:
            if statement.keyword is Keyword.IF:
                branches.open()
            state = branches.next_arm if statement.keyword in _BRANCHING else branches.state
            self._certain = state == "taken"
            try:
                if statement.keyword is Keyword.ENDIF:
                    branches.close()
                elif statement.keyword in _BRANCHING:
                    branches.enter_arm(state != "skipped" and self._holds(statement))
                elif state != "skipped":
                    self._run(statement)
            except Failure as failure:
                span = statement.fault.span if statement.fault else statement.line.span
                if self._certain:
                    return Reason(f"{transform.setting.name} fails: {failure}", span)
                self.doubts.append(Reason(f"{transform.setting.name} may fail: {failure}", span))
                return None
        return None

    def _applies(self, transform: Transform) -> bool | None:
        if transform.rejection:
            return False
        if transform.requirements is None:
            return True
        try:
            outcomes = classad.outcomes(transform.requirements.text, self.ad, version=self._version)
        except (classad.ExpressionError, classad.ExpressionLimitError):
            return None
        return classad.Outcome.TRUE in outcomes and (len(outcomes) == 1 or None)

    def _holds(self, statement: Statement) -> bool | None:
        if statement.keyword is Keyword.ELSE:
            return True
        try:
            text = self._macros.expand(statement.value, self.ad).text.strip()
            return self._condition(text, has_macros="$" in statement.value.text)
        except Unknown:
            return None

    def _condition(self, text: str, has_macros: bool) -> bool | None:
        try:
            # An empty text is false if macros came to it, and invalid otherwise.
            return decide("$" if has_macros else text, self._version, lambda _: text, self._is_defined)
        except InvalidCondition:
            pass
        # HTCondor evaluates any other expression, but takes "false" to mean that the condition is invalid.
        expression = text.removeprefix("!").strip()
        value = self._evaluate(expression) if expression and not NAME.fullmatch(expression) else False
        if value is classad.UNKNOWN:
            raise Unknown
        if not (isinstance(value, int | float) and value):
            raise Failure(f"{text!r} is not a valid condition")
        return not text.startswith("!")

    def _is_defined(self, name: str) -> bool | None:
        return None if name.startswith("use ") else bool(self._macros.look_up(name, self.ad))

    def _run(self, statement: Statement) -> None:
        match statement.keyword:
            case Keyword.INVALID:
                fault = statement.fault
                raise Failure(fault.message if fault else "it stops with an error of its own")
            case Keyword.UNREADABLE:
                self._doubt(statement)
            case Keyword.MACRO | Keyword.EVALMACRO:
                self._define(statement)
            case Keyword.SET | Keyword.DEFAULT | Keyword.EVALSET:
                self._assign(statement)
            case _:
                try:
                    self._move(statement)
                except (Unknown, classad.ExpressionLimitError):
                    self._doubt(statement)

    def _doubt(self, statement: Statement) -> None:
        self.doubts.append(Reason("what this line of a transform does is not known", statement.line.span))

    def _evaluate(self, text: str) -> classad.Value:
        if not is_readable(text):
            return classad.UNKNOWN
        return self.ad.evaluate(leading_expression(unescaped(text), self._version), self._version)

    def _define(self, statement: Statement) -> None:
        try:
            if not self._certain:
                raise Unknown
            if statement.keyword is Keyword.MACRO:
                self._macros.define(statement.name, statement.value, self.ad)
            elif text := self._macros.expand(statement.value, self.ad).strip():
                value = macro_text(self._evaluate(text.text))
                self._macros.own[statement.name.upper()] = statement.value.becomes(value)
        except Unknown:
            self._macros.own[statement.name.upper()] = None

    def _assign(self, statement: Statement) -> None:
        present = self.ad.attribute(statement.name)
        # An attribute that may be missing is unknown with or without its default.
        if statement.keyword is Keyword.DEFAULT and present:
            return
        try:
            text = self._macros.expand(statement.value, self.ad).strip()
            if text and statement.keyword is Keyword.EVALSET:
                value = classad.literal(self._evaluate(text.text))
                if value is None:
                    raise Unknown
                text = statement.value.becomes(value)
            classad.parse(text.text, self._version)
        except classad.ExpressionError:
            return
        except (Unknown, classad.ExpressionLimitError):
            self._forget(statement.name, statement)
        else:
            self._set(JobAttribute.of(statement.name, text), statement)

    def _move(self, statement: Statement) -> None:
        """Run a COPY, RENAME or DELETE."""
        removes, writes = statement.keyword is not Keyword.COPY, statement.keyword is not Keyword.DELETE
        for old, new in self._names(statement):
            attribute = self.ad.attribute(old)
            if attribute is None or (writes and not ATTRIBUTE_NAME.fullmatch(new)):
                continue
            if removes and self._certain:
                self.ad = self.ad.without(old)
            elif removes:
                self._forget(old, statement)
            if writes:
                text = attribute.written
                written = text if text.spans else Traced.of(text.text, statement.line.span)
                self._set(JobAttribute(new, attribute.expression, written), statement)

    def _names(self, statement: Statement) -> list[tuple[str, str]]:
        """Each attribute that the statement is about, and its new name."""
        new = self._macros.expand(statement.value, self.ad).text
        if not statement.is_pattern:
            return [(statement.name, new)]
        names = sorted(each.name for each in self.ad.attributes.values())
        pattern = compile_pattern(statement.name, "i", max(map(len, names), default=0), WorkLimit())
        if pattern is classad.ERROR:
            return []
        if not isinstance(pattern, re.Pattern):
            raise Unknown
        return [(match.string, _with_groups(new, match)) for match in map(pattern.search, names) if match]

    def _set(self, attribute: JobAttribute, statement: Statement) -> None:
        if self._certain:
            self.ad = self.ad.with_attributes(attribute)
        elif self.ad.get(attribute.name) != attribute.expression:
            self._forget(attribute.name, statement)

    def _forget(self, name: str, statement: Statement) -> None:
        self.ad = self.ad.with_attributes(JobAttribute(name, classad.ANYTHING, statement.line))


def _with_groups(template: str, match: re.Match[str]) -> str:
    groups = {str(number): text or "" for number, text in enumerate((match[0], *match.groups()))}
    return re.sub(r"\\([0-9])", lambda group: groups.get(group[1], group[0]), template)
