"""The `init` command: write a first inventory from the collector's list of hosts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from condorlint.collect.fanout import Collector
from condorlint.collect.live.discovery import collector_ads, own_name
from condorlint.collect.options import CollectOptions
from condorlint.condor.queries import POOL_CONSTRAINT
from condorlint.inventory.writing import inventory_text
from condorlint.model.ads import Ad
from condorlint.model.errors import InputError
from condorlint.model.hostnames import HostIndex, natural_key
from condorlint.model.inventory import Target
from condorlint.usecases.collect import no_match

_GROUPS = {
    "collector": "central_managers",
    "negotiator": "central_managers",
    "scheduler": "access_points",
    "machine": "execute",
}
_ATTRIBUTES = ("MyType", "Machine", "OpSys", "CondorPlatform")
_LOGIN_KEYS = ("user", "port", "key_file", "known_hosts", "condor_bin")
# Anyone who may advertise can choose a name, so only plain ones go into the inventory.
_HOST_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,252}")


def first_inventory(
    through: Target, collector: str | None, options: CollectOptions, no_login: str | None
) -> str:
    """Return an inventory's text, in which every host outside `no_login` takes the same login as `through`."""
    asker = Collector(options)
    groups = _groups_by_host(collector_ads(asker, through, collector, _ATTRIBUTES, POOL_CONSTRAINT))
    settings: dict[str, dict[str, str]] = {
        name: {"connection": "collector"} for name in _selected(no_login, groups)
    }
    if through.connection == "ssh" and _HOST_NAME.fullmatch(name := own_name(asker, through)):
        # The name that it advertises may not lead to it from here.
        settings[name] = {} if name == through.name.lower() else {"address": through.name}
    if all("connection" in settings.get(name, {}) for name in groups):
        raise InputError("--no-login leaves no host of the pool from which to ask the collector")
    given = {key: getattr(through, key) for key in _LOGIN_KEYS if through.connection == "ssh"}
    login = {key: value if key == "port" else str(value) for key, value in given.items() if value is not None}
    return inventory_text(groups, login, settings)


def _groups_by_host(ads: Iterable[Ad]) -> dict[str, list[str]]:
    groups: dict[str, set[str]] = {}
    for ad in ads:
        name = ad.machine
        if _HOST_NAME.fullmatch(name) and (ad.kind in _GROUPS or ad.kind == "daemonmaster"):
            is_windows = "windows" in f"{ad.text('OpSys')} {ad.text('CondorPlatform')}".lower()
            groups.setdefault(name, set()).update(
                filter(None, (_GROUPS.get(ad.kind), "windows" if is_windows else None))
            )
    if not groups:
        raise InputError("the collector knows no hosts")
    return {name: sorted(groups[name]) for name in sorted(groups, key=natural_key)}


def _selected(pattern: str | None, groups: Mapping[str, Sequence[str]]) -> Sequence[str]:
    if pattern is None:
        return ()
    if selected := HostIndex(groups).select(pattern):
        return selected
    known = (Target(name, groups=tuple(own)) for name, own in groups.items())
    raise InputError(f"--no-login {no_match(pattern, known)}")
