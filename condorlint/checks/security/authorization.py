"""Servers whose allow and deny lists shut out the pool's own processes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from condorlint.checks import Marked, Observed, On, Problem, Result, Unknown, config_check, pool_check
from condorlint.checks.security.links import Link, links_of, unseen_tokens
from condorlint.condor.security import Access, Failure, authorize, peer_of, security_profile
from condorlint.condor.security.access import EVERYONE
from condorlint.condor.security.policy import version_of
from condorlint.condor.values import as_flag
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Setting

RULE = "authorization-missing"
_FORMER_DAEMON_LIST = re.compile(r"ALLOW_WRITE_(COLLECTOR|STARTD)", re.I)


@pool_check(RULE, yields_to=("upgrade-password-identity", "hostallow-ignored"))
def peers_refused(pool: Pool) -> Iterator[Result]:
    links = links_of(pool)
    yield from links.unknown
    yield from unseen_tokens(pool)
    names = frozenset(host.full_hostname for host in pool.hosts)
    first_of: dict[tuple[Host, str], Problem] = {}
    for link in links.found:
        access = link.server.access
        # allow-entry-never-matches names the cause.
        if link.negotiated.connects is False or any(entry.flaw for entry in access.allowed):
            continue
        setting, refused = _refused(link, names)
        if not refused:
            continue
        if link.servers[0].basis is not Basis.LIVE and not _has_lists(link.servers[0]):
            yield Unknown(
                "the config tree has no allow list, so the package's files are missing", link.servers
            )
            continue
        problem = _refusal(link, setting, refused, pool)
        first = first_of.setdefault((link.servers[0], setting.name.upper()), problem)
        # Later links add their clients to the first one's finding.
        yield Problem(first.message, first.blame, problem.context, severity=first.severity, fix=first.fix)


def _refused(link: Link, names: frozenset[str]) -> tuple[Setting, Sequence[Host]]:
    verdict = authorize(link.negotiated, link.client, link.server, None)
    setting = verdict.server_setting
    if verdict.connects is not None or link.local or not _names_hosts(link.server.access):
        return setting, link.clients if verdict.connects is False else ()
    refused = []
    for host in link.clients:
        verdict = authorize(link.negotiated, link.client, link.server, peer_of(host, names))
        if verdict.failure is Failure.DENIED:
            setting = verdict.server_setting
            refused.append(host)
    return setting, refused


def _refusal(link: Link, setting: Setting, refused: Sequence[Host], pool: Pool) -> Problem:
    access, severity = link.server.access, link.severity
    identities = sorted({each.identity for each in link.negotiated.attempts if each.identity})
    fix = f"Add the peers to {setting.name}, as user@domain or user@domain/host."
    if setting == link.server.policy.methods.setting:
        reason = "the two sides share no authentication method, and the allow list needs an identity"
        fix = "List one method on both sides."
    elif not setting:
        reason = f"{setting.name} is not set, and nothing else grants {link.level} access"
        fix = f"Set {setting.name} to the identities that need it, such as condor@$(TRUST_DOMAIN)."
    elif setting == access.deny:
        reason, fix = f"{setting.name} shuts them out", f"Narrow {setting.name}."
        severity = severity if setting.value in EVERYONE else Severity.WARNING
    elif any(entry.host != "*" for entry in access.allowed):
        reason, severity = f"no entry of {setting.name} fits the client's identity and host", Severity.WARNING
    else:
        reason = f"no entry of {setting.name} fits the client's identity"
        if any(pool.find(entry.user.partition("@")[2]) for entry in access.allowed):
            reason += "; what follows an @ is the user's domain, not a host"
    return Problem(
        f"Connections {link.route} are refused, so {link.effect}: {reason}.",
        blame=[link.on_servers(setting)],
        context=[Observed("connects as", " or ".join(identities) or "(identity unknown)", "", refused)],
        severity=severity,
        fix=fix,
    )


def _names_hosts(access: Access) -> bool:
    entries = (*access.allowed, *access.denied)
    return any(entry.host != "*" for entry in entries) or any(map(_names_hosts, access.implied_by))


def _has_lists(host: Host) -> bool:
    return any("ALLOW_" in setting.name.upper() for _, setting in host.configured())


@pool_check(RULE)
def host_name_as_domain(pool: Pool) -> Iterator[Problem]:
    """Only where no token or map file can give out such an identity."""
    suspects = [
        (link, entry)
        for link in links_of(pool).found
        if link.server.access.allow.is_site_written and not link.server.maps_names
        for entry in link.server.access.allowed
        if "@" in entry.text and "/" not in entry.text and pool.find(entry.user.partition("@")[2])
    ]
    if not suspects:
        return
    held = [profile.credentials.tokens for profile in set(map(security_profile, pool.hosts))]
    subjects = {token.subject.lower() for tokens in held for token in tokens or ()}
    domains = {
        (host.config[knob].expanded or "").lower()
        for host in pool.hosts
        for knob in ("UID_DOMAIN", "TRUST_DOMAIN")
    }
    for link, entry in suspects:
        user, _, domain = entry.user.lower().partition("@")
        methods = set(link.server.policy.methods.names)
        if domain in domains or methods & {"NTSSPI", "KERBEROS", "CLAIMTOBE"}:
            continue
        if "TOKEN" in methods and (None in held or any(each.endswith(f"@{domain}") for each in subjects)):
            continue
        if not _refused(link, frozenset())[1]:
            yield Problem(
                f"The entry {entry.text} lets nobody in: what follows an @ is the user's domain, not a host.",
                blame=[On(link.servers, link.server.access.allow.name, link.server_daemon)],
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
