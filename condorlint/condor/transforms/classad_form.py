"""The old form of a transform, `[ set_Name = ...; ]`, as the statements that HTCondor turns it into."""

from __future__ import annotations

import re

from condorlint.condor import classad
from condorlint.condor.classad.nodes import AdExpr, Literal
from condorlint.condor.traced import Span, Traced
from condorlint.condor.transforms.evaluated_text import is_readable, leading_expression, unescaped
from condorlint.condor.transforms.statements import Effect, Keyword, Statement, Transform, TransformFault
from condorlint.model.host import Version
from condorlint.model.settings import Setting

CLASSAD_FORM_REMOVED_IN = (25, 8, 0)
# In the order in which they are applied.
_PREFIXES = {
    "copy_": Keyword.COPY,
    "delete_": Keyword.DELETE,
    "set_": Keyword.SET,
    "eval_set_": Keyword.EVALSET,
}


def is_classad_form(setting: Setting) -> bool:
    return setting.raw.lstrip().startswith("[")


def parse_classad_form(setting: Setting, version: Version | None) -> Transform:
    unreadable = Transform(setting, (Statement(Keyword.UNREADABLE, Traced.raw(setting)),))
    if setting.expanded is None or setting.is_redacted or not is_readable(setting.expanded):
        return unreadable
    text = Traced.expanded(setting)
    try:
        ad = classad.parse(leading_expression(text.text, version), version)
    except classad.ExpressionLimitError:
        return unreadable
    except classad.ExpressionError as error:
        span = text[error.offset :].span or Span.whole(setting)
        return Transform(setting, rejection=TransformFault(Effect.TRANSFORM_IGNORED, error.message, span))
    if not isinstance(ad, AdExpr):
        return unreadable
    entries = {name.lower(): (name, node) for name, node in ad.entries}
    evaluated = [node for key, (_, node) in entries.items() if key.startswith(("eval_set_", "requirements"))]
    if any(
        each.scope != "TARGET" and each.name.lower() in entries
        for node in evaluated
        for each in classad.attributes(node)
    ):
        return unreadable  # HTCondor flattens references to the transform's own attributes.
    statements = [
        _statement(keyword, name[len(prefix) :], node, text)
        for prefix, keyword in _PREFIXES.items()
        for key, (name, node) in sorted(entries.items())
        if key.startswith(prefix)
    ]
    requirements = _without_target(text, entries["requirements"][1]) if "requirements" in entries else None
    return Transform(setting, tuple(statements), requirements and _unescaped(requirements))


def _statement(keyword: Keyword, name: str, node: classad.Expr, text: Traced) -> Statement:
    value = text[node.start : node.end]
    if keyword is Keyword.COPY:
        if not isinstance(node, Literal):
            return Statement(Keyword.UNREADABLE, value)
        return Statement(keyword, value, name, value[1:-1] if isinstance(node.value, str) else Traced())
    return Statement(keyword, value, name, _unescaped(value) if keyword is Keyword.SET else value)


def _without_target(text: Traced, node: classad.Expr) -> Traced:
    """The expression with `TARGET.Name` written `Name`: either is the job's attribute here."""
    kept, at = Traced(), node.start
    for reference in classad.attributes(node):
        scope = re.compile(r"target\s*\.\s*\Z", re.IGNORECASE).search(text.text, at, reference.offset)
        if reference.scope == "TARGET" and scope:
            kept, at = kept + text[at : scope.start()], reference.offset
    return kept + text[at : node.end]


def _unescaped(expression: Traced) -> Traced:
    text = unescaped(expression.text)
    return expression if text == expression.text else expression.becomes(text)
