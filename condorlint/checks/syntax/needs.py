"""Settings that do nothing, or stop a daemon, without another setting."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import used_names
from condorlint.checks import Problem, config_check
from condorlint.condor.knobs.meanings import Need, holds_on, needs_of
from condorlint.condor.knobs.policies import policy_knob
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.settings import Setting, plain_name


@config_check("setting-needs-another")
def setting_needs_another(host: Host) -> Iterator[Problem]:
    unmet: dict[Need, list[Setting]] = {}
    for _, setting in host.configured():
        if need := next((each for each in needs_of(setting.name) if _lacks(host, setting, each)), None):
            unmet.setdefault(need, []).append(setting)
    for need, settings in unmet.items():
        other, word = host.seen_by(need.where.split()[0])[need.knobs[0]], need.word.lstrip("?")
        shown = word if other.name == "DAEMON_LIST" else word.lower()
        lack, fix = {
            "set": ("is not set", f"Set {other.name}."),
            "true": ("is off", f"Turn on {other.name}."),
        }.get(word, (f"does not say {shown}", f"Write {shown} in {other.name}."))
        yield Problem(
            f"{settings[0].name} needs {other.name}, which {lack}, so {need.effect}.",
            blame=[*settings, other],
            severity=need.severity,
            fix=fix,
        )


@config_check("setting-needs-another", role="SCHEDD")
def flock_lists_differ(host: Host) -> Iterator[Problem]:
    view = host.seen_by("SCHEDD")
    collectors, negotiators = view["FLOCK_COLLECTOR_HOSTS"], view["FLOCK_NEGOTIATOR_HOSTS"]
    if collectors.items and len(collectors.items) != len(negotiators.items):
        yield Problem(
            f"{collectors.name} and {negotiators.name} differ in length, so the schedd turns flocking off.",
            blame=[collectors, negotiators],
            fix="Name the pools in FLOCK_TO alone, or give each collector its negotiator.",
        )


def _lacks(host: Host, setting: Setting, need: Need) -> bool:
    if setting.expanded is None or not holds_on(host, need.where) or as_flag(setting) is False:
        return False
    # The other knob may be set for one daemon only.
    others = [view[name] for view in host.views.values() for name in need.knobs]
    if need.value:
        # A site exempts a host from a common policy by making it always true, or turning the other knob off.
        is_exempt = as_flag(setting) or (need.word == "true" and any(each.is_site_written for each in others))
        applies = not is_exempt and re.search(need.value, setting.value, re.I) is not None
    else:
        applies = setting.is_site_written and plain_name(setting.name) not in used_names(host)
    return applies and not any(_meets(other, need.word) for other in others)


def _meets(other: Setting, word: str) -> bool:
    if other.is_redacted or word == "set":
        return bool(other)
    if word == "true":
        # A policy is evaluated for each job, so only a plain False turns it off.
        is_by_job = policy_knob(other.name) and other.value.lower() not in ("", "false", "0")
        return bool(is_by_job) or as_flag(other) is not False
    return word.lstrip("?") in map(str.upper, other.items) or (word.startswith("?") and not other)
