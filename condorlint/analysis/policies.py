"""The policies that a host's daemons evaluate, parsed and typed."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from condorlint.analysis.knob_values import Value, knob_values
from condorlint.analysis.tracing import WrittenAt, written_at
from condorlint.condor import classad
from condorlint.condor.classad import Attributes, Expr, Outcome
from condorlint.condor.knobs.policies import policy_knob
from condorlint.condor.typed_policy import TypedPolicy
from condorlint.model.host import Host, Version
from condorlint.model.remembering import remembered

_LONGEST_QUOTATION = 70


class HostPolicy(NamedTuple):
    host: Host
    value: Value
    typed: TypedPolicy

    def quoted(self, node: Expr) -> str:
        text = " ".join(self.value.text[node.start : node.end].split())
        return f"`{text}`" if len(text) <= _LONGEST_QUOTATION else f"`{text[: _LONGEST_QUOTATION - 3]}...`"

    def written(self, node: Expr) -> WrittenAt:
        return written_at(self.host, self.value, node.start, node.end - node.start)


def possible_outcomes(tree: Expr | None, version: Version | None, known: Attributes) -> frozenset[Outcome]:
    """What an expression may come to when some attributes, by lower-case name, are known and no others."""
    if tree is not None:
        names = (each.name.lower() for each in classad.attributes(tree))
        ad = {**dict.fromkeys(names, classad.ANYTHING), **known}
        with suppress(classad.ExpressionLimitError):
            return classad.outcomes(tree, ad, ad, version)
    return classad.ANYTHING.outcomes


@remembered
def policies_of(host: Host) -> list[HostPolicy]:
    found = []
    for value in knob_values(host):
        knob = policy_knob(value.name)
        if knob is None or not host.may_run(knob.daemon) or (tree := value.tree(host.version)) is None:
            continue
        # A function from the site's own library may return anything.
        if all(classad.is_function(call.name) for call in classad.function_calls(tree)):
            found.append(HostPolicy(host, value, TypedPolicy(tree, knob)))
    return found
