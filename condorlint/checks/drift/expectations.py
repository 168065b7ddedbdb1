"""The policy's `expect` entries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from condorlint.analysis.advertised import shows
from condorlint.checks import Evidence, On, Problem, Result, Unknown, pool_check
from condorlint.checks.drift.expected_names import is_glob, knobs_matching, knobs_named, misspelling
from condorlint.checks.drift.expected_values import passes
from condorlint.condor.comparison_values import meaning
from condorlint.condor.knobs import knob
from condorlint.model.errors import UnknownEvidence
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.hostnames import HostIndex
from condorlint.model.inventory import Expectation
from condorlint.model.pool import Pool
from condorlint.model.report import HOST_VS_POLICY, Severity
from condorlint.model.secrets import known_to_differ
from condorlint.model.settings import Setting

# A problem with this subject is about the entry, and not about a host.
MISSPELT = "misspelt entry"
_WORDING = {
    "equals": "be {}",
    "one_of": "be one of {}",
    "at_least": "be at least {}",
    "at_most": "be at most {}",
    "matches": "match {}",
    "not_matches": "have no match of {}",
    "contains": "contain {}",
    "not_contains": "be without {}",
    "unset": "be unset",
    "same": "have one and the same value",
}
# The hosts that have the same settings, by view.
_Holders = dict[str, list[Host]]


@pool_check("expectation-unmet", needs=Evidence.ADVERTISED, lint=True)
def expectation_unmet(pool: Pool) -> Iterator[Result]:
    for entry, hosts in _entries(pool):
        if hosts and (slip := misspelling(entry, pool)):
            written, meant = slip
            yield Problem(
                f"An `expect` entry names {written}, which no host has, so the entry guards nothing. "
                f"Did you mean {meant}?",
                hosts=hosts,
                knobs=[written],
                fix=f"Correct the name at {entry.place}.",
                subject=MISSPELT,
            )
            continue
        for expected in _for_each_knob(entry, hosts):
            names = knobs_named(expected)
            shown = [host for host in hosts if all(shows(host, name) for name in names)]
            if len(shown) < len(hosts):
                reason = f"the host has no login, and its ads do not show {', '.join(names)}"
                yield Unknown(reason, list(set(hosts).difference(shown)), lacks=Evidence.CONFIG)
            # Hosts that are to be the same differ also where one leaves the knob out.
            found = _settings(expected, shown, only_set=is_glob(entry.knob) and entry.test != "same")
            yield from _not_same(expected, found) if entry.test == "same" else _unmet(expected, found)


def _entries(pool: Pool) -> Iterator[tuple[Expectation, list[Host]]]:
    """Yield each entry with the hosts that it selects."""
    if not pool.policy.expectations:
        return
    groups = {host.name: host.groups for host in (*pool.hosts, *pool.unread)}
    index = HostIndex(dict.fromkeys(pool.omitted, ()) | groups)
    for entry in pool.policy.expectations:
        selected = set(index.select(entry.hosts))
        yield entry, [host for host in pool.hosts if host.name in selected]


def _for_each_knob(entry: Expectation, hosts: Sequence[Host]) -> list[Expectation]:
    if not is_glob(entry.knob):
        return [entry]
    return [replace(entry, knob=name) for name in knobs_matching(entry.knob, hosts)]


def _settings(
    expected: Expectation, hosts: Sequence[Host], only_set: bool
) -> dict[tuple[Setting, ...], _Holders]:
    """Return the hosts by their settings of the entry's knobs."""
    names = knobs_named(expected)
    found: dict[tuple[Setting, ...], _Holders] = {}
    for host in hosts:
        views = reversed(_views(host, expected.daemon, names[0]))
        for settings, view in {tuple(host.seen_by(v)[name] for name in names): v for v in views}.items():
            # Another file may set what a fragment leaves out.
            if not (only_set or host.is_fragment) or all(setting.is_configured for setting in settings):
                found.setdefault(settings, {}).setdefault(view, []).append(host)
    return found


def _views(host: Host, daemon: str | None, name: str) -> list[str]:
    """Return the view of the entry's daemon, or else that of each daemon that reads the knob."""
    if daemon:
        return [daemon] if daemon in host.views or host.runs(daemon) else []
    facts = knob(name)
    readers = (facts.read_by or host.roles) if facts else frozenset()
    return [key for key, view in host.views.items() if view.subsystem in readers] or [TOOL_VIEW]


def _unmet(expected: Expectation, found: dict[tuple[Setting, ...], _Holders]) -> Iterator[Result]:
    failing = []
    for settings, holders in found.items():
        try:
            if not passes(expected, settings):
                failing.append(holders)
        except UnknownEvidence as missing:
            yield Unknown(str(missing), _hosts([holders]))
    if failing:
        yield _problem(expected, failing, [])


def _not_same(expected: Expectation, found: dict[tuple[Setting, ...], _Holders]) -> Iterator[Result]:
    by_value: dict[str, list[_Holders]] = {}
    for (setting,), holders in found.items():
        if setting.expanded is None:
            yield Unknown(f"the value of {expected.knob} could not be expanded", _hosts([holders]))
        else:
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
        seen = [(view, hosts) for each in holders for view, hosts in each.items()]
        return [On(hosts, name, view) for name in knobs_named(expected) for view, hosts in seen]

    where = "all hosts" if expected.hosts == "all" else expected.hosts
    reason = f": {expected.reason.rstrip('.')}" if expected.reason else ""
    entry = f" at {expected.place}" if expected.place else ""
    return Problem(
        f"On {where}, the policy expects {_demand(expected)}{reason}.",
        blame=rows(failing),
        context=rows(others),
        severity=Severity.named(expected.severity) if expected.severity else None,
        fix=f"Correct the setting and run condor_reconfig, or change the `expect` entry{entry}.",
        subject=" ".join((expected.test, expected.hosts, expected.daemon or "", *expected.values)),
        drift=HOST_VS_POLICY,
    )


def _demand(expected: Expectation) -> str:
    values = ", ".join(f"`{value}`" for value in expected.values)
    daemon = f"the {expected.daemon.lower()}" if expected.daemon else ""
    if expected.test == "holds":
        return f"{values} to hold{daemon and ' for ' + daemon}"
    whose = f"{daemon}'s " if daemon else ""
    return f"{whose}{expected.knob} to {_WORDING[expected.test].format(values)}"
