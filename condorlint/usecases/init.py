"""The `init` command: write a first inventory from the collector's list of hosts."""

from __future__ import annotations

import re

from condorlint.collect.fanout import Collector
from condorlint.collect.live.discovery import pool_ads
from condorlint.collect.options import CollectOptions
from condorlint.inventory.writing import inventory_text
from condorlint.model.errors import InputError
from condorlint.model.hostnames import natural_key
from condorlint.model.inventory import Target

_GROUPS = {
    "collector": "central_managers",
    "negotiator": "central_managers",
    "scheduler": "access_points",
    "machine": "execute",
}
_LOGIN_KEYS = ("user", "port", "key_file", "known_hosts", "condor_bin")
# Anyone who may advertise can choose a name, so only plain ones go into the inventory.
_HOST_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,252}")


def first_inventory(
    through: Target, collector: str | None = None, options: CollectOptions | None = None
) -> str:
    """Return an inventory's text, in which every host takes the same login as `through`."""
    groups: dict[str, set[str]] = {}
    for ad in pool_ads(Collector(options or CollectOptions()), through, collector):
        name = (ad.text("Machine") or "").lower()
        if _HOST_NAME.fullmatch(name) and (ad.kind in _GROUPS or ad.kind == "daemonmaster"):
            is_windows = "windows" in f"{ad.text('OpSys')} {ad.text('CondorPlatform')}".lower()
            groups.setdefault(name, set()).update(
                filter(None, (_GROUPS.get(ad.kind), "windows" if is_windows else None))
            )
    if not groups:
        raise InputError("the collector knows no hosts")
    given = {key: getattr(through, key) for key in _LOGIN_KEYS if through.connection == "ssh"}
    login = {key: value if key == "port" else str(value) for key, value in given.items() if value is not None}
    return inventory_text({name: sorted(groups[name]) for name in sorted(groups, key=natural_key)}, login)
