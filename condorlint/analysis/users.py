"""Under which identities a host's users reach its schedd, and whether they may submit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.mapped_identities import MAPPED_METHODS, mapped_identity
from condorlint.analysis.maps import identity_map
from condorlint.condor.security import CLIENT, Access, Endpoint, endpoint, negotiate, peer_of
from condorlint.model.host import Basis, Host
from condorlint.model.settings import Setting

ANY_USER = "someone"
# The accounts of HTCondor and of the system, which run no one's jobs.
SERVICE_ACCOUNTS = ("condor", "condor_pool", "root", "administrator", "system")
# These need no more of a user than to be logged in.
LOGIN_METHODS = ("FS", "FS_REMOTE", "MUNGE", "CLAIMTOBE", "NTSSPI")
# A Windows domain that no list names.
_ANY_NETBIOS_DOMAIN = "DOMAIN"
_MOST_NAMES = 50


class Login(NamedTuple):
    """A way in which a user authenticates, with None for an identity that cannot be told."""

    method: str
    identity: str | None


def refusing_list(host: Host, daemon: str, user: str | None = None) -> Setting | None:
    """The list by which the schedd surely refuses this account of its host, or without one every user."""
    access, peer = endpoint(host, daemon, "WRITE").access, peer_of(host)
    if access.permits(None, peer) or not has_lists(host):
        return None
    # HTCondor's own templates name the account of the daemons, which a config tree does not tell.
    if access.allow.origin.template and not access.denied and host.basis is not Basis.LIVE:
        return None
    names = [user] if user else _likely_users(host, daemon, access)
    identities = [login.identity for name in names for login in logins(host, daemon, name)]
    if not identities or len(names) >= _MOST_NAMES:
        return None
    if any(access.permits(identity, peer) is not False for identity in identities):
        return None
    return access.deny if access.denies(identities[0], peer) else access.allow


def has_lists(host: Host) -> bool:
    """Whether the lists are known, which they are not in a config tree without the package's files."""
    return host.basis is Basis.LIVE or any("ALLOW_" in each.name.upper() for _, each in host.configured())


def logins(host: Host, daemon: str, user: str) -> list[Login]:
    """The ways in which `condor_submit` may authenticate an account of the host, up to one that always works."""
    server = endpoint(host, daemon, "WRITE")
    agreed = negotiate(endpoint(host, "SUBMIT", CLIENT), server, local=True, must_authenticate=True)
    found: list[Login] = []
    for method in agreed.common_methods:
        found += (Login(method, each) for each in _identities(host, daemon, server, method, user))
        if method in LOGIN_METHODS:
            break
    return found


def with_domain(identity: str, server: Endpoint) -> str:
    """A map's result as the lists see it."""
    return identity if "@" in identity else f"{identity}@{server.uid_domain.value}"


def _identities(host: Host, daemon: str, server: Endpoint, method: str, user: str) -> Iterator[str | None]:
    if method == "PASSWORD":
        return  # Only root can read the pool's password.
    if method not in LOGIN_METHODS:
        # A token, ticket or certificate may bear any name.
        yield mapped_identity(host, daemon, method) if method in MAPPED_METHODS else None
        return
    names = (
        [f"{user}@{domain}" for domain in _netbios_domains(server.access)] if method == "NTSSPI" else [user]
    )
    for name in names:
        mapped = identity_map(host, daemon).look_up(method, name)
        yield None if mapped is None else with_domain(mapped if isinstance(mapped, str) else name, server)


def windows_service_identity(server: Endpoint) -> str | None:
    """A stand-in for the name that NTSSPI gives a daemon, or None if an entry may fit the real one."""
    domains = {user.lower().partition("@")[2] for user in _user_parts(server.access)}
    may_fit = any("." not in domain and domain != "password" for domain in domains)
    return None if may_fit or server.maps_names else f"ACCOUNT@{_ANY_NETBIOS_DOMAIN}"


def _netbios_domains(access: Access) -> set[str]:
    """The domains that NTSSPI may give: short names, never those of DNS. The probe cannot tell which."""
    named = (user.partition("@")[2].replace("*", "x") for user in _user_parts(access))
    return {_ANY_NETBIOS_DOMAIN, *(domain for domain in named if domain and "." not in domain)}


def _likely_users(host: Host, daemon: str, access: Access) -> list[str]:
    """An account that nothing names, and those that the lists or the map do."""
    named = [user.partition("@")[0].replace("*", ANY_USER) for user in _user_parts(access)]
    for each in identity_map(host, daemon).lines:
        if each.line.method.text.upper() in LOGIN_METHODS:
            named += re.findall(r"[A-Za-z][\w-]*", each.line.principal.text)
    users = (name for name in dict.fromkeys((ANY_USER, *named)) if name.lower() not in SERVICE_ACCOUNTS)
    return list(users)[:_MOST_NAMES]


def _user_parts(access: Access) -> Iterator[str]:
    yield from (entry.user for entry in access.allowed)
    for above in access.implied_by:
        yield from _user_parts(above)
