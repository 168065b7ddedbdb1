"""The policies that a host's daemons evaluate, parsed and typed."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from condorlint.analysis.knob_values import Value, knob_values
from condorlint.analysis.tracing import WrittenAt, written_at
from condorlint.condor import classad
from condorlint.condor.classad import Attributes, Expr, Outcome
from condorlint.condor.knobs.policies import PolicyKnob, policy_knob
from condorlint.condor.transforms import is_transform
from condorlint.condor.typed_policy import TypedPolicy
from condorlint.model.host import Host, Version
from condorlint.model.remembering import remembered

_LONGEST_QUOTATION = 70


class HostPolicy(NamedTuple):
    host: Host
    value: Value
    typed: TypedPolicy
    # The value's text, or for a line of a transform its expression, after blanks that keep it at its offset.
    text: str

    @property
    def is_in_transform(self) -> bool:
        return is_transform(self.value.setting)

    def allows_for_absence(self, name: str) -> bool:
        """Whether it, or any line of its transform, asks if the attribute is there."""
        word = re.escape(name)
        test = rf"(?i)defined\W+(?:MY\.)?{word}\b|\b{word}\s*(?:isnt|=!=)\s*undefined"
        is_asked = self.is_in_transform and re.search(test, self.value.text)
        return bool(is_asked) or self.typed.allows_for_absence(name)

    def quoted(self, node: Expr) -> str:
        text = " ".join(self.text[node.start : node.end].split())
        return f"`{text}`" if len(text) <= _LONGEST_QUOTATION else f"`{text[: _LONGEST_QUOTATION - 3]}...`"

    def written(self, node: Expr) -> WrittenAt:
        return written_at(self.host, self.value, node.start, node.end - node.start)


def possible_outcomes(tree: Expr | None, version: Version | None, known: Attributes) -> frozenset[Outcome]:
    """What an expression may come to when some attributes, by lower-case name, are known and no others."""
    if tree is not None:
        ad = {**dict.fromkeys(classad.attribute_names(tree), classad.ANYTHING), **known}
        with suppress(classad.ExpressionLimitError):
            return classad.outcomes(tree, ad, ad, version)
    return classad.ANYTHING.outcomes


def typed_policy(host: Host, value: Value, text: str, knob: PolicyKnob) -> HostPolicy | None:
    tree = classad.tree_of(text, host.version)
    # A function from the site's own library may return anything.
    if tree is None or not all(classad.is_function(call.name) for call in classad.function_calls(tree)):
        return None
    return HostPolicy(host, value, TypedPolicy(tree, knob), text)


@remembered
def policies_of(host: Host) -> list[HostPolicy]:
    found = (
        typed_policy(host, value, value.text, knob)
        for value in knob_values(host)
        if (knob := policy_knob(value.name)) and host.may_run(knob.daemon)
    )
    return list(filter(None, found))
