"""Which hosts of a link's group a server's lists turn away, each under its own name and identity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from condorlint.analysis.mapped_identities import MAPPED_METHODS, authenticated_name, mapped_identity
from condorlint.analysis.users import windows_service_identity
from condorlint.checks.security.links import Link
from condorlint.condor.security import Access, peer_of
from condorlint.condor.security.endpoints import TOOLS
from condorlint.condor.security.identities import identity_of
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.settings import Setting

_MOST_ROWS = 3


class Refusals:
    """Tries each host against a server's lists once, since its daemons mostly meet the same lists."""

    def __init__(self, pool: Pool) -> None:
        self._names = frozenset(host.full_hostname for host in pool.hosts)
        self._known: dict[object, Sequence[Host]] = {}

    def on(self, link: Link) -> tuple[Setting, Sequence[Host]]:
        """The list that decides, and the clients that it refuses."""
        server, attempts = link.server, link.negotiated.attempts
        key = (
            link.clients[0],
            len(link.clients),
            link.local,
            attempts,
            server.access,
            server.trust_domain.value,
            link if server.maps_names else link.client_daemon in TOOLS,
        )
        if key not in self._known:
            self._known[key] = self._refused(link)
        refused = self._known[key]
        if not refused:
            return link.lists.allow, ()
        peer = None if link.local else peer_of(refused[0], self._names)
        is_denied = all(link.lists.denies(each, peer) for each in _identities(link, refused[0]))
        return link.lists.deny if is_denied else link.lists.allow, refused

    def _refused(self, link: Link) -> Sequence[Host]:
        access = link.server.access
        if access.permits(None):
            return ()
        if link.servers[0].basis is Basis.FILES and not link.local:
            access = _without(access, _stand_in_addresses(link.servers[0]))

        @cache
        def anywhere(identity: str | None) -> bool | None:
            return access.permits(identity)

        def is_refused(host: Host) -> bool:
            for identity in _identities(link, host):
                answer = anywhere(identity)
                if answer is None and access.names_hosts and not link.local:
                    answer = access.permits(identity, peer_of(host, self._names))
                if answer is not False:
                    return False
            return True

        return list(filter(is_refused, link.clients))


def _stand_in_addresses(tree: Host) -> set[str]:
    """The controller's addresses, which in a config tree stand for the host's own."""
    addresses = {tree.config[f"{kind}_ADDRESS"].expanded or "" for kind in ("IP", "IPV4", "IPV6")}
    return {each for each in addresses if not any(each in (source.text or "") for source in tree.sources)}


def _without(access: Access, hosts: set[str]) -> Access:
    kept = " ".join(entry.text for entry in access.allowed if entry.host not in hosts)
    allow = access.allow._replace(expanded=kept) if kept else access.allow
    return replace(access, allow=allow, implied_by=tuple(_without(each, hosts) for each in access.implied_by))


def _identities(link: Link, host: Host) -> Iterator[str | None]:
    client, is_to_collector = link.client_daemon, link.server_daemon == "COLLECTOR"
    for each in link.negotiated.attempts:
        # Schedds and startds are mostly reached through sessions that their ads carry.
        if each.method in MAPPED_METHODS and is_to_collector:
            name = None if client in TOOLS else authenticated_name(host, client, each.method)
            yield mapped_identity(link.servers[0], link.server_daemon, each.method, name)
        elif link.negotiated.common_methods == (each.method,) == ("NTSSPI",) and is_to_collector:
            yield windows_service_identity(link.server)
        else:
            yield identity_of(host, client, each, link.server)


def by_identity(link: Link, hosts: Sequence[Host]) -> list[tuple[str, Sequence[Host]]]:
    groups: dict[str, list[Host]] = {}
    for host in hosts:
        text = " or ".join(sorted(set(filter(None, _identities(link, host)))))
        groups.setdefault(text or "(identity unknown)", []).append(host)
    if len(groups) > _MOST_ROWS:
        return [(f"{next(iter(groups))} and the like", hosts)]
    return list(groups.items())
