"""The connections that a pool's processes really make, between groups of hosts with equal security settings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

from condorlint.checks import On, Unknown
from condorlint.condor.security import (
    CLIENT,
    Access,
    Endpoint,
    Failure,
    Verdict,
    authorize,
    endpoint,
    negotiate,
    security_profile,
)
from condorlint.condor.security.policy import ADVERTISING, version_of
from condorlint.condor.values import as_flag
from condorlint.model.errors import UnknownEvidence
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, split_list

HIDDEN_BY_SESSIONS = "Cached sessions can hide this until the next restart."
_THIS_HOST = ("localhost", "127.0.0.1", "[::1]")
_ORDER = ("STARTD", "SCHEDD", "MASTER", "NEGOTIATOR", "SUBMIT", "TOOL")
_TOOLS = {"TOOL": "condor_status", "SUBMIT": "condor_submit"}


@dataclass(frozen=True, eq=False)
class Link:
    """A connection from a daemon or tool on some hosts to a daemon on others."""

    client_daemon: str
    clients: Sequence[Host]
    server_daemon: str
    servers: Sequence[Host]
    level: str
    # What happens to jobs when the connection fails.
    effect: str
    severity: Severity = Severity.ERROR
    local: bool = False
    # Levels whose allow lists also admit the command.
    other_levels: tuple[str, ...] = ()

    @cached_property
    def client(self) -> Endpoint:
        return endpoint(self.clients[0], self.client_daemon, CLIENT)

    @cached_property
    def server(self) -> Endpoint:
        server = endpoint(self.servers[0], self.server_daemon, self.level)
        if not self.other_levels:
            return server
        others = (endpoint(self.servers[0], self.server_daemon, level).access for level in self.other_levels)
        nothing = Setting.unset(server.access.deny.name)
        any_of_them = Access(Setting.unset(server.access.allow.name), nothing, (server.access, *others))
        return replace(server, access=any_of_them)

    @cached_property
    def negotiated(self) -> Verdict:
        """The handshake's verdict, in which preferred authentication must succeed if the lists want a name."""
        verdict = negotiate(self.client, self.server, self.local, self.client_daemon == "SUBMIT")
        if verdict.prefers_identity:
            judged = authorize(verdict, self.client, self.server, None)
            if judged.failure in (Failure.NO_METHOD, Failure.NO_CREDENTIAL):
                return judged
        return verdict

    @property
    def lists(self) -> Access:
        """The allow and deny lists of the link's own level."""
        return self.server.access.implied_by[0] if self.other_levels else self.server.access

    @property
    def route(self) -> str:
        client = _TOOLS.get(self.client_daemon, f"the {self.client_daemon.lower()}")
        return f"from {client} to the {self.server_daemon.lower()}"

    def fails(self, reason: str) -> str:
        """The message for a handshake that fails."""
        return f"Connections {self.route} fail, so {self.effect}: {reason}. {HIDDEN_BY_SESSIONS}"

    def on_clients(self, setting: Setting) -> On:
        return On(self.clients, setting.name, self.client_daemon)

    def on_servers(self, setting: Setting) -> On:
        return On(self.servers, setting.name, self.server_daemon)

    @property
    def on_both_sides(self) -> tuple[On, On]:
        """The client's and the server's setting on which the handshake fails."""
        return self.on_clients(self.negotiated.client_setting), self.on_servers(
            self.negotiated.server_setting
        )


@dataclass
class Links:
    """A pool's connections, the most important first, and the hosts whose connections are unknown."""

    found: list[Link] = field(default_factory=list)
    unknown: list[Unknown] = field(default_factory=list)


class _Group(NamedTuple):
    """Hosts of equal security settings, and the servers that they name."""

    hosts: list[Host]
    collectors: tuple[Host, ...]
    brokers: tuple[Host, ...]
    credds: tuple[Host, ...]


