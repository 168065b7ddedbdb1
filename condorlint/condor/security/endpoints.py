"""One side of a connection."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from condorlint.condor.security.access import Access, read_access
from condorlint.condor.security.credentials import Credentials, credentials_of
from condorlint.condor.security.policy import CLIENT, Policy, Requirement, read_policy, version_of
from condorlint.condor.security.profiles import SecurityProfile, security_profile
from condorlint.condor.values import as_flag
from condorlint.model.host import Host, Version
from condorlint.model.remembering import remembered
from condorlint.model.settings import Config, Setting

# From here on, encryption and integrity no longer bring authentication with them.
KEYS_WITHOUT_AUTHENTICATION = (23, 10, 1)
TOOLS = ("TOOL", "SUBMIT")


class SslSetup(NamedTuple):
    """What the site has set up for SSL on one side. The defaults name files that most hosts lack."""

    has_certificate: bool
    has_authorities: bool
    # A client without a certificate, or one that the map file lacks, goes on to the next method.
    is_strict: bool


def _ssl_setup(view: Config, level: str) -> SslSetup:
    def is_set(part: str) -> bool:
        setting = view[f"AUTH_SSL_{'CLIENT' if level == CLIENT else 'SERVER'}_{part}"]
        return setting.is_configured and bool(setting.raw)

    demands = (as_flag(view[f"AUTH_SSL_REQUIRE_CLIENT_{part}"], False) for part in ("CERTIFICATE", "MAPPING"))
    return SslSetup(is_set("CERTFILE"), is_set("CAFILE") or is_set("CADIR"), set(demands) != {False})


@dataclass(frozen=True, eq=False)
class Endpoint:
    level: str
    version: Version
    policy: Policy
    access: Access
    credentials: Credentials
    trust_domain: Setting
    uid_domain: Setting
    # A map file can turn a name into another, unless IDTOKENS or PASSWORD gave it.
    maps_names: bool
    ssl: SslSetup

    @property
    def demands_authentication(self) -> bool:
        policy = self.policy
        implying = (policy.encryption, policy.integrity) if self.version < KEYS_WITHOUT_AUTHENTICATION else ()
        return any(feature.level is Requirement.REQUIRED for feature in (policy.authentication, *implying))


@remembered
def _first_endpoints(profile: SecurityProfile) -> dict[tuple[str, str], Endpoint]:
    """The endpoint of the first host that was asked about, by daemon and level."""
    return {}


def endpoint(host: Host, daemon: str, level: str) -> Endpoint:
    """A daemon (or TOOL, SUBMIT, STARTER or SHADOW) as it serves a level, or as it connects with CLIENT."""
    known = _first_endpoints(security_profile(host))
    view, version = host.seen_by(daemon), version_of(host)
    # A tool uses its user's credentials.
    credentials = Credentials() if level == CLIENT and daemon in TOOLS else credentials_of(host)
    own = credentials, view["TRUST_DOMAIN"], view["UID_DOMAIN"]
    first = known.get((daemon, level))
    if first is None:
        policy, access = read_policy(host, view, level), read_access(view, level, version)
        maps_names = view["CERTIFICATE_MAPFILE"].is_configured
        first = Endpoint(level, version, policy, access, *own, maps_names, _ssl_setup(view, level))
        known[daemon, level] = first
    access = _as_in(view, first.access)
    if access is first.access and own == (first.credentials, first.trust_domain, first.uid_domain):
        return first
    return replace(first, access=access, credentials=own[0], trust_domain=own[1], uid_domain=own[2])


def _as_in(view: Config, access: Access) -> Access:
    """The same knobs on another host of the profile, where they may hold its own name."""
    allow, deny = (view[each.name] if each.expanded else each for each in (access.allow, access.deny))
    above = tuple(_as_in(view, each) for each in access.implied_by)
    if (allow, deny, above) == (access.allow, access.deny, access.implied_by):
        return access
    return replace(access, allow=allow, deny=deny, implied_by=above)
