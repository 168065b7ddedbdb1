"""Hosts whose configuration differs only in their own names and addresses.

Twins have the same files, and differ through macros such as $(FULL_HOSTNAME). Kin may also have those names
written out in their files, or in the files' names, as a template leaves them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from condorlint.model.host import Host

_IDENTITY = ("FULL_HOSTNAME", "HOSTNAME", "IP_ADDRESS", "IPV4_ADDRESS", "IPV6_ADDRESS")
Twins = list[Host]


def group_twins(hosts: Iterable[Host]) -> list[Twins]:
    groups: dict[Hashable, Twins] = {}
    for host in hosts:
        groups.setdefault(_profile(host), []).append(host)
    return list(groups.values())


def group_kin(groups: Iterable[Twins]) -> list[list[Twins]]:
    families: dict[Hashable, list[Twins]] = {}
    for twins in groups:
        families.setdefault(_kin_profile(twins[0]), []).append(twins)
    return list(families.values())


def _profile(host: Host) -> Hashable:
    anonymous = _without_identity(host)
    settings = []
    for view, setting in host.configured():
        if "$" in setting.raw and setting.expanded:
            setting = setting._replace(
                expanded="" if "$RANDOM_" in setting.raw else anonymous(setting.expanded)
            )
        settings.append((view.subsystem, setting))
    return _circumstances(host), host.sources, frozenset(settings)


def _kin_profile(host: Host) -> Hashable:
    sources = (f"{source.name}\n{source.text}" for source in host.sources)
    settings = sorted(
        f"{view.subsystem} {s.name} {s.raw}\n{s.expanded}\n{s.origin}" for view, s in host.configured()
    )
    return _circumstances(host), _without_identity(host)("\0".join((*sources, *settings)))


def _circumstances(host: Host) -> Hashable:
    daemons = tuple((daemon.name, daemon.subsystem, daemon.local_name) for daemon in host.daemons.values())
    state = (
        host.config_error,
        host.partial_config,
        host.is_fragment,
        tuple(host.aborts.items()),
        host.unstable,
    )
    return host.basis, host.os, host.version, daemons, state


def _without_identity(host: Host) -> Callable[[str], str]:
    identity = [
        (text, chr(mark)) for mark, name in enumerate(_IDENTITY, 1) if (text := host.config[name].expanded)
    ]

    def anonymous(text: str) -> str:
        for own, mark in identity:
            text = text.replace(own, mark)
        return text

    return anonymous
