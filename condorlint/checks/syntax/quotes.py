"""Quotes around a value that is plain text or an expression."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import lines_by_name
from condorlint.analysis.knob_values import Value, knob_values
from condorlint.analysis.site_attributes import advertised_names
from condorlint.analysis.tracing import written_at
from condorlint.checks import Problem, config_check
from condorlint.checks.edits import replacing
from condorlint.checks.syntax.faults import ValueFault, site_problems
from condorlint.condor import classad
from condorlint.condor.classad.nodes import Binary, Expr, Literal, Unary
from condorlint.condor.knobs import Kind, is_attribute
from condorlint.model.host import Host
from condorlint.model.settings import plain_name

_PLAIN_TEXT = re.compile(
    r".*(?:_DOMAIN|_DOMAIN_NAME|_HOST|_HOSTNAME|_INTERFACE|_DIR|_DIRECTORY|_FILE|_USER|_POLICY|_MODE|_DEBUG)"
    r"|SEC_\w+_(?:AUTHENTICATION|ENCRYPTION|INTEGRITY|NEGOTIATION)|(?:SCHEDD|STARTD|MASTER|PRIVATE_NETWORK)_NAME"
    r"|CONDOR_IDS|CONDOR_ADMIN|HOST_ALIAS|DEFAULT_UNIVERSE|BASE_CGROUP|SLOT_TYPE_\d+"
)
_WRAPPED = re.compile(r"""(["']).*\1""", re.DOTALL)


@config_check("misplaced-quotes", lint=True)
def misplaced_quotes(host: Host) -> Iterator[Problem]:
    quoted = (value for value in knob_values(host) if '"' in value.text or "'" in value.text)
    return site_problems(_quoted_expression(host, value) or _quoted_text(host, value) for value in quoted)


def _quoted_text(host: Host, value: Value) -> ValueFault | None:
    facts = value.facts
    if not (facts and _WRAPPED.fullmatch(value.text)) or plain_name(value.name) in advertised_names(host):
        return None
    is_plain = facts.kind is Kind.TEXT and _PLAIN_TEXT.fullmatch(facts.name.upper())
    if not is_plain and facts.kind not in (Kind.PATH, Kind.LIST):
        return None
    message = "is plain text, so its quotes become part of the value. It then names something that does not "
    message += "exist, or differs from the same word on other hosts."
    written = written_at(host, value, 0)
    edits = []
    for line in lines_by_name(host).get(written.setting.name.upper(), [])[-1:]:
        edits += replacing(line.at(0), line.value, line.value.replace(value.text[0], ""))
    return ValueFault(value, written, message, "Remove the quotes.", edits=edits)


def _quoted_expression(host: Host, value: Value) -> ValueFault | None:
    facts = value.facts
    if facts is None or facts.kind is not Kind.EXPRESSION or (tree := value.tree(host.version)) is None:
        return None
    if facts.gives_text:
        found = [tree] if _reads_as_expression(tree, is_prose="REASON" in facts.name.upper()) else []
    else:
        found = [node for node in (tree, *_logical_operands(tree)) if _string_in(node) is not None]
    if not found:
        return None
    start, end, inside = found[0].start, found[0].end, _string_in(found[0]) or ""
    message = "has an expression in quotes, which makes it a fixed string. It is never evaluated, so it is "
    message += "the same for every job."
    if inside.lower() in ("true", "false"):
        message = "has a truth value in quotes. That is a string, which is neither True nor False."
    fix = "Remove the quotes around the expression."
    if found[0] is not tree and not inside.isalnum():
        inside = f"({inside})"
    written = written_at(host, value, start, end - start)
    return ValueFault(
        value, written, message, fix, edits=replacing(written.place, value.text[start:end], inside)
    )


def _string_in(node: Expr) -> str | None:
    return node.value if isinstance(node, Literal) and isinstance(node.value, str) else None


def _logical_operands(tree: Expr) -> Iterator[Expr]:
    for node in classad.walk(tree):
        if isinstance(node, Binary | Unary) and node.operator in ("&&", "||", "!"):
            yield from node.children()


def _reads_as_expression(node: Expr, is_prose: bool) -> bool:
    inner = classad.tree_of(_string_in(node) or "")
    if inner is None:
        return False
    if any(classad.is_function(call.name) for call in classad.function_calls(inner)):
        return True
    names = classad.attributes(inner)
    if not is_prose and names and re.search(r"\s(?:\?:?|=[?!]=)\s", _string_in(node) or ""):
        return True
    if is_prose:
        return not isinstance(inner, Binary) and any(name.scope for name in names)
    # HIBERNATE = "RAM" and an image called "default" are text.
    return any(scope or (is_attribute(name) and re.search("[a-z][A-Z]", name)) for scope, name, _ in names)
