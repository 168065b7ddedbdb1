"""Groups of hosts whose configuration differs only in their own names and addresses."""

from __future__ import annotations

from collections.abc import Hashable

from condorlint.condor.own_names import OwnNames
from condorlint.model.grouping import group_by
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered

EqualHosts = list[Host]


@remembered
def equal_hosts(pool: Pool) -> list[EqualHosts]:
    """Hosts with the same files and values, except where a macro such as $(FULL_HOSTNAME) names the host."""
    return list(group_by(pool.hosts, _configuration).values())


@remembered
def templates_of(pool: Pool) -> list[list[EqualHosts]]:
    """Groups whose files differ only where a template wrote each host's own names into them."""
    # If the first group has no fault, neither have the others. A finding may quote a name, so it is not shared.
    return list(group_by(equal_hosts(pool), lambda hosts: _template(hosts[0])).values())


def _configuration(host: Host) -> Hashable:
    blank = OwnNames(host.config).blank
    settings = []
    for view, setting in host.configured():
        if "$" in setting.raw and setting.expanded:
            setting = setting._replace(expanded="" if "$RANDOM_" in setting.raw else blank(setting.expanded))
        settings.append((view.subsystem, setting))
    return _circumstances(host), host.sources, frozenset(settings)


def _template(host: Host) -> Hashable:
    sources = (f"{source.name}\n{source.text}" for source in host.sources)
    settings = sorted(
        f"{view.subsystem} {s.name} {s.raw}\n{s.expanded}\n{s.origin}" for view, s in host.configured()
    )
    return _circumstances(host), OwnNames(host.config).blank("\0".join((*sources, *settings)))


def _circumstances(host: Host) -> Hashable:
    daemons = tuple((daemon.name, daemon.subsystem, daemon.local_name) for daemon in host.daemons.values())
    loading = host.config_error, host.partial_config, host.is_fragment
    return host.basis, host.os, host.version, daemons, loading, tuple(host.aborts.items()), host.unstable
