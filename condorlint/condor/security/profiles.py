"""Hosts whose security differs only in their own names, addresses and token subjects."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from condorlint.condor.security.credentials import Credentials, read_credentials
from condorlint.model.host import Host
from condorlint.model.settings import Setting

_POLICY_KNOB = re.compile(
    r"SEC_\w+_(?:AUTHENTICATION|ENCRYPTION|INTEGRITY|NEGOTIATION|METHODS|FAMILY_SESSION)$"
    r"|LEGACY_ALLOW_SEMANTICS|USE_POOL_USERNAME|NEGOTIATOR_INFORM_STARTD|CERTIFICATE_MAPFILE$"
)
_NAMING_KNOB = re.compile(r"(?:^|\.)(?:ALLOW_|DENY_|UID_DOMAIN$|TRUST_DOMAIN$)")
_OWN_KNOBS = ("FULL_HOSTNAME", "IP_ADDRESS", "IPV4_ADDRESS", "IPV6_ADDRESS", "HOSTNAME")
_OWN_MACRO = re.compile(rf"\$\((?:{'|'.join(_OWN_KNOBS)})\)", re.I)
_OWN = "\0"
_LONG_LIST = 1000


@dataclass(frozen=True, eq=False)
class SecurityProfile:
    """Compared by identity. With `has_own_domain`, TRUST_DOMAIN holds each host's own name."""

    has_own_domain: bool


class Standing(NamedTuple):
    profile: SecurityProfile
    credentials: Credentials


_OF_HOST: WeakKeyDictionary[Host, Standing] = WeakKeyDictionary()
_SHARED: WeakValueDictionary[Hashable, SecurityProfile] = WeakValueDictionary()


def security_profile(host: Host) -> SecurityProfile:
    """One host of a profile can stand for the others in a handshake, up to who it is."""
    return (_OF_HOST.get(host) or _standing(host)).profile


def credentials_of(host: Host) -> Credentials:
    return (_OF_HOST.get(host) or _standing(host)).credentials


def _standing(host: Host) -> Standing:
    config, credentials = host.config, read_credentials(host)
    # Others name a collector, in their lists and as their trust domain, so its name is not its own affair.
    own = () if host.runs("COLLECTOR") else _OWN_KNOBS
    names = [text for knob in own if (text := config[knob].expanded)]

    def masked(text: str | None) -> str | None:
        for name in names if text else ():
            if text and name in text:
                text = text.replace(name, _OWN)
        return text

    settings: list[Hashable] = []
    for view, setting in host.configured():
        names_hosts = _names_hosts(setting.name)
        if names_hosts is None:
            continue
        if names_hosts and not _is_roster(setting) and (text := masked(setting.expanded)) != setting.expanded:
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
    profile = _SHARED.get(key)
    if profile is None:
        profile = _SHARED[key] = SecurityProfile(_OWN in (domain or ""))
    standing = _OF_HOST[host] = Standing(profile, credentials)
    return standing


def _is_roster(setting: Setting) -> bool:
    """A long list that names the host among many others is the same on all of them."""
    return len(setting.expanded or "") > _LONG_LIST and not _OWN_MACRO.search(setting.raw[-_LONG_LIST:])


@lru_cache(maxsize=8192)
def _names_hosts(knob: str) -> bool | None:
    """None for a knob that plays no part in a handshake."""
    if _POLICY_KNOB.search(knob.upper()):
        return False
    return True if _NAMING_KNOB.search(knob.upper()) else None
