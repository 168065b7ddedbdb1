"""The identities that certificates, SciTokens and Kerberos principals get, with None where that cannot be told."""

from __future__ import annotations

import re

from condorlint.analysis.maps import identity_map
from condorlint.condor.security.access import UNAUTHENTICATED
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.settings import Config

# A map file is not asked about IDTOKENS and PASSWORD.
MAPPED_METHODS = ("SSL", "SCITOKENS", "KERBEROS")
_NO_CERTIFICATE = "unauthenticated"
# The parts of a subject that OpenSSL and RFC 4514 spell alike.
_PLAIN_PART = re.compile(r"(?:CN|OU|O|L|ST|C|DC)=[\w .@*/-]+", re.ASCII)


def mapped_identity(server: Host, daemon: str, method: str, name: str | None = None) -> str | None:
    """The identity that a daemon gives to an authenticated name, or without one to every name."""
    view = server.seen_by(daemon)
    mapped = identity_map(server, daemon).look_up(method, name)
    if mapped is None or (method == "SCITOKENS" and view["SEC_SCITOKENS_PLUGIN_NAMES"]):
        return None
    if isinstance(mapped, str):
        return mapped if "@" in mapped else f"{mapped}@{view['UID_DOMAIN'].value}"
    if method == "KERBEROS":
        return _kerberos_identity(view, name) if name else None
    return UNAUTHENTICATED if name == _NO_CERTIFICATE else f"{method.lower()}@unmapped"


def authenticated_name(host: Host, daemon: str, method: str) -> str | None:
    """The name that a daemon proves to its peers."""
    view = host.seen_by(daemon)
    if method == "SSL":
        return _subject(host, view)
    # Otherwise the realm is in krb5.conf, which is not read.
    principal = view["KERBEROS_SERVER_PRINCIPAL"].value
    return principal if method == "KERBEROS" and "@" in principal else None


def _subject(host: Host, view: Config) -> str | None:
    """The subject of the client certificate, such as /O=Site/CN=ep1."""
    if as_flag(view["AUTH_SSL_USE_CLIENT_PROXY_ENV_VAR"]):
        return None
    if not (path := view["AUTH_SSL_CLIENT_CERTFILE"].value):
        return _NO_CERTIFICATE
    fact = host.files.get(path)
    # In a longer file the first may be a proxy, which goes by its issuer's subject.
    if fact is None or len(fact.certificates) != 1:
        return None
    parts = fact.certificates[0][0].split(",")
    return "/" + "/".join(reversed(parts)) if all(map(_PLAIN_PART.fullmatch, parts)) else None


def _kerberos_identity(view: Config, principal: str) -> str | None:
    if view["KERBEROS_MAP_FILE"]:
        return None
    name, _, realm = principal.rpartition("@")
    user, own_user = name.partition("/")[0], view["KERBEROS_SERVER_USER"].value
    is_service = user == (view["KERBEROS_SERVER_SERVICE"].value or "host")
    if is_service or (own_user and principal == view["KERBEROS_SERVER_PRINCIPAL"].value):
        user = own_user or "condor"
    return f"{user}@{realm}"
