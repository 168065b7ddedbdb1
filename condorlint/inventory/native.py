"""condorlint's own inventory: apply defaults and groups, and expand ranges."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from condorlint.files.schema_check import Keys
from condorlint.files.yaml_document import YamlDocument
from condorlint.inventory.policy import check_patterns, read_policy
from condorlint.inventory.targets import SettingError, make_target
from condorlint.model.errors import InputError
from condorlint.model.hostnames import expand_range
from condorlint.model.inventory import Inventory, Target
from condorlint.model.spelling import closest

MAX_HOSTS = 100_000

# A block of settings, and where it is in the document.
_Layer = tuple[Keys, dict[str, Any]]

_RIVALS = {
    "password_env": "password_file",
    "password_file": "password_env",
    "become_password_env": "become_password_file",
    "become_password_file": "become_password_env",
}


def read_inventory(document: YamlDocument, folder: Path) -> Inventory:
    data = {} if document.raw is None else document.validated("inventory")
    layers = _Layers(document, data)
    targets: dict[str, Target] = {}
    defined_at: dict[str, Keys] = {}
    for pattern, keys, own in _entries(data.get("hosts")):
        try:
            names = expand_range(pattern.lower())
        except InputError as error:
            raise InputError(f"{document.place(*keys)}: {error}") from None
        if len(targets) + len(names) > MAX_HOSTS:
            raise document.error((*keys, pattern), f"more than the limit of {MAX_HOSTS:,} hosts")
        settings, origins = layers.settings_of((keys, own))
        if len(names) > 1 and "address" in own:
            raise document.error((*keys, "address"), "every host of the range would be this one machine")
        for name in names:
            if name in targets:
                first = document.line(*defined_at[name])
                raise document.error((*keys, name), f"duplicate host; the first is on line {first}")
            try:
                targets[name], defined_at[name] = make_target(name, settings, folder), keys
            except SettingError as error:
                if error.key is None:
                    raise document.error((*keys, name), str(error)) from None
                raise document.error((*origins[error.key], error.key), f"{error} (host {name})") from None
    if not targets:
        raise document.error(("hosts",), "the inventory has no hosts")
    policy = read_policy(document, data)
    check_patterns(policy, {name: target.groups for name, target in targets.items()}, layers.group_names)
    return Inventory(tuple(targets.values()), policy)


def _entries(hosts: Any) -> Iterator[tuple[str, Keys, dict[str, Any]]]:
    if isinstance(hosts, dict):
        yield from ((name, ("hosts", name), own or {}) for name, own in hosts.items())
        return
    for index, item in enumerate(hosts or ()):
        if isinstance(item, str):
            yield item, ("hosts", index), {}
        else:
            yield from ((name, ("hosts", index, name), own or {}) for name, own in item.items())


class _Layers:
    """A host's settings from the defaults, its parent groups, its groups and itself, the last winning."""

    def __init__(self, document: YamlDocument, data: dict[str, Any]) -> None:
        self._document = document
        self._defaults: _Layer = (("defaults",), data.get("defaults") or {})
        self._groups: dict[str, _Layer] = {}
        self._labels: set[str] = set()
        for name, settings in (data.get("groups") or {}).items():
            keys = ("groups", name)
            self._check_name(name, keys)
            if name.lower() == "all":
                raise document.error(keys, "every host is in this group; put its settings under 'defaults'")
            if name.lower() in self._groups:
                first = document.line(*self._groups[name.lower()][0])
                raise document.error(keys, f"duplicate group; the first is on line {first}")
            self._groups[name.lower()] = (keys, settings or {})

    @property
    def group_names(self) -> Collection[str]:
        return self._groups.keys() | self._labels

    def settings_of(self, host: _Layer) -> tuple[dict[str, Any], dict[str, Keys]]:
        groups: list[str] = []
        self._join(host if "groups" in host[1] else self._defaults, groups, ())
        settings: dict[str, Any] = {}
        origins: dict[str, Keys] = {}
        defined = [self._groups[name] for name in groups if name in self._groups]
        for keys, layer in (self._defaults, *defined, host):
            for key, value in layer.items():
                if key in _RIVALS:
                    if _RIVALS[key] in layer:
                        raise self._document.error((*keys, key), f"give this or {_RIVALS[key]}, not both")
                    settings.pop(_RIVALS[key], None)
                settings[key], origins[key] = value, keys
        settings["groups"] = tuple(groups)
        return settings, origins

    def _join(self, layer: _Layer, groups: list[str], inside: tuple[str, ...]) -> None:
        keys, listed = (*layer[0], "groups"), layer[1].get("groups", [])
        for index, written in enumerate(listed.split(",") if isinstance(listed, str) else listed):
            name = written.strip().lower()
            if name in groups or name == "all":
                continue
            if name in inside:
                raise self._document.error(keys, f"the group {name!r} is part of itself")
            if len(inside) > 40:
                raise self._document.error(keys, "groups are nested deeper than the limit of 40 levels")
            if name in self._groups:
                self._join(self._groups[name], groups, (*inside, name))
            elif name not in self._labels:
                self._add_label(name, (*keys, index))
            groups.append(name)

    def _add_label(self, name: str, keys: Keys) -> None:
        """Accept an undefined group, unless it looks like a typo that would lose a defined one's settings."""
        self._check_name(name, keys)
        if near := closest(name, (group for group in self._groups if not _siblings(name, group)), 0.8):
            problem = f"{name!r} is not defined; did you mean {near!r}? If not, list it under 'groups'"
            raise self._document.error(keys, problem)
        self._labels.add(name)

    def _check_name(self, name: str, keys: Keys) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise self._document.error(keys, f"{name!r} is not a group name: use letters, digits, _ . and -")


def _siblings(one: str, other: str) -> bool:
    """Whether two names are of one series, like rack1 and rack2, so that neither is a typo."""
    series = re.compile(r"[0-9]+|(?<=[-_.])[a-z]$")
    return series.sub("", one) == series.sub("", other)
