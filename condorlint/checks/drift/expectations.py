"""The inventory's `expect` entries."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.checks import On, Problem, Result, Unknown, pool_check
from condorlint.condor.comparison import meaning, values_differ
from condorlint.condor.knobs import Kind, Trait, knob, suggest, traits
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.hostnames import HostIndex
from condorlint.model.inventory import Expectation
from condorlint.model.pool import Pool
from condorlint.model.report import HOST_VS_POLICY
from condorlint.model.secrets import known_to_differ
from condorlint.model.settings import Setting, split_list

_WORDING = {
    "equals": "be {}",
    "one_of": "be one of {}",
    "matches": "match {}",
    "contains": "contain {}",
    "unset": "be unset",
    "same": "have one and the same value",
}
# The hosts that have one setting, by view.
_Holders = dict[str, list[Host]]


@pool_check("expectation-unmet")
def expectation_unmet(pool: Pool) -> Iterator[Result]:
    if not pool.policy.expectations:
        return
    groups = {host.name: host.groups for host in (*pool.hosts, *pool.unread)}
    index = HostIndex(dict.fromkeys(pool.omitted, ()) | groups)
    for expected in pool.policy.expectations:
        found: dict[Setting, _Holders] = {}
        selected = set(index.select(expected.hosts))
        for host in pool.hosts:
            if host.name in selected:
                for setting, view in _settings(host, expected).items():
                    found.setdefault(setting, {}).setdefault(view, []).append(host)
        for setting in [each for each in found if each.expanded is None and expected.test != "unset"]:
            yield Unknown(f"the value of {expected.knob} could not be expanded", _hosts([found.pop(setting)]))
        yield from _not_same(expected, found) if expected.test == "same" else _unmet(expected, found)


def _settings(host: Host, expected: Expectation) -> dict[Setting, str]:
    """The knob as the entry's daemon sees it, or else as each daemon that reads it does."""
    if expected.daemon:
        views = [expected.daemon] if expected.daemon in host.views or host.runs(expected.daemon) else []
    else:
        facts = knob(expected.knob)
        readers = (facts.read_by or host.roles) if facts else frozenset()
        views = [name for name, view in host.views.items() if view.subsystem in readers] or [TOOL_VIEW]
    return {host.seen_by(view)[expected.knob]: view for view in reversed(views)}


def _unmet(expected: Expectation, found: dict[Setting, _Holders]) -> Iterator[Result]:
    failing = []
    for setting, holders in found.items():
        if _holds(expected, setting):
            continue
        if setting.is_redacted and expected.test != "unset":
            yield Unknown(f"{expected.knob} holds a secret, which is never collected", _hosts([holders]))
        elif _may_be_off_by_default(expected, setting):
            yield Unknown(
                f"{expected.knob} is not set, and HTCondor does not show its default", _hosts([holders])
            )
        else:
            failing.append(holders)
    if failing:
        yield _problem(expected, failing, [])


def _may_be_off_by_default(expected: Expectation, setting: Setting) -> bool:
    """Whether this may be a flag whose default is in a daemon's code, which the tools show as empty."""
    facts = knob(expected.knob)
    if facts is None or not facts.kind.is_boolean or expected.test not in ("equals", "one_of"):
        return False
    return not setting.raw and any(meaning(expected.knob, value) == "false" for value in expected.values)


def _holds(expected: Expectation, setting: Setting) -> bool:
    name = expected.knob
    if expected.test == "unset":
        return not setting.is_configured or not setting.raw.strip()
    if expected.test == "matches":
        flags = re.IGNORECASE if Trait.CASE_INSENSITIVE in traits(name) else 0
        return not setting.is_redacted and re.search(expected.values[0], setting.value, flags) is not None
    if expected.test == "contains":
        return all(_contains(setting, wanted) for wanted in expected.values)
    return any(
        not values_differ(name, text, wanted) for wanted in expected.values for text in _texts(setting)
    )


def _texts(setting: Setting) -> tuple[str, str]:
    """The two forms in which an entry may give the value: expanded, and as written."""
    return setting.value, setting.raw


def _contains(setting: Setting, wanted: str) -> bool:
    facts = knob(setting.name)
    if facts is not None and facts.kind is Kind.EXPRESSION:
        clause = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", wanted)))
        return any(re.search(rf"(?<!\w){clause}(?!\w)", text, re.IGNORECASE) for text in _texts(setting))
    items = {meaning(setting.name, item) for item in setting.items}
    return all(meaning(setting.name, item) in items for item in split_list(wanted))


def _not_same(expected: Expectation, found: dict[Setting, _Holders]) -> Iterator[Result]:
    by_value: dict[str, list[_Holders]] = {}
    for setting, holders in found.items():
        by_value.setdefault(meaning(expected.knob, setting.value), []).append(holders)
    if len(by_value) < 2:
        return
    sizes = {value: len(_hosts(holders)) for value, holders in by_value.items()}
    usual, *rest = sorted(by_value, key=lambda value: -sizes[value])
    unknown = [each for value in rest if not known_to_differ(usual, value) for each in by_value[value]]
    failing = [each for value in rest if known_to_differ(usual, value) for each in by_value[value]]
    if unknown:
        yield Unknown(f"{expected.knob} holds secrets from different collections", _hosts(unknown))
    if failing and sizes[usual] == sizes[rest[0]]:
        yield _problem(expected, by_value[usual] + failing, [])
    elif failing:
        yield _problem(expected, failing, by_value[usual])


def _hosts(holders: list[_Holders]) -> list[Host]:
    return list(dict.fromkeys(host for each in holders for hosts in each.values() for host in hosts))


def _problem(expected: Expectation, failing: list[_Holders], others: list[_Holders]) -> Problem:
    def rows(holders: list[_Holders]) -> list[On]:
        return [On(hosts, expected.knob, view) for each in holders for view, hosts in each.items()]

    wanted = _WORDING[expected.test].format(", ".join(f"`{value}`" for value in expected.values))
    whose = f"the {expected.daemon.lower()}'s " if expected.daemon else ""
    entry = f" at {expected.place}" if expected.place else ""
    meant = suggest(expected.knob)
    hint = f" HTCondor has no such knob: if the entry means {meant}, write that." if meant else ""
    return Problem(
        f"On {'all hosts' if expected.hosts == 'all' else expected.hosts}, the inventory expects "
        f"{whose}{expected.knob} to {wanted}.",
        blame=rows(failing),
        context=rows(others),
        fix=f"Correct the setting and run condor_reconfig, or change the `expect` entry{entry}.{hint}",
        subject=" ".join((expected.test, expected.hosts, expected.daemon or "", *expected.values)),
        drift=HOST_VS_POLICY,
    )
