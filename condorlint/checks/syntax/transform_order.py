"""Transforms and routes that come too early or too late to have an effect."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.assignments import WORD
from condorlint.analysis.policies import possible_outcomes
from condorlint.analysis.site_attributes import advertised_names
from condorlint.checks import Marked, Problem, config_check
from condorlint.checks.syntax.transforms import TransformInUse, transforms_in_use
from condorlint.condor import classad
from condorlint.condor.classad import Outcome
from condorlint.condor.knobs import ALWAYS_IN_JOB, attributes_of, is_attribute
from condorlint.condor.transforms import Keyword, is_read_unexpanded
from condorlint.condor.values import as_flag
from condorlint.model.host import Host

_COPIES = (Keyword.COPY, Keyword.RENAME)
# With these a line is only a safeguard.
_BLANKS = ("0", "0.0", "1", "true", "false", "undefined", '""')


@config_check("policy-switched-off")
def default_comes_too_late(host: Host) -> Iterator[Problem]:
    in_schedd = [each for each in transforms_in_use(host) if each.kind.daemon == "SCHEDD"]
    lines = [(used, line) for used in in_schedd for line in used.transform.statements]
    removed = [line for _, line in lines if line.keyword in (Keyword.DELETE, Keyword.RENAME)]
    for used, line in lines:
        key, of_submit = line.name.lower(), used.view[f"JOB_DEFAULT_{line.name.upper()}"]
        if line.keyword is not Keyword.DEFAULT or key not in attributes_of(ALWAYS_IN_JOB):
            continue
        is_harmless = (
            line.value.text.strip().lower() in (*_BLANKS, of_submit.raw) or of_submit.is_site_written
        )
        if not is_harmless and not any(each.is_pattern or each.name.lower() == key for each in removed):
            yield Problem(
                f"{used.name} never sets {line.name}: DEFAULT fills only a gap, and condor_submit gives it to "
                "every job.",
                blame=[Marked(used.transform.setting, line.line.text)],
                fix=f"Set {of_submit.name} instead."
                if of_submit
                else "Use SET, with a test for the usual value.",
                subject=key,
            )


@config_check("policy-switched-off")
def attribute_is_set_later(host: Host) -> Iterator[Problem]:
    transforms = transforms_in_use(host)
    for used in transforms:
        requirements = used.transform.requirements
        tree = classad.tree_of(requirements.text, host.version) if requirements else None
        for _, name, _ in classad.attributes(tree) if tree and not used.is_route else ():
            later = next((each for each in transforms if _overwrites(each, name)), None)
            if later is None or later.kind != used.kind or _may_be_brought(host, later, name):
                continue
            is_needed = Outcome.TRUE not in possible_outcomes(tree, host.version, {name.lower(): "undefined"})
            if is_needed and transforms.index(later) > transforms.index(used):
                yield Problem(
                    f"{used.name} picks jobs by {name}, but {later.name} sets that only afterwards.",
                    blame=[used.transform.setting, later.transform.setting],
                    knobs=[each for each in used.kind.listings if used.view[each]],
                    fix=f"List {later.listed_name} first.",
                    subject=name.lower(),
                )


def _overwrites(used: TransformInUse, name: str) -> bool:
    lines = used.transform.statements_with(Keyword.SET, Keyword.EVALSET)
    return any(each.name.lower() == name.lower() for each in lines)


def _may_be_brought(host: Host, setter: TransformInUse, name: str) -> bool:
    """Whether anything suggests that jobs have the attribute before this transform sets it."""
    key, own = name.upper(), setter.transform
    lines = [
        line for used in transforms_in_use(host) if used is not setter for line in used.transform.statements
    ]
    texts = [line.name for line in lines] + [line.value.text for line in lines if line.keyword in _COPIES]
    texts += [line.value.text for line in own.statements] + [setter.view["EXTENDED_SUBMIT_COMMANDS"].raw]
    texts.append(own.requirements.text if own.requirements else "")
    is_standard = name.lower() in attributes_of(ALWAYS_IN_JOB) or (is_attribute(name) and own.requirements)
    return bool(is_standard) or key in advertised_names(host) or key in WORD.findall(" ".join(texts).upper())


@config_check("policy-switched-off", role="JOB_ROUTER")
def route_is_hidden(host: Host) -> Iterator[Problem]:
    routes = [each for each in transforms_in_use(host) if each.is_route]
    general = next((each for each in routes if _takes_every_job(each)), None)
    if general is None or as_flag(general.view["JOB_ROUTER_ROUND_ROBIN_SELECTION"]):
        return
    hidden = [each for each in routes[routes.index(general) + 1 :] if each.transform.requirements]
    if hidden and not _takes_every_job(hidden[0]):
        yield Problem(
            f"{hidden[0].name} gets jobs only while {general.name} is full: the first route that matches wins, "
            "and that one matches every job.",
            blame=[general.view["JOB_ROUTER_ROUTE_NAMES"]],
            context=[general.transform.setting, hidden[0].transform.setting],
            fix=f"List {general.listed_name} last.",
        )


def _takes_every_job(route: TransformInUse) -> bool:
    """Whether it has no condition, and no limit of its own that is meant to pass jobs on."""
    transform = route.transform
    is_plain = is_read_unexpanded(transform.setting) and not transform.faults
    macros = {each.name.upper() for each in transform.statements_with(Keyword.MACRO)}
    return (
        is_plain
        and (not transform.requirements or transform.requirements.text.strip().lower() == "true")
        and not transform.statements_with(Keyword.UNREADABLE)
        and macros.isdisjoint(("REQUIREMENTS", "MAXJOBS", "MAXIDLEJOBS"))
    )
