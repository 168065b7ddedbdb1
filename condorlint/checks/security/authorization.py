"""Servers whose allow and deny lists shut out the pool's own processes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.users import has_lists, refusing_list
from condorlint.checks import (
    Evidence,
    Marked,
    Observed,
    On,
    Problem,
    Result,
    Unknown,
    config_check,
    pool_check,
)
from condorlint.checks.security.entries import user_domains
from condorlint.checks.security.links import Link, links_of, unseen_tokens
from condorlint.checks.security.refusals import Refusals, by_identity
from condorlint.condor.security import Access, Failure, credentials_of, handshake, peer_of
from condorlint.condor.security.access import EVERYONE, UNAUTHENTICATED
from condorlint.condor.security.handshakes import server_identity
from condorlint.condor.security.policy import version_of
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Setting

RULE = "authorization-missing"
_FORMER_DAEMON_LIST = re.compile(r"ALLOW_WRITE_(COLLECTOR|STARTD)", re.I)


@pool_check(RULE, uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def peers_refused(pool: Pool) -> Iterator[Result]:
    links = links_of(pool)
    yield from links.unknown
    yield from unseen_tokens(pool)
    refusals = Refusals(pool)
    first_of: dict[tuple[Host, str], Problem] = {}
    nameless_at: dict[tuple[str, str], str] = {}
    for link in links.found:
        # allow-entry-never-matches names the cause, and `users_shut_out` judges who may submit.
        if link.negotiated.connects is False or link.lists.is_flawed or link.client_daemon == "SUBMIT":
            continue
        setting, refused = refusals.on(link)
        if not refused:
            continue
        if not has_lists(link.servers[0]):
            reason = "the config tree has no allow list, so the package's files are missing"
            yield Unknown(reason, link.servers)
            continue
        is_nameless = _lacks_only_a_name(link, setting)
        switch = link.server.policy.authentication.setting
        # One missing switch fails every list that names identities.
        if is_nameless and nameless_at.setdefault((switch.name, switch.value), setting.name) != setting.name:
            continue
        # Later links add their clients to the first one's finding.
        cause = link.servers[0], setting.name.upper()
        first = first_of.get(cause) or first_of.setdefault(cause, _refusal(link, setting, pool))
        context: list[On | Observed] = [
            Observed("connects as", identity, "", hosts) for identity, hosts in by_identity(link, refused)
        ]
        if is_nameless:
            context.append(On(refused, link.client.policy.authentication.setting.name, link.client_daemon))
            context.append(link.on_servers(switch))
        elif any(each.method for each in link.negotiated.attempts):
            context.append(On(refused, link.client.policy.methods.setting.name, link.client_daemon))
        blame = [link.on_servers(setting)]
        if _passed_over(link):
            blame.append(link.on_servers(link.server.policy.methods.setting))
        yield Problem(first.message, blame, context, severity=first.severity, fix=first.fix)


def _lacks_only_a_name(link: Link, setting: Setting) -> bool:
    entries = link.lists.allowed if setting == link.lists.allow else ()
    if not entries or any(each.method for each in link.negotiated.attempts):
        return False
    return not any(entry.matches_user(UNAUTHENTICATED) for entry in entries)


def _passed_over(link: Link) -> tuple[str, ...]:
    """The methods that are never tried, because SSL comes before them and succeeds."""
    attempts, methods = link.negotiated.attempts, link.negotiated.common_methods
    return methods[methods.index("SSL") + 1 :] if [each[:2] for each in attempts] == [("SSL", True)] else ()


def _refusal(link: Link, setting: Setting, pool: Pool) -> Problem:
    access, severity = link.lists, link.severity
    fix = f"Add the peers to {setting.name}, as user@domain or user@domain/host."
    if not setting:
        reason = f"{setting.name} is not set, and nothing else grants {link.level} access"
        fix = f"Set {setting.name} to the identities that need it, such as condor@$(TRUST_DOMAIN)."
    elif later := _passed_over(link):
        reason = f"SSL succeeds before {later[0]} is tried, and gives an identity that {setting.name} refuses"
        fix = f"Put SSL last in {link.server.policy.methods.setting.name}, or map the peers' certificates."
        severity = Severity.WARNING
    elif setting == access.deny:
        reason, fix = f"{setting.name} shuts them out", f"Narrow {setting.name}."
        severity = severity if setting.value in EVERYONE else Severity.WARNING
    elif _lacks_only_a_name(link, setting):
        reason = f"{setting.name} names identities, and these connections do not authenticate"
        fix = "Set SEC_DEFAULT_AUTHENTICATION to REQUIRED on both sides."
    elif any(entry.host != "*" for entry in access.allowed):
        reason, severity = f"no entry of {setting.name} fits the client's identity and host", Severity.WARNING
    else:
        reason = f"no entry of {setting.name} fits the client's identity"
        if any(pool.find(entry.user.partition("@")[2]) for entry in access.allowed):
            reason += "; what follows an @ is the user's domain, not a host"
        if {each.method for each in link.negotiated.attempts} <= {"SSL", "SCITOKENS"}:
            fix = f"Map each peer to an identity of {setting.name}, in the server's CERTIFICATE_MAPFILE."
        elif [each.method for each in link.negotiated.attempts] == ["NTSSPI"]:
            reason += ", which with NTSSPI is a Windows account"
            fix = "Add the pool's method for daemons, such as IDTOKENS or PASSWORD, on both sides."
    return Problem(
        f"Connections {link.route} are refused, so {link.effect}: {reason}.", severity=severity, fix=fix
    )


@pool_check(RULE, uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def servers_distrusted(pool: Pool) -> Iterator[Problem]:
    remote = (link for link in links_of(pool).found if not link.local)
    with_lists = [link for link in remote if not link.client.access.permits(None)]
    names = frozenset(host.full_hostname for host in pool.hosts) if with_lists else frozenset()
    rejected: dict[tuple[Access, str | None, Host], list[Host]] = {}
    first_of: dict[tuple[Host, str], Link] = {}
    for link in with_lists:
        access, name = link.client.access, server_identity(link.client, link.negotiated)
        key = access, name, link.servers[0]
        if key not in rejected:
            rejected[key] = [h for h in link.servers if access.permits(name, peer_of(h, names)) is False]
        if not (servers := rejected[key]) or access.is_flawed:
            continue
        verdict = handshake(link.client, link.server, server_peer=peer_of(servers[0], names))
        if verdict.failure is Failure.DISTRUSTED:
            setting = verdict.client_setting
            first = first_of.setdefault((link.clients[0], setting.name), link)
            yield Problem(
                f"Connections {first.route} are broken off, so {first.effect}: the client's {setting.name} "
                "rejects the server.",
                blame=[link.on_clients(setting)],
                context=[On(servers, "FULL_HOSTNAME")],
                severity=Severity.WARNING,
                fix=f"Change {setting.name} so that it admits the pool's servers.",
            )


@pool_check(RULE, uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def host_name_as_domain(pool: Pool) -> Iterator[Problem]:
    """Entries with a host name as the user's domain, where no token or map file gives such an identity."""
    links = {(link.servers[0], link.lists.allow): link for link in reversed(links_of(pool).found)}
    suspects = [
        (link, entry)
        for link in links.values()
        if link.lists.allow.is_site_written and not link.server.maps_names
        for entry in link.lists.allowed
        if "@" in entry.text and "/" not in entry.text and pool.find(entry.user.partition("@")[2])
    ]
    if not suspects:
        return
    held = [credentials_of(host).tokens for host in pool.hosts]
    is_unseen, refusals = None in held, Refusals(pool)
    issued = {token.subject.lower().partition("@")[2] for tokens in held for token in tokens or ()}
    domains = user_domains(pool)
    for link, entry in suspects:
        user, _, domain = entry.user.lower().partition("@")
        methods = set(link.server.policy.methods.names)
        if domain in domains or methods & {"NTSSPI", "KERBEROS", "CLAIMTOBE"}:
            continue
        if "TOKEN" in methods and (is_unseen or domain in issued):
            continue
        if link.client_daemon == "SUBMIT" and refusing_list(link.servers[0], "SCHEDD") is not None:
            continue
        if not refusals.on(link)[1]:
            yield Problem(
                f"The entry {entry.text} lets nobody in: what follows an @ is the user's domain, not a host.",
                blame=[link.on_servers(link.lists.allow)],
                severity=Severity.WARNING,
                fix=f"To name a user on one host, write {user}@DOMAIN/{domain}.",
                subject=entry.text,
            )


@config_check(RULE)
def write_lists_of_daemons(host: Host) -> Iterator[Problem]:
    if version_of(host) < (8, 9, 0) or as_flag(host.config["LEGACY_ALLOW_SEMANTICS"]):
        return
    for _, setting in host.configured():
        match = _FORMER_DAEMON_LIST.fullmatch(setting.name)
        if match and setting.is_site_written and setting.raw and host.runs(match[1].upper()):
            yield Problem(
                f"{setting.name} no longer lets other daemons in; it grants WRITE access only.",
                blame=[Marked(setting, setting.name)],
                severity=Severity.INFO,
                fix=f"If it is meant for daemons, move the entries to ALLOW_DAEMON_{match[1].upper()}.",
            )
