"""The attributes that a host's expressions name, each at its offset in a value."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import defined_names
from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value
from condorlint.checks.syntax.expressions import Expression, knob_expressions
from condorlint.checks.syntax.transforms import TransformInUse, transform_expressions, transforms_in_use
from condorlint.condor import classad
from condorlint.condor.classad import Expr, Reference
from condorlint.condor.knobs import is_builtin
from condorlint.model.host import Host
from condorlint.model.remembering import remembered

_OF_THE_JOB = re.compile(r"(?m)^[ \t]*#.*|\b(?i:MY)\.(\w+)\b(?!\$)")


@remembered
def knob_references(host: Host) -> list[tuple[Value, Reference]]:
    return _references_of(host, knob_expressions(host))


@remembered
def transform_references(host: Host) -> list[tuple[Value, Reference]]:
    of_the_job = (
        (used.as_written, each) for used in transforms_in_use(host) for each in job_references(used)
    )
    return [*_references_of(host, transform_expressions(host)), *of_the_job]


def _references_of(host: Host, expressions: list[Expression]) -> list[tuple[Value, Reference]]:
    return [
        (expression.value, each._replace(offset=expression.start + each.offset))
        for expression in expressions
        if (tree := expression.tree(host))
        for each in references_in(tree)
    ]


def job_references(used: TransformInUse) -> Iterator[Reference]:
    """Each MY.Name of a transform, which also stands in conditions, macros and $$([...])."""
    for match in _OF_THE_JOB.finditer(used.transform.setting.raw):
        if match[1]:
            yield Reference("MY", match[1], match.start(1))


def references_in(tree: Expr) -> list[Reference]:
    """The attributes that an expression names, without those looked up in a list of nested ads."""
    nested = [
        call.arguments[0]
        for call in classad.function_calls(tree)
        if call.name.lower() in ("countmatches", "evalineachcontext") and call.arguments
    ]
    return [
        each
        for each in classad.attributes(tree)
        if UNKNOWN_MACRO not in each.name and not any(node.start <= each.offset < node.end for node in nested)
    ]


def is_macro(host: Host, value: Value, name: str) -> bool:
    return name.upper() in defined_names(host) or bool(value.view[name].raw) or is_builtin(name)
