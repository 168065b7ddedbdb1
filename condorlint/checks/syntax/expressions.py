"""Expressions, each with the value in which it stands."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.analysis.knob_values import Value, knob_values
from condorlint.analysis.tracing import WrittenAt, written_at
from condorlint.checks.syntax.advertised import advertised_values
from condorlint.condor.classad import Expr, tree_of
from condorlint.condor.transforms import Statement
from condorlint.model.host import Host


class Expression(NamedTuple):
    """An expression, which starts at an offset of the value that holds it."""

    value: Value
    text: str
    start: int = 0
    # The line of a transform that holds it, unless that is REQUIREMENTS.
    statement: Statement | None = None

    def tree(self, host: Host) -> Expr | None:
        return tree_of(self.text, host.version)

    def written(self, host: Host, offset: int, length: int) -> WrittenAt:
        return written_at(host, self.value, self.start + offset, length)


def knob_expressions(host: Host) -> list[Expression]:
    typed = [value for value in knob_values(host) if value.is_expression or value.is_number_or_boolean]
    values = {value.name: value for value in (*typed, *advertised_values(host))}
    return [Expression(value, value.text) for value in values.values()]
