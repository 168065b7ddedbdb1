"""Hosts whose security differs only in their own names, addresses and token subjects."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from condorlint.condor.own_names import OWN_NAME_MACROS, OwnNames
from condorlint.condor.security.credentials import credentials_of
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.settings import NO_CONFIG, Setting

_POLICY_KNOB = re.compile(
    r"SEC_\w+_(?:AUTHENTICATION|ENCRYPTION|INTEGRITY|NEGOTIATION|METHODS|FAMILY_SESSION)$"
    r"|LEGACY_ALLOW_SEMANTICS|USE_POOL_USERNAME|NEGOTIATOR_INFORM_STARTD|CERTIFICATE_MAPFILE$"
    r"|AUTH_SSL_REQUIRE_"
)
_NAMING_KNOB = re.compile(r"(?:^|\.)(?:ALLOW_|DENY_|AUTH_SSL_(?:CLIENT|SERVER)_C|UID_DOMAIN$|TRUST_DOMAIN$)")
_OWN_MACRO = re.compile(rf"\$\((?:{'|'.join(OWN_NAME_MACROS)})\)", re.I)
_LONG_LIST = 1000


@dataclass(frozen=True, eq=False)
class SecurityProfile:
    """Stands for hosts of equal security; with `has_own_domain`, TRUST_DOMAIN holds each one's own name."""

    has_own_domain: bool


@remembered
def security_profile(host: Host) -> SecurityProfile:
    """One object for all hosts that can stand for each other in a handshake, apart from who they are."""
    config, credentials = host.config, credentials_of(host)
    # Others name a collector, in their lists and as their trust domain, so its name is not its own affair.
    names = OwnNames(NO_CONFIG if host.runs("COLLECTOR") else config)

    def masked(text: str | None) -> str | None:
        return text and names.blank(text)

    settings: list[Hashable] = []
    for view, setting in host.configured():
        names_hosts = _names_hosts(setting.name)
        if names_hosts is None:
            continue
        if (
            names_hosts
            and not _lists_many_hosts(setting)
            and (text := masked(setting.expanded)) != setting.expanded
        ):
            settings.append((view.subsystem, setting.name, text, setting.origin))
        else:
            settings.append((view.subsystem, setting))
    domain = masked(config["TRUST_DOMAIN"].expanded)
    tokens = credentials.tokens and frozenset([(each.issuer, each.key_id) for each in credentials.tokens])
    key = (
        host.version,
        host.os,
        host.basis,
        tuple(settings),
        domain,
        masked(config["UID_DOMAIN"].expanded),
        tuple([(each.name, each.subsystem, each.local_name) for each in host.daemons.values()]),
        tokens,
        credentials[1:],
    )
    return _profile_for(key, domain != config["TRUST_DOMAIN"].expanded)


@lru_cache(maxsize=16384)
def _profile_for(key: Hashable, has_own_domain: bool) -> SecurityProfile:
    return SecurityProfile(has_own_domain)


def _lists_many_hosts(setting: Setting) -> bool:
    """Whether this is a long list that names the host among many, and so is the same on all of them."""
    return len(setting.expanded or "") > _LONG_LIST and not _OWN_MACRO.search(setting.raw[-_LONG_LIST:])


@lru_cache(maxsize=8192)
def _names_hosts(knob: str) -> bool | None:
    """Whether the knob's value names hosts, or None for a knob that plays no part in a handshake."""
    if _POLICY_KNOB.search(knob.upper()):
        return False
    return True if _NAMING_KNOB.search(knob.upper()) else None
