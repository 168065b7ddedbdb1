"""One side of a connection, shared by all hosts whose security settings and credentials are equal."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from condorlint.condor.security.access import Access, read_access
from condorlint.condor.security.policy import CLIENT, Policy, Requirement, read_policy, version_of
from condorlint.model.facts import FileKind, Token
from condorlint.model.host import Basis, Host, Version
from condorlint.model.patterns import regex
from condorlint.model.records import record
from condorlint.model.settings import Config, Setting

POOL_KEY = "POOL"
# From here on, encryption and integrity no longer bring authentication with them.
KEYS_WITHOUT_AUTHENTICATION = (23, 10, 0)
_SECURITY_KNOB = regex(r"SEC_|ALLOW_|DENY_|_DOMAIN$|MAPFILE$|USE_POOL_USERNAME")
_TOOLS = ("TOOL", "SUBMIT")


class Credentials(NamedTuple):
    """None where they could not be seen. `keys` pairs each signing key's name with its digest."""

    tokens: tuple[Token, ...] | None = None
    keys: tuple[tuple[str, str], ...] | None = None
    password: str | None = None


@record(eq=False)
class Endpoint:
    level: str
    version: Version
    policy: Policy
    access: Access
    credentials: Credentials
    trust_domain: Setting
    uid_domain: Setting
    # A map file can turn any authenticated name into another.
    maps_names: bool

    @property
    def demands_authentication(self) -> bool:
        policy = self.policy
        implying = (policy.encryption, policy.integrity) if self.version < KEYS_WITHOUT_AUTHENTICATION else ()
        return any(feature.level is Requirement.REQUIRED for feature in (policy.authentication, *implying))


@dataclass(eq=False)
class SecurityProfile:
    credentials: Credentials
    endpoints: dict[tuple[str, str], Endpoint] = field(default_factory=dict)


_OF_HOST: WeakKeyDictionary[Host, SecurityProfile] = WeakKeyDictionary()
_SHARED: WeakValueDictionary[Hashable, SecurityProfile] = WeakValueDictionary()


def security_profile(host: Host) -> SecurityProfile:
    """The same object for hosts whose endpoints are all equal."""
    profile = _OF_HOST.get(host)
    if profile is None:
        credentials = _credentials(host)
        settings = frozenset(
            (view.subsystem, setting) for view, setting in host.configured() if _is_security(setting.name)
        )
        domains = host.config["TRUST_DOMAIN"].expanded, host.config["UID_DOMAIN"].expanded
        daemons = tuple((each.name, each.subsystem, each.local_name) for each in host.daemons.values())
        key = host.version, host.os, settings, domains, daemons, credentials
        profile = _OF_HOST[host] = _SHARED.setdefault(key, SecurityProfile(credentials))
    return profile


def endpoint(host: Host, daemon: str, level: str) -> Endpoint:
    """A daemon (or TOOL, SUBMIT, STARTER or SHADOW) as it serves a level, or as it connects with CLIENT."""
    profile = security_profile(host)
    found = profile.endpoints.get((daemon, level))
    if found is None:
        view, version = host.seen_by(daemon), version_of(host)
        found = profile.endpoints[daemon, level] = Endpoint(
            level,
            version,
            read_policy(host, view, level),
            read_access(view, level, version),
            # A tool uses its user's credentials.
            Credentials() if level == CLIENT and daemon in _TOOLS else profile.credentials,
            view["TRUST_DOMAIN"],
            view["UID_DOMAIN"],
            view["CERTIFICATE_MAPFILE"].is_configured,
        )
    return found


def key_paths(host: Host) -> dict[str, str] | None:
    """The signing keys' files by key name, or None when their folder could not be listed."""
    view = host.seen_by("MASTER")
    folder = _path(view, "SEC_PASSWORD_DIRECTORY")
    fact = host.files.get(folder)
    if fact is None or (fact.entries is None and fact.kind is not FileKind.MISSING):
        return None
    paths = {name: f"{folder}/{name}" for name in fact.entries or () if not name.startswith(".")}
    return {**paths, POOL_KEY: _path(view, "SEC_TOKEN_POOL_SIGNING_KEY_FILE") or f"{folder}/{POOL_KEY}"}


def _credentials(host: Host) -> Credentials:
    if host.basis is not Basis.LIVE or host.system is None:
        return Credentials()
    view, now = host.seen_by("MASTER"), host.system.clock
    tokens = host.system.tokens
    # These daemons look for tokens in a folder that the probe does not read.
    if tokens is None or not host.runs_as_root or _path(view, "SEC_TOKEN_DIRECTORY"):
        valid = None
    else:
        valid = tuple(
            Token("", token.issuer, token.key_id, token.subject)
            for token in tokens
            if token.expires is None or token.expires > now
        )
    password = host.files.get(_path(view, "SEC_PASSWORD_FILE"))
    return Credentials(valid, _keys(host), password.digest if password and not host.is_windows else None)


def _keys(host: Host) -> tuple[tuple[str, str], ...] | None:
    # On Windows the pool's key may be in the registry.
    paths = None if host.is_windows else key_paths(host)
    if paths is None:
        return None
    keys = []
    for name, path in sorted(paths.items()):
        fact = host.files.get(path)
        if fact is not None and fact.digest:
            keys.append((name, fact.digest))
        elif fact is None or fact.kind not in (FileKind.MISSING, FileKind.DIRECTORY):
            return None
    return tuple(keys)


def _path(view: Config, knob: str) -> str:
    return (view[knob].expanded or "").strip()


@lru_cache(maxsize=8192)
def _is_security(name: str) -> bool:
    return _SECURITY_KNOB.search(name.upper()) is not None
