"""The `expect`, `rules` and `waivers` sections of an inventory."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any

from condorlint.condor.secrets.finding import without_secret
from condorlint.files.schema_check import Keys
from condorlint.files.yaml_document import YamlDocument
from condorlint.model.errors import InputError
from condorlint.model.hostnames import HostIndex, compile_pattern
from condorlint.model.inventory import Expectation, Policy, Target, Waiver
from condorlint.model.spelling import did_you_mean

_TESTS = ("equals", "one_of", "matches", "contains", "unset", "same")


def read_policy(
    document: YamlDocument,
    data: dict[str, Any],
    targets: Sequence[Target],
    groups: Collection[str],
    known_rules: Collection[str] | None,
) -> Policy:
    def rule_id(written: str, keys: Keys) -> str:
        rule = written.lower()
        if known_rules is not None and rule not in known_rules:
            hint = did_you_mean(rule, known_rules) or "; `condorlint rules` lists them"
            raise document.error(keys, f"there is no rule {written!r}{hint}")
        return rule

    expectations = []
    for index, entry in enumerate(data.get("expect") or ()):
        expectations.append(_expectation(document, ("expect", index), entry))
        _check_selects(document, ("expect", index, "hosts"), expectations[-1].hosts, targets, groups)
    severities = {
        rule_id(rule, ("rules", rule)): setting if isinstance(setting, str) else setting["severity"]
        for rule, setting in (data.get("rules") or {}).items()
    }
    waivers = [
        Waiver(
            rule=rule_id(entry["rule"], ("waivers", index, "rule")),
            reason=entry["reason"].strip(),
            hosts=_pattern(document, ("waivers", index), entry),
            knob=entry.get("knob"),
            expires=entry.get("expires"),
            place=document.place("waivers", index),
        )
        for index, entry in enumerate(data.get("waivers") or ())
    ]
    return Policy(tuple(expectations), severities, tuple(waivers))


def _expectation(document: YamlDocument, keys: Keys, entry: dict[str, Any]) -> Expectation:
    tests = [test for test in _TESTS if test in entry]
    if len(tests) != 1:
        raise document.error(keys, f"an entry needs exactly one of {', '.join(_TESTS)}")
    test, value = tests[0], entry[tests[0]]
    if test == "matches":
        try:
            re.compile(value)
        except (re.error, OverflowError, RecursionError) as error:
            raise document.error((*keys, test), f"not a valid regular expression: {error}") from None
    values = () if value is True else (value,) if isinstance(value, str) else tuple(value)
    return Expectation(
        knob=entry["knob"],
        test=test,
        values=tuple(without_secret(entry["knob"], test, text) for text in values),
        hosts=_pattern(document, keys, entry),
        daemon=entry["daemon"].upper() if "daemon" in entry else None,
        place=document.place(*keys),
    )


def _pattern(document: YamlDocument, keys: Keys, entry: dict[str, Any]) -> str:
    hosts = entry.get("hosts", "all")
    pattern = hosts if isinstance(hosts, str) else ",".join(hosts)
    try:
        compile_pattern(pattern)
    except InputError as error:
        raise document.error((*keys, "hosts"), str(error)) from None
    return pattern


def _check_selects(
    document: YamlDocument, keys: Keys, pattern: str, targets: Sequence[Target], groups: Collection[str]
) -> None:
    """Refuse a pattern that fits no host or defined group, since its expectation would always pass."""
    if pattern.lower() in groups or HostIndex({host.name: host.groups for host in targets}).select(pattern):
        return
    hint = did_you_mean(pattern, groups) or did_you_mean(pattern, [host.name for host in targets])
    raise document.error(keys, f"{pattern!r} selects no host{hint}")
