"""A job's ad, in which each attribute knows the settings that wrote it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from condorlint.condor import classad
from condorlint.condor.traced import Span, Traced
from condorlint.model.host import Version
from condorlint.model.secrets import is_redacted

# An expression's text, UNKNOWN (any value but undefined) or ANYTHING (which may also be missing).
Expression: TypeAlias = "str | classad.Special | classad.Partial"


class JobAttribute(NamedTuple):
    """An attribute with its expression, or where that is unknown with the text that made it so."""

    name: str
    expression: Expression
    written: Traced = Traced()

    @classmethod
    def of(cls, name: str, expression: Traced | Expression) -> JobAttribute:
        if isinstance(expression, str):
            expression = Traced.of(expression)
        if not isinstance(expression, Traced):
            return cls(name, expression)
        return cls(name, classad.ANYTHING if is_redacted(expression.text) else expression.text, expression)

    @property
    def is_known(self) -> bool:
        return isinstance(self.expression, str)


class JobAd(Mapping[str, Expression]):
    """An unchanging ad for `classad.evaluate`, with expressions by name in any case."""

    def __init__(self, attributes: Iterable[JobAttribute] = ()) -> None:
        self.attributes: Mapping[str, JobAttribute] = {each.name.lower(): each for each in attributes}

    @classmethod
    def of(cls, expressions: Mapping[str, Expression]) -> JobAd:
        return cls(JobAttribute.of(name, expression) for name, expression in expressions.items())

    def __getitem__(self, name: str) -> Expression:
        return self.attributes[name.lower()].expression

    def __iter__(self) -> Iterator[str]:
        return iter(self.attributes)

    def __len__(self) -> int:
        return len(self.attributes)

    def attribute(self, name: str) -> JobAttribute | None:
        return self.attributes.get(name.lower())

    def with_attributes(self, *attributes: JobAttribute) -> JobAd:
        return JobAd((*self.attributes.values(), *attributes))

    def without(self, name: str) -> JobAd:
        return JobAd(each for key, each in self.attributes.items() if key != name.lower())

    def evaluate(self, expression: str, version: Version | None = None) -> classad.Value:
        """The value in this ad alone, or UNKNOWN if the text does not parse or is past the limits."""
        try:
            return classad.evaluate(expression, self, version=version)
        except (classad.ExpressionError, classad.ExpressionLimitError):
            return classad.UNKNOWN

    def clauses(self, name: str = "Requirements", version: Version | None = None) -> list[Traced]:
        """The operands of the attribute's outermost `&&`s, or none if it is missing or unknown."""
        attribute = self.attribute(name)
        if attribute is None or not attribute.is_known:
            return []
        tree = classad.tree_of(attribute.written.text, version)
        if tree is None:
            return []
        return [attribute.written[clause.start : clause.end] for clause in classad.clauses(tree)]


class Reason(NamedTuple):
    """Some words and the configuration that they are about, which is none if the job itself is the cause."""

    message: str
    span: Span | None = None


@dataclass(frozen=True)
class Submission:
    """What became of a job at one step of its way into the queue."""

    ad: JobAd
    # Why the job does not get past this step. The ad is then unfinished.
    refusal: Reason | None = None
    # What could not be followed, and may refuse the job or change any attribute.
    doubts: tuple[Reason, ...] = ()
