"""Whether an authentication method works between two endpoints, and the identity that it yields."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from condorlint.condor.security.credentials import credentials_of
from condorlint.condor.security.endpoints import Endpoint
from condorlint.model.facts import Token
from condorlint.model.host import Host
from condorlint.model.secrets import is_same_secret

PASSWORD_IDENTITY = "condor@password"
NEW_PASSWORD_IDENTITY_SINCE = (23, 9, 0)


class Attempt(NamedTuple):
    """One method's result, with None for what depends on something that is not collected."""

    method: str
    works: bool | None
    identity: str | None = None


class TokenFault(Enum):
    NO_TOKEN = auto()
    WRONG_ISSUER = auto()
    SERVER_LACKS_KEY = auto()
    KEYS_DIFFER = auto()


def attempt(method: str, client: Endpoint, server: Endpoint, local: bool) -> Attempt:
    works: bool | None = None
    identity = None
    if method == "TOKEN":
        outcome = token_attempt(client, server)
        works, identity = (False, None) if isinstance(outcome, TokenFault) else outcome[1:]
    elif method == "PASSWORD":
        ours, theirs = client.credentials.password, server.credentials.password
        works = is_same_secret(ours, theirs) if ours and theirs else None
        is_recent = min(client.version, server.version) >= NEW_PASSWORD_IDENTITY_SINCE
        identity = PASSWORD_IDENTITY if is_recent else f"condor_pool@{client.uid_domain.value}"
    elif method == "SSL":
        works = False if server.credentials.lacks_certificate else _is_set_up_for_ssl(client, server) or None
    elif method == "FS":
        works = local
    elif method in ("CLAIMTOBE", "ANONYMOUS"):
        works = True
    return Attempt(method, works, identity)


def _is_set_up_for_ssl(client: Endpoint, server: Endpoint) -> bool:
    """Whether each side can verify the certificate that the other shows. A client need not show one."""
    ours, theirs = client.ssl, server.ssl
    is_accepted = (theirs.has_authorities or not ours.has_certificate) and not theirs.is_strict
    return theirs.has_certificate and ours.has_authorities and is_accepted and not ours.is_strict


def token_attempt(client: Endpoint, server: Endpoint) -> Attempt | TokenFault:
    """The result of TOKEN, which takes a token of the right issuer and key name to be validly signed."""
    tokens, domain = client.credentials.tokens, server.trust_domain.value
    if tokens is None or not domain or "," in domain:
        return Attempt("TOKEN", None)
    accepted = None if server.credentials.keys is None else dict(server.credentials.keys)
    issued = [token for token in tokens if token.issuer == domain]
    if any(accepted is None or token.key_id in accepted for token in issued):
        return Attempt("TOKEN", accepted is not None or None, token_identity(tokens, server))

    # Without a token, a client signs one for itself with a key of the server's trust domain.
    own_keys = client.credentials.keys
    if client.trust_domain.value == domain and own_keys != ():
        if own_keys is None or accepted is None:
            return Attempt("TOKEN", None)
        for name, digest in own_keys:
            if name in accepted:
                same = is_same_secret(digest, accepted[name])
                return TokenFault.KEYS_DIFFER if same is False else Attempt("TOKEN", same)
        return TokenFault.SERVER_LACKS_KEY
    if issued:
        return TokenFault.SERVER_LACKS_KEY
    return TokenFault.WRONG_ISSUER if tokens or own_keys else TokenFault.NO_TOKEN


def token_identity(tokens: tuple[Token, ...], server: Endpoint) -> str | None:
    """The subject of the tokens that the server accepts, or None unless they agree on one."""
    keys, domain = server.credentials.keys, server.trust_domain.value
    subjects = {
        token.subject
        for token in tokens
        if token.issuer == domain and (keys is None or token.key_id in dict(keys))
    }
    subject = subjects.pop() if len(subjects) == 1 else ""
    return subject if "@" in subject else None


def identity_of(host: Host, daemon: str, tried: Attempt, server: Endpoint) -> str | None:
    """The identity that `tried` gives to another host of the client's profile."""
    if tried.identity is not None and tried.method == "TOKEN":
        return token_identity(credentials_of(host).tokens or (), server)
    if tried.identity not in (None, PASSWORD_IDENTITY) and tried.method == "PASSWORD":
        return f"condor_pool@{host.seen_by(daemon)['UID_DOMAIN'].value}"
    return tried.identity
