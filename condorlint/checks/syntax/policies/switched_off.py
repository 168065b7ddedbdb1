"""Policies that no daemon looks at, because of another knob."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.assignments import defined_names
from condorlint.analysis.knob_values import Value, knob_values
from condorlint.analysis.policies import possible_outcomes
from condorlint.checks import Problem, config_check
from condorlint.condor import classad
from condorlint.condor.classad import Outcome, Partial
from condorlint.condor.knobs.policies import Switch, general_name, switches_of
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, plain_name


@config_check("policy-switched-off", lint=True)
def policy_switched_off(host: Host) -> Iterator[Problem]:
    for value in knob_values(host):
        for switch in switches_of(value.name) if value.setting.is_site_written else ():
            if host.may_run(switch.daemon) and (problem := _switched_off(host, value, switch)):
                yield problem
                break


def _switched_off(host: Host, value: Value, switch: Switch) -> Problem | None:
    own = _possible(host, value.text)
    if _is_never_true(own) or value.text == value.setting.default:
        return None
    if value.name.upper().endswith(("_REASON", "_SUBCODE")):
        return None
    view = host.seen_by(switch.daemon) if switch.daemon in host.views else value.view
    companions = {each.name: view[each.name] for each in classad.attributes(classad.parse(switch.off_when))}
    if not all(_is_known(host, name, setting) for name, setting in companions.items()):
        return None
    values = {name: _constant(host, each.value) for name, each in companions.items() if each}
    if classad.evaluate(switch.off_when, values) is not True:
        return None
    is_chosen = switch.may_be_meant and all(each.is_site_written for each in companions.values())
    # A later file may set the knob again, and a bare True is often only part of a copied block.
    is_doubtful = is_chosen or host.is_fragment or own.outcomes == {Outcome.TRUE}
    state = f"is switched off by {' and '.join(companions)}" if companions else "does nothing"
    return Problem(
        f"{value.name} {state}. {switch.effect}",
        blame=[value.setting],
        context=list(companions.values()),
        knobs=list(companions),
        severity=Severity.INFO if is_doubtful else None,
        fix=f"{switch.remedy} If it is meant to be off, delete {value.name}.",
    )


def _is_known(host: Host, name: str, setting: Setting) -> bool:
    """Whether this value holds for every slot and job, and no unseen file is likely to set it."""
    if setting.expanded is None or setting.is_redacted or (host.is_fragment and not setting.is_configured):
        return False
    return not any(general_name(each) == name != plain_name(each) for each in defined_names(host))


def _possible(host: Host, text: str) -> Partial:
    """What the text may come to, whatever its attributes hold."""
    return Partial(possible_outcomes(classad.tree_of(text, host.version), host.version, {}))


def _is_never_true(possible: Partial) -> bool:
    return possible.outcomes.isdisjoint({Outcome.TRUE, Outcome.OTHER})


def _constant(host: Host, text: str) -> str | Partial:
    """The text as a number, True or False where a daemon always takes it for one of them."""
    if text.strip().isdecimal():
        return text
    possible = _possible(host, text)
    if possible.outcomes == {Outcome.TRUE}:
        return "True"
    return "False" if _is_never_true(possible) else possible
