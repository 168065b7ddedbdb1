"""The policy in Ansible's variables, read alike for an inventory and for the gate's role."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from condorlint.files.schema_check import load_schema
from condorlint.files.yaml_document import YamlDocument
from condorlint.inventory.policy import check_patterns, policy_keys, read_policy, read_policy_file
from condorlint.model.errors import InputError
from condorlint.model.inventory import Policy, merged_policy

_PREFIX = "condorlint_"
_FILE = "condorlint_policy"
_Groups = Mapping[str, Collection[str]]


class _Variables(YamlDocument):
    """A policy whose places are variables, since Ansible does not tell where it read them."""

    def place(self, *keys: str | int) -> str:
        return f"{self.name}{_PREFIX}{keys[0]}"


def policy_variables() -> list[str]:
    return [_FILE, *(_PREFIX + key for key in policy_keys())]


def policy_in_variables(
    variables: Mapping[str, Mapping[str, Any]],
    groups_by_host: _Groups,
    empty_groups: Collection[str],
    folders: Sequence[Path],
) -> Policy:
    """Return the policy of all hosts' variables, with a policy file sought in each of `folders`."""
    sections = {
        key: _section(key, values, groups_by_host)
        for key in policy_keys()
        if (values := {host: own[_PREFIX + key] for host, own in variables.items() if own.get(_PREFIX + key)})
    }
    document = _Variables("", _as_text(sections))
    policy = read_policy(document, document.validated("policy"))
    check_patterns(policy, groups_by_host, empty_groups)
    names = dict.fromkeys(str(own[_FILE]) for own in variables.values() if own.get(_FILE))
    files = merged_policy(read_policy_file(_found(name, folders)) for name in names)
    check_patterns(files, groups_by_host, empty_groups, only_typos=True)
    return merged_policy((files, policy))


def _section(key: str, values: Mapping[str, Any], groups_by_host: _Groups) -> Any:
    """Return the hosts' values of one variable as one value."""
    schema = load_schema("policy")["properties"][key]
    shape = list if "array" in schema["type"] else dict
    for value in values.values():
        if not isinstance(value, shape):
            return value  # The schema says what is wrong with it.
    if shape is dict:
        return _one_mapping(key, values)
    holders: dict[str, set[str]] = {}
    for host, entries in values.items():
        for entry in entries:
            holders.setdefault(json.dumps(entry), set()).add(host)
    entries = [json.loads(text) for text in holders]
    if "hosts" in schema.get("items", {}).get("properties", ()):
        for entry, hosts in zip(entries, holders.values(), strict=True):
            if isinstance(entry, dict):
                entry.setdefault("hosts", _pattern_of(hosts, groups_by_host))
    return entries


def _one_mapping(key: str, values: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for mapping in values.values():
        for name, value in _off_for_false(mapping).items():
            if merged.setdefault(name, value) != value:
                raise InputError(
                    f"{_PREFIX}{key}: {name}: differs between hosts, but holds for the whole pool"
                )
    return merged


def _off_for_false(mapping: Mapping[str, Any]) -> dict[str, Any]:
    """Return the mapping as it was written, since Ansible reads `off` as false."""
    return {
        name: _off_for_false(value) if isinstance(value, dict) else "off" if value is False else value
        for name, value in mapping.items()
    }


def _pattern_of(hosts: set[str], groups_by_host: _Groups) -> str:
    """Return a pattern for these hosts, by a group's name if one fits, so that it outlasts a new member."""
    if hosts >= groups_by_host.keys():
        return "all"
    for group in sorted(groups_by_host[min(hosts)]):
        if hosts == {host for host, groups in groups_by_host.items() if group in groups}:
            return group
    return ",".join(sorted(hosts))


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_text(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return None if value is None else str(value)


def _found(name: str, folders: Sequence[Path]) -> Path:
    paths = [folder / os.path.expanduser(name) for folder in folders]
    return next(filter(os.path.exists, paths), paths[0])