@remembered
def links_of(pool: Pool) -> Links:
    links = Links()
    groups = _groups(pool, links)
    for source in (_advertising, _negotiating, _claiming, _using, _brokering, _fetching_passwords):
        for group in groups:
            try:
                # Negotiating here keeps missing evidence to the hosts that it concerns.
                links.found += [link for link in source(group, groups) if link.negotiated]
            except UnknownEvidence as missing:
                links.unknown.append(Unknown(str(missing), group.hosts))
    links.found.sort(key=_importance)
    return links


def _importance(link: Link) -> tuple[int, ...]:
    return -link.severity, link.local, bool(link.other_levels), _ORDER.index(link.client_daemon)


def masters_sharing(pool: Pool, method: str) -> Iterator[Link]:
    """The links from masters to collectors on other hosts, where both sides list the method."""
    for link in links_of(pool).found:
        if link.level == "ADVERTISE_MASTER" and not link.local and method in link.negotiated.common_methods:
            yield link


def unseen_tokens(pool: Pool) -> Iterator[Unknown]:
    """Live hosts that may use tokens, which the collecting account could not read."""
    for link in masters_sharing(pool, "TOKEN"):
        if link.client.credentials.tokens is None and link.clients[0].basis is Basis.LIVE:
            yield Unknown("the host's tokens could not be read", link.clients)


def _groups(pool: Pool, links: Links) -> list[_Group]:
    @cache
    def named(text: str, subsystem: str) -> tuple[Host, ...]:
        hosts = dict.fromkeys(map(pool.find, split_list(text)))
        return tuple(host for host in hosts if host and host.runs(subsystem) and host not in pool.unread)

    def servers(host: Host, knob: str, subsystem: str, daemon: str) -> tuple[Host, ...]:
        text = host.seen_by(daemon)[knob].expanded
        if text and text.lstrip().startswith(_THIS_HOST):
            return (host,) * host.runs(subsystem)
        return named(text, subsystem) if text else ()

    grouped: dict[tuple[object, tuple[Host, ...], tuple[Host, ...], tuple[Host, ...]], list[Host]] = {}
    strays = []
    for host in pool.hosts:
        collectors = servers(host, "COLLECTOR_HOST", "COLLECTOR", "MASTER")
        if not collectors:
            strays.append(host)
        daemon = _main_daemon(host)
        brokers = servers(host, "CCB_ADDRESS", "COLLECTOR", daemon)
        credds = servers(host, "CREDD_HOST", "CREDD", daemon) if host.is_windows else ()
        try:
            grouped.setdefault((security_profile(host), collectors, brokers, credds), []).append(host)
        except UnknownEvidence as missing:
            links.unknown.append(Unknown(str(missing), [host]))
    if strays:
        links.unknown.append(Unknown("the host's collector is not among the hosts that were read", strays))
    return [_Group(hosts, *key[1:]) for key, hosts in grouped.items()]


def _main_daemon(host: Host) -> str:
    return "STARTD" if "STARTD" in host.roles else "SCHEDD" if "SCHEDD" in host.roles else "MASTER"


def _advertising(group: _Group, groups: list[_Group]) -> Iterator[Link]:
    for daemon, effect in (
        ("STARTD", "the slots drop out of the pool and get no jobs"),
        ("SCHEDD", "the queue drops out of the pool and its jobs stay idle"),
        ("MASTER", "the host drops out of the pool"),
    ):
        for collector in group.collectors if group.hosts[0].runs(daemon) else ():
            yield from _between(daemon, group.hosts, "COLLECTOR", [collector], f"ADVERTISE_{daemon}", effect)


