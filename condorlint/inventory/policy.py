"""Read a policy, whose keys `policy.schema.json` defines for a file, an inventory and Ansible's variables."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from condorlint.condor import classad
from condorlint.condor.secrets.finding import without_secret
from condorlint.condor.source.expansion import expand
from condorlint.condor.source.macros import scan
from condorlint.condor.submit import RequestError, parse_request
from condorlint.files.rule_catalogue import rule_ids
from condorlint.files.schema_check import Keys, load_schema
from condorlint.files.yaml_document import YamlDocument, load_document
from condorlint.model.errors import InputError
from condorlint.model.hostnames import HostIndex, compile_pattern
from condorlint.model.inventory import DeclaredJob, Expectation, PathPattern, Policy, Waiver
from condorlint.model.spelling import closest, did_you_mean, differ_in_digits_only

_TESTS = "equals one_of at_least at_most matches not_matches contains not_contains unset same holds".split()


def policy_keys() -> list[str]:
    """Return the keys that an inventory and Ansible's variables may have too."""
    return [key for key in load_schema("policy")["properties"] if key != "exclude"]


def read_policy_file(path: str | os.PathLike[str]) -> Policy:
    document = load_document(Path(path))
    return read_policy(document, {} if document.raw is None else document.validated("policy"))


def read_policy(document: YamlDocument, data: dict[str, Any]) -> Policy:
    """Return the policy in a document's validated data."""

    def rule_id(written: str, keys: Keys) -> str:
        rule = written.lower()
        if rule not in rule_ids():
            hint = did_you_mean(rule, rule_ids()) or "; `condorlint rules` lists them"
            raise document.error(keys, f"there is no rule {written!r}{hint}")
        return rule

    expectations = [
        expectation
        for index, entry in enumerate(data.get("expect") or ())
        for expectation in _expectations(document, ("expect", index), entry)
    ]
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
    folder = Path(document.name).parent.as_posix()
    excluded = tuple(PathPattern(folder, pattern) for pattern in data.get("exclude") or ())
    jobs = _declared_jobs(document, data.get("jobs") or ())
    return Policy(tuple(expectations), severities, tuple(waivers), jobs, excluded)


def check_patterns(
    policy: Policy,
    groups_by_host: Mapping[str, Collection[str]],
    empty_groups: Collection[str] = (),
    *,
    only_typos: bool = False,
) -> None:
    """Refuse an entry of `expect` or `jobs` whose pattern selects no host, since it would always pass."""
    places = {each.hosts: f"{each.place}: hosts" for each in policy.expectations}
    places |= {each.runs_on: f"{each.place}: runs_on" for each in policy.jobs}
    places.pop("all", None)
    if not places:
        return
    index = HostIndex(groups_by_host)
    groups = {*empty_groups, *(group for own in groups_by_host.values() for group in own)}
    for pattern, place in places.items():
        if pattern.lower() in groups or index.select(pattern):
            continue
        names = sorted({*groups, *groups_by_host})
        near = closest(pattern, names, 0.85)
        if not only_typos or (near and not differ_in_digits_only(pattern.lower(), near)):
            raise InputError(f"{place}: {pattern!r} selects no host{did_you_mean(pattern, names)}")


def _expectations(document: YamlDocument, keys: Keys, entry: dict[str, Any]) -> Iterator[Expectation]:
    """Yield one expectation for each test and daemon of the entry."""
    tests = [test for test in _TESTS if test in entry]
    if not tests:
        raise document.error(keys, f"an entry needs one of {', '.join(_TESTS)}")
    if "knob" not in entry and tests != ["holds"]:
        raise document.error(keys, "'knob' is missing")
    for test in tests:
        values = _listed(entry[test])
        if flaw := _flaw(test, values):
            raise document.error((*keys, test), flaw)
        knob = "" if test == "holds" else entry["knob"]
        for daemon in _listed(entry.get("daemon")) or ("",):
            yield Expectation(
                knob=knob,
                test=test,
                values=tuple(without_secret(knob, test.removeprefix("not_"), text) for text in values),
                hosts=_pattern(document, keys, entry),
                daemon=daemon.upper() or None,
                place=document.place(*keys),
                reason=" ".join(entry.get("reason", "").split()),
                severity=entry.get("severity"),
            )


def _declared_jobs(document: YamlDocument, entries: Iterable[dict[str, Any]]) -> tuple[DeclaredJob, ...]:
    jobs: dict[str, DeclaredJob] = {}
    for index, entry in enumerate(entries):
        keys, name, submit = ("jobs", index), entry["name"], entry.get("submit", "")
        if name.lower() in jobs:
            raise document.error((*keys, "name"), f"there is already a job {name!r}")
        try:
            parse_request(submit)
        except RequestError as error:
            raise document.error((*keys, "submit"), str(error)) from None
        runs_on = _pattern(document, keys, entry, "runs_on")
        jobs[name.lower()] = DeclaredJob(name, submit, runs_on, entry.get("owner"), document.place(*keys))
    return tuple(jobs.values())


def _listed(value: str | list[str] | bool | None) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value) if isinstance(value, list) else ()


def _flaw(test: str, values: tuple[str, ...]) -> str | None:
    if test in ("matches", "not_matches"):
        try:
            re.compile(values[0])
        except (re.error, OverflowError, RecursionError) as error:
            return f"not a valid regular expression: {error}"
    if test in ("at_least", "at_most") and not isinstance(classad.read_number(values[0]), int | float):
        return "must be a number, or arithmetic such as 12 * 3600"
    return _expression_flaw(values[0]) if test == "holds" else None


def _expression_flaw(text: str) -> str | None:
    names = [name for reference in scan(text) for name in reference.names]
    if secret := next((name for name in names if without_secret(name, "matches", text) != text), None):
        return f"{secret} is a secret, which is never collected"
    tree = classad.tree_of(expand(text, lambda name: "1") or "$")
    if tree is None:
        return "not a ClassAd expression over knobs, such as $(MEMORY) > 2 * $(RESERVED_MEMORY)"
    if bare := classad.attributes(tree):
        return f"write a knob as $({bare[0].name}), and text in double quotes"
    if unknown := [call.name for call in classad.function_calls(tree) if not classad.is_function(call.name)]:
        return f"there is no function {unknown[0]}{did_you_mean(unknown[0], classad.FUNCTION_NAMES)}"
    return None if names else "names no knob; write one as $(NAME)"


def _pattern(document: YamlDocument, keys: Keys, entry: dict[str, Any], key: str = "hosts") -> str:
    pattern = ",".join(_listed(entry.get(key, "all")))
    try:
        compile_pattern(pattern)
    except InputError as error:
        raise document.error((*keys, key), str(error)) from None
    return pattern
