"""Hosts whose configuration differs only in their own names and addresses."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from condorlint.model.host import Host

_IDENTITY = ("FULL_HOSTNAME", "HOSTNAME", "IP_ADDRESS", "IPV4_ADDRESS", "IPV6_ADDRESS")


def group_twins(hosts: Iterable[Host]) -> list[list[Host]]:
    groups: dict[Hashable, list[Host]] = {}
    for host in hosts:
        groups.setdefault(_profile(host), []).append(host)
    return list(groups.values())


def _profile(host: Host) -> Hashable:
    identity = [text for name in _IDENTITY if (text := host.config[name].expanded)]
    settings = []
    for view, setting in host.configured():
        if "$" in setting.raw and setting.expanded:
            expanded = setting.expanded
            for text in identity:
                expanded = expanded.replace(text, "\0")
            setting = setting._replace(expanded="" if "$RANDOM_" in setting.raw else expanded)
        settings.append((view.subsystem, setting))
    daemons = tuple((daemon.name, daemon.subsystem, daemon.local_name) for daemon in host.daemons.values())
    state = (host.config_error, host.partial_config, tuple(host.aborts.items()), host.unstable)
    return host.basis, host.os, host.version, host.sources, daemons, state, frozenset(settings)
