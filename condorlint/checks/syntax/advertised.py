"""Attributes that a list promises and the daemon cannot publish."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import defined_names
from condorlint.analysis.equal_hosts import equal_hosts
from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value, knob_values, value_of
from condorlint.analysis.site_attributes import Provided, provided_by
from condorlint.analysis.tracing import written_at
from condorlint.checks import Problem, pool_check
from condorlint.checks.syntax.faults import ValueFault, judge_configurations
from condorlint.checks.syntax.typed_values import flaw_in
from condorlint.condor import classad
from condorlint.condor.knobs import is_attribute, is_builtin
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name

_LIST = re.compile(r"(?:SLOT\w+_)?(STARTD|SCHEDD|MASTER|COLLECTOR|NEGOTIATOR|STARTER|SUBMIT)_(?:ATTRS|EXPRS)")
_MEMBER = re.compile(r"(?<![^,\s])(?:\+|MY\.)?([A-Za-z_]\w*)(?![^,\s])", re.IGNORECASE)
_SLOT_PREFIX = re.compile(r"^SLOT(?:_TYPE_)?\d+(?:_\d+)?_")
_UNQUOTED = re.compile(r"[A-Za-z][\w.-]*")
_HOST_OF = {"STARTER": "STARTD", "SUBMIT": "SCHEDD"}


def _listed(host: Host) -> Iterator[tuple[Value, re.Match[str]]]:
    for value in knob_values(host):
        match = _LIST.fullmatch(plain_name(value.name))
        if match and host.may_run(_HOST_OF.get(match[1], match[1])):
            yield from (
                (value, each) for each in _MEMBER.finditer(value.text) if UNKNOWN_MACRO not in each[0]
            )


@remembered
def advertised_values(host: Host) -> list[Value]:
    """The definitions of the listed attributes, those for single slots too."""
    views = {member[1].upper(): value.view for value, member in _listed(host)}
    found = []
    for _, setting in host.configured() if views else ():
        view = views.get(_SLOT_PREFIX.sub("", plain_name(setting.name)))
        if view is not None and view.exact(setting.name.upper()) == setting:
            found.append(value_of(host, view, setting))
    return [value for value in found if value]


@pool_check("advertised-attribute-invalid", lint=True)
def advertised_attribute_invalid(pool: Pool) -> Iterator[Problem]:
    workers = (hosts[0] for hosts in equal_hosts(pool) if hosts[0].runs("STARTD"))
    on_some_worker = frozenset[str]().union(*map(defined_names, workers))

    def faults(host: Host, _: Provided) -> Iterator[ValueFault | None]:
        for fault in _without_value(host):
            # A common file may list what only some kinds of machine define.
            is_optional = fault.subject in on_some_worker and "STARTD" in fault.value.name.upper()
            yield fault._replace(severity=Severity.INFO) if is_optional else fault
        yield from (_bad_value(host, each) for each in advertised_values(host))

    return judge_configurations(pool, faults)


def _without_value(host: Host) -> Iterator[ValueFault]:
    if host.is_fragment:
        return
    defined = {_SLOT_PREFIX.sub("", name) for name in defined_names(host)}
    settable = [
        member.upper().partition("*")[0]
        for _, setting in host.configured()
        if "SETTABLE_ATTRS" in setting.name.upper()
        for member in setting.known_items
    ]
    for value, member in _listed(host):
        name, key = member[1], member[1].upper()
        local = f"{value.view.local_name}_{key}"
        if key in defined or local in defined or name in value.view or is_attribute(name) or is_builtin(name):
            continue
        if not key.startswith(tuple(settable)):
            yield ValueFault(
                value,
                written_at(host, value, member.start(1), len(name)),
                f"lists {name}, which has no value. The attribute is not in the ad, so jobs and policies "
                "that need it never match.",
                f"Define {name}, or take it off the list.",
                subject=key,
                also=(name,),
            )


def _bad_value(host: Host, value: Value) -> ValueFault | None:
    quote = f'If it is text, put it in quotes: {value.name} = "{value.setting.raw.strip()}"'
    if flaw := flaw_in(host, value):
        effect = "It does not have the intended value" if flaw.parses else "It is left out of the ad"
        message = f"is advertised, but is not a valid expression: {flaw.reason}. {effect}, so jobs that "
        message += "need it stay idle."
        fix = None if re.search(r'["(&|]', value.text) else quote
        return ValueFault(value, written_at(host, value, flaw.offset, flaw.length), message, fix)
    tree = value.tree(host.version)
    if tree is None or UNKNOWN_MACRO in value.text or not _UNQUOTED.fullmatch(value.text):
        return None
    names = classad.attributes(tree)
    known = provided_by(host)
    if not names or any(each.scope or is_attribute(each.name) or each.name in known for each in names):
        return None
    message = "is advertised as a bare word, which is read as the name of another attribute. It comes out "
    message += "undefined, so jobs that need it stay idle."
    flag = {"yes": "Write True.", "no": "Write False."}.get(value.text.lower())
    return ValueFault(value, written_at(host, value, 0, len(value.text)), message, flag or quote)