def _negotiating(group: _Group, groups: list[_Group]) -> Iterator[Link]:
    first = group.hosts[0]
    if not first.runs("NEGOTIATOR"):
        return
    daemons = ["SCHEDD"]
    if _flag(first, "NEGOTIATOR", "NEGOTIATOR_INFORM_STARTD", False):
        daemons.append("STARTD")
    servers = [("COLLECTOR", [collector]) for collector in group.collectors]
    servers += [(daemon, other.hosts) for daemon in daemons for other in _neighbours(group, groups, daemon)]
    for daemon, hosts in servers:
        effect = "jobs may never be matched"
        yield from _between("NEGOTIATOR", group.hosts, daemon, hosts, "NEGOTIATOR", effect, Severity.WARNING)


def _claiming(group: _Group, groups: list[_Group]) -> Iterator[Link]:
    knob, effect = "SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION", "matched jobs never start"
    if not group.hosts[0].runs("SCHEDD"):
        return
    by_match = _flag(group.hosts[0], "SCHEDD", knob, True)
    for other in _neighbours(group, groups, "STARTD"):
        if not (by_match and _flag(other.hosts[0], "STARTD", knob, True)):
            yield from _between("SCHEDD", group.hosts, "STARTD", other.hosts, "DAEMON", effect)


def _using(group: _Group, groups: list[_Group]) -> Iterator[Link]:
    if not group.hosts[0].runs("SCHEDD"):
        return
    yield Link("SUBMIT", group.hosts, "SCHEDD", group.hosts, "WRITE", "no job can be submitted", local=True)
    for collector in group.collectors:
        effect = "users cannot see the pool"
        yield from _between("TOOL", group.hosts, "COLLECTOR", [collector], "READ", effect, Severity.WARNING)


def _brokering(group: _Group, groups: list[_Group]) -> Iterator[Link]:
    daemon, effect = _main_daemon(group.hosts[0]), "it cannot be reached through its CCB broker"
    for broker in group.brokers:
        # A daemon that may advertise may also register.
        levels = ADVERTISING if version_of(broker) >= (9, 0, 0) else ()
        for link in _between(daemon, group.hosts, "COLLECTOR", [broker], "DAEMON", effect):
            if not link.local:
                yield replace(link, other_levels=levels)


def _fetching_passwords(group: _Group, groups: list[_Group]) -> Iterator[Link]:
    effect = "run_as_owner jobs may not start"
    for credd in group.credds:
        for daemon in filter(group.hosts[0].runs, ("STARTD", "SCHEDD")):
            for link in _between(daemon, group.hosts, "CREDD", [credd], "DAEMON", effect, Severity.WARNING):
                # credd-auth-mismatch judges a startd's methods and identity.
                failure = link.negotiated.failure
                if daemon == "SCHEDD" or failure in (Failure.LEVEL_CONFLICT, Failure.NO_CIPHER):
                    yield link


def _neighbours(group: _Group, groups: list[_Group], daemon: str) -> Iterator[_Group]:
    collectors = set(group.collectors)
    return (
        other for other in groups if other.hosts[0].runs(daemon) and collectors.intersection(other.collectors)
    )


def _between(
    client: str,
    clients: list[Host],
    server: str,
    servers: list[Host],
    level: str,
    effect: str,
    severity: Severity = Severity.ERROR,
) -> Iterator[Link]:
    is_among = len(servers) == 1 and clients[0].runs(server) and servers[0] in clients
    remote = [host for host in clients if host is not servers[0]] if is_among else clients
    if remote:
        yield Link(client, remote, server, servers, level, effect, severity)
    if len(remote) < len(clients):
        # The daemons under one master share a session, and so skip the handshake.
        has_family = (servers[0].version or (9, 0, 0)) >= (9, 0, 0)
        if client == "TOOL" or not _flag(servers[0], server, "SEC_USE_FAMILY_SESSION", has_family):
            yield Link(client, servers, server, servers, level, effect, severity, local=True)


def _flag(host: Host, daemon: str, knob: str, default: bool) -> bool:
    setting = host.seen_by(daemon)[knob]
    flag = None if setting.expanded is None else as_flag(setting, default)
    return default if flag is None else flag
