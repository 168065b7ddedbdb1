"""Read the hosts and groups of an Ansible inventory."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from condorlint.inventory.ansible_policy import policy_in_variables
from condorlint.inventory.ansible_tools import changed_settings, list_inventory, resolved_variables
from condorlint.inventory.ansible_variables import (
    host_settings,
    policy_values,
    text_of,
    unresolved_names,
)
from condorlint.inventory.targets import SettingError, make_target
from condorlint.model.errors import InputError
from condorlint.model.inventory import Inventory, Target


def read_ansible_inventory(path: Path) -> Inventory:
    with ThreadPoolExecutor(max_workers=1) as pool:
        pending = pool.submit(changed_settings, path)
        listing = list_inventory(path)
        config = pending.result()
    variables = listing.pop("_meta", {}).get("hostvars", {})
    wanted = {host: names for host, own in variables.items() if (names := unresolved_names(own, config))}
    if wanted:
        for host, resolved in resolved_variables(path, sorted(set().union(*wanted.values()))).items():
            if host in wanted:
                variables[host].update((name, resolved[name]) for name in wanted[host] if name in resolved)
    defined = [text_of(child).lower() for group in listing.values() for child in group.get("children", ())]
    return inventory_of(path, _memberships(listing), defined, variables, config, Path.cwd())


def inventory_of(
    path: Path,
    memberships: Mapping[str, tuple[str, ...]],
    defined_groups: Collection[str],
    variables: Mapping[str, Mapping[str, Any]],
    config: Mapping[str, Any],
    playbook_folder: Path,
) -> Inventory:
    """Return the inventory from each host's groups and variables, and from Ansible's settings."""
    absolute = Path(os.path.abspath(path))
    folder = absolute if absolute.is_dir() else absolute.parent
    targets: dict[str, Target] = {}
    policies: dict[str, dict[str, Any]] = {}
    for name, groups in memberships.items():
        shown = name if name.isprintable() else ascii(name)
        try:
            settings = host_settings(variables.get(name, {}), config)
            if settings is None:
                continue
            if name.lower() in targets:
                raise SettingError(None, "duplicate host: another name differs only in letter case")
            if "\ufeff" in name:
                raise SettingError(None, "save the file as UTF-8 without a byte order mark")
            if name != name.lower():
                # Ansible would hand the name to ssh as written, and ssh_config tells the cases apart.
                settings.setdefault("address", name)
            targets[name.lower()] = make_target(name, settings | {"groups": groups}, folder)
            policies[name.lower()] = policy_values(variables.get(name, {}))
        except SettingError as error:
            raise InputError(": ".join(filter(None, [str(path), shown, error.key, str(error)]))) from None
    if not targets:
        raise InputError(f"{path}: the inventory has no hosts")
    groups_by_host = {name: target.groups for name, target in targets.items()}
    policy = policy_in_variables(policies, groups_by_host, defined_groups, [folder, playbook_folder])
    return Inventory(tuple(targets.values()), policy, is_ansibles=True)


def _memberships(listing: dict[str, Any]) -> dict[str, tuple[str, ...]]:
    """Return each host's groups, including their parent groups."""
    parents = defaultdict(set)
    for name, group in listing.items():
        for child in group.get("children", ()):
            parents[text_of(child)].add(name)
    groups: dict[str, set[str]] = defaultdict(set)
    for name, group in listing.items():
        lineage, waiting = set(), [name]
        while waiting:
            lineage.add(current := waiting.pop())
            waiting += parents[current] - lineage
        for host in group.get("hosts", ()):
            groups[text_of(host)] |= {member.lower() for member in lineage}
    return {host: tuple(sorted(names - {"all"})) for host, names in groups.items()}
