"""Expressions that name something that no host of the pool adds to any ad."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import WORD
from condorlint.analysis.knob_values import Value
from condorlint.analysis.site_attributes import Provided, advertised_names, provided_by
from condorlint.analysis.tracing import written_at
from condorlint.checks import Evidence, Problem, pool_check
from condorlint.checks.syntax.faults import ValueFault, judge_configurations
from condorlint.checks.syntax.named_attributes import (
    is_macro,
    knob_references,
    transform_references,
)
from condorlint.checks.syntax.transforms import transforms_in_use
from condorlint.checks.syntax.typed_values import unreadable_knobs
from condorlint.condor.classad import Reference
from condorlint.condor.knobs import (
    is_attribute,
    newer_than_facts,
    suggest_attribute,
)
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.spelling import differ_in_digits_only, within

_FOR_UNDEFINED = ("null", "nil", "none", "undef", "notdefined")
_EXACT_TEST = re.compile(r"(\bis|\bisnt|=[?!]=)\s*\Z", re.I)
_LOOK_ALIKES = {
    "defined": "Write `X isnt undefined` for an attribute that is there, and `X is undefined` for one that is not.",
    **dict.fromkeys(_FOR_UNDEFINED, "Write undefined."),
    **dict.fromkeys(("yes", "on"), "Write True."),
    **dict.fromkeys(("no", "off"), "Write False."),
}
_KEYWORDS = ("undefined", "True", "False", "TARGET")
# The startd puts these knobs into its own ad.
_POLICIES_IN_THE_AD = frozenset(
    "START SUSPEND CONTINUE PREEMPT KILL WANT_SUSPEND WANT_VACATE WANT_HOLD WANT_HOLD_REASON "
    "WANT_HOLD_SUBCODE CLAIM_WORKLIFE IS_OWNER PERIODIC_CHECKPOINT RUNBENCHMARKS FETCHWORKDELAY HIBERNATE "
    "START_BACKFILL EVICT_BACKFILL CPUBUSY SUSPEND_VANILLA CONTINUE_VANILLA PREEMPT_VANILLA KILL_VANILLA "
    "WANT_SUSPEND_VANILLA WANT_VACATE_VANILLA".split()
)


@pool_check("attribute-typo", uses=Evidence.ADS, lint=True)
def attribute_typo(pool: Pool) -> Iterator[Problem]:
    return judge_configurations(pool, _typos)


def _typos(host: Host, provided: Provided) -> Iterator[ValueFault]:
    seen = set()
    for value, (scope, name, offset) in (*knob_references(host), *transform_references(host)):
        if value.is_number_or_boolean or is_attribute(name) or name in provided:
            continue
        if (value.name, name.lower()) in seen or (scope != "TARGET" and is_macro(host, value, name)):
            continue
        if name == value.text and not value.is_expression:
            continue  # advertised-attribute-invalid reports a word that lacks its quotes.
        if host.is_fragment and value.name.upper().endswith("COLLECTOR_REQUIREMENTS"):
            continue  # It judges ads that other hosts' files make.
        seen.add((value.name, name.lower()))
        severity = None
        keyword = next((word for word in _KEYWORDS if _is_slip(name.lower(), word.lower())), None)
        if scope is None and name.lower() in _FOR_UNDEFINED and _EXACT_TEST.search(value.text, 0, offset):
            message = (
                f"has `{name}`, which is no keyword. The test works only because no ad has such an attribute."
            )
            fix, severity = "Write undefined.", Severity.INFO
        elif scope is None and (keyword or name.lower() in _LOOK_ALIKES):
            message = f"has `{name}`, which is no keyword. It is read as an attribute that no ad has, so "
            message += "the test around it does not mean what it says."
            fix = _LOOK_ALIKES.get(name.lower(), f"Write {keyword}.")
        elif scope is None and name == "time":
            message = "has `time` without parentheses, which is read as an attribute that no ad has."
            fix = "Write time()."
        elif not newer_than_facts(host.version) and (meant := suggest_attribute(name)):
            message = f"names {name}, which no job or machine has; {meant} is probably meant. That part is "
            message += "undefined for every job."
            fix = f"Write {meant}."
        elif meant := _site_attribute_near(host, name):
            message = f"names {name}, which nothing advertises; the site's own {meant} is probably meant."
            fix = f"Write {meant}."
        else:
            continue
        yield ValueFault(
            value, written_at(host, value, offset, len(name)), message, fix, severity, name.lower()
        )


def _site_attribute_near(host: Host, name: str) -> str | None:
    """The attribute in one of the host's own lists or transforms that the name is one slip from."""
    key = name.upper()
    # Short names, and numbered or lettered ones such as HasLicenseA, lie close to each other on purpose.
    near = (
        other
        for other in sorted(provided_by(host).names)
        if len(other) >= 6 and within(key, other, 1) and not differ_in_digits_only(key, other)
        if (len(key), key[:-1]) != (len(other), other[:-1])
        and key.replace("GPU", "CPU") != other.replace("GPU", "CPU")
    )
    spellings = {
        each.upper(): each
        for used in transforms_in_use(host)
        for each in WORD.findall(used.transform.setting.raw)
    }
    spellings |= {
        each: host.config[each].name for each in advertised_names(host) if host.config[each].is_site_written
    }
    return next((spellings[other] for other in near if other in spellings), None)


def _is_slip(name: str, keyword: str) -> bool:
    if len(keyword) <= 5 and len(name) == len(keyword) and sorted(name) != sorted(keyword):
        return False  # A changed letter makes another word, such as Tree for True.
    return within(name, keyword, 2 if len(keyword) > 8 else 1)


@pool_check("macro-used-as-attribute", uses=Evidence.ADS, lint=True)
def macro_used_as_attribute(pool: Pool) -> Iterator[Problem]:
    return judge_configurations(pool, _bare_macros)


def _bare_macros(host: Host, provided: Provided) -> Iterator[ValueFault]:
    found: dict[tuple[str, str], list[tuple[Value, Reference]]] = {}
    for value, reference in (*knob_references(host), *_like_macros_in_transforms(host)):
        if _is_bare_macro(host, value, reference, provided):
            written = written_at(host, value, reference.offset)
            if written.is_site_written:
                found.setdefault((value.name, written.setting.name), []).append((value, reference))
    for group in found.values():
        value, first = group[0]
        names = list(dict.fromkeys(reference.name for _, reference in group))
        message = f"names the macro{'s' * (len(names) > 1)} {', '.join(names)} without $()."
        fix, severity = "Write " + ", ".join(f"$({name})" for name in names), None
        if value.is_number_or_boolean:
            unreadable = unreadable_knobs(host, value.name)
            message += f" Nothing expands a bare name.{unreadable.sentence}"
            severity = unreadable.severity
        else:
            message += " There a bare name is an attribute, and no ad has it, so that part is undefined."
            fix += ", or advertise it in a list such as STARTD_ATTRS"
        yield ValueFault(
            value, written_at(host, value, first.offset, len(first.name)), message, f"{fix}.", severity
        )


def _like_macros_in_transforms(host: Host) -> Iterator[tuple[Value, Reference]]:
    for value, reference in transform_references(host):
        line = value.text[: reference.offset].rpartition("\n")[2].lstrip().upper()
        # REQUIREMENTS expands no macros, so $() would not help there.
        if reference.scope is None and reference.name.isupper() and not line.startswith("REQUIREMENTS"):
            yield value, reference


def _is_bare_macro(host: Host, value: Value, reference: Reference, provided: Provided) -> bool:
    name = reference.name
    if reference.scope == "TARGET" or not is_macro(host, value, name):
        return False
    if value.is_number_or_boolean:
        return bool(unreadable_knobs(host, value.name).knobs)
    if is_attribute(name) or name in provided or name.upper() in _POLICIES_IN_THE_AD:
        return False
    if value.view[name].is_configured:
        # Another file may advertise it, which is likely for a name in the style of an attribute.
        return name.isupper() or not host.is_fragment
    return name.isupper()
