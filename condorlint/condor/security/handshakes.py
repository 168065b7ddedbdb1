"""The verdict on one connection: the two policies are reconciled, the client authenticates, the lists decide."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from condorlint.condor.security.access import UNAUTHENTICATED
from condorlint.condor.security.endpoints import KEYS_WITHOUT_AUTHENTICATION, Endpoint
from condorlint.condor.security.entries import Peer
from condorlint.condor.security.identities import Attempt, attempt
from condorlint.condor.security.policy import Policy, Requirement
from condorlint.model.settings import Setting

_NO_SETTING = Setting.unset("")
_PROTECTION = ("encryption", "integrity")
_DEPENDENTS = {"negotiation": ("authentication", *_PROTECTION), "authentication": _PROTECTION}


class Failure(Enum):
    # One side's own settings are invalid, or contradict each other.
    BAD_POLICY = auto()
    LEVEL_CONFLICT = auto()
    NO_METHOD = auto()
    # There are common methods, and the tokens, keys or passwords fit none.
    NO_CREDENTIAL = auto()
    NO_CIPHER = auto()
    DENIED = auto()
    # The client's ALLOW_CLIENT or DENY_CLIENT rejects the server.
    DISTRUSTED = auto()


class Verdict(NamedTuple):
    connects: bool | None
    failure: Failure | None = None
    client_setting: Setting = _NO_SETTING
    server_setting: Setting = _NO_SETTING
    # The field of Policy that the failure is about.
    aspect: str = ""
    # The methods that both sides list and that can work over this distance, in the server's order.
    common_methods: tuple[str, ...] = ()
    # The ways in which the client may get through. The method is empty for going on unauthenticated.
    attempts: tuple[Attempt, ...] = ()
    cipher: str | None = None
    # Authentication is tried, and the connection goes on without it if it fails.
    prefers_identity: bool = False


def handshake(
    client: Endpoint,
    server: Endpoint,
    peer: Peer | None = None,
    local: bool = False,
    server_peer: Peer | None = None,
) -> Verdict:
    """The verdict on a connection from the host `peer`, or with `local` between two processes of one host."""
    verdict = authorize(negotiate(client, server, local), client, server, peer)
    if verdict.connects is False:
        return verdict
    access, name = client.access, server_identity(client, verdict)
    trusts = access.permits(name, server_peer)
    if trusts is False:
        setting = access.deny if access.denies(name, server_peer) else access.allow
        return verdict._replace(connects=False, failure=Failure.DISTRUSTED, client_setting=setting)
    return verdict if trusts else verdict._replace(connects=None)


def server_identity(client: Endpoint, verdict: Verdict) -> str | None:
    """The name under which a client knows its server, which is modelled only for SSL without a map file."""
    is_by_ssl = {each.method for each in verdict.attempts} == {"SSL"}
    return "ssl@unmapped" if is_by_ssl and not client.maps_names else None


def negotiate(
    client: Endpoint, server: Endpoint, local: bool = False, must_authenticate: bool = False
) -> Verdict:
    """The handshake up to the allow lists, with `must_authenticate` for a command that always does."""
    ours, theirs = client.policy, server.policy
    if any(not policy.is_readable or policy.contradiction() for policy in (ours, theirs)):
        return Verdict(False, Failure.BAD_POLICY)
    coupled = min(client.version, server.version) < KEYS_WITHOUT_AUTHENTICATION
    asked, offered = _effective(ours, coupled), _effective(theirs, coupled)
    agreed, required = {}, {}
    for name in asked:
        (low, _), (high, _) = sorted((asked[name], offered[name]), key=lambda each: each[0])
        required[name] = high is Requirement.REQUIRED
        agreed[name] = low is not Requirement.NEVER and high >= Requirement.PREFERRED
        if low is Requirement.NEVER and required[name]:
            return Verdict(False, Failure.LEVEL_CONFLICT, asked[name][1], offered[name][1], name)

    protected = agreed["encryption"] or agreed["integrity"]
    cipher = next((name for name in theirs.ciphers.names if name in ours.ciphers.names), None)
    if protected and cipher is None:
        if required["encryption"] or required["integrity"]:
            return Verdict(False, Failure.NO_CIPHER, ours.ciphers.setting, theirs.ciphers.setting, "ciphers")
        return Verdict(None, attempts=(Attempt("", None),))
    verdict = Verdict(
        True, attempts=(Attempt("", True, UNAUTHENTICATED),), cipher=cipher if protected else None
    )
    if not (agreed["authentication"] or must_authenticate):
        return verdict

    common = tuple(
        name for name in theirs.methods.names if name in ours.methods.names and (local or name != "FS")
    )
    attempts = []
    for each in (attempt(name, client, server, local) for name in common):
        if each.works is not False:
            attempts.append(each)
        if each.works:
            return verdict._replace(common_methods=common, attempts=tuple(attempts))
    if not (required["authentication"] or must_authenticate):
        # Whether a session that wanted keys survives a failed authentication differs between releases.
        return verdict._replace(
            connects=None if protected else True,
            common_methods=common,
            attempts=(*attempts, *verdict.attempts),
            prefers_identity=True,
        )
    if attempts:
        return verdict._replace(connects=None, common_methods=common, attempts=tuple(attempts))
    return _unauthenticated(client, server, common)


def _unauthenticated(client: Endpoint, server: Endpoint, common: tuple[str, ...]) -> Verdict:
    failure = Failure.NO_CREDENTIAL if common else Failure.NO_METHOD
    ours, theirs = client.policy.methods.setting, server.policy.methods.setting
    return Verdict(False, failure, ours, theirs, "methods", common)


def authorize(negotiated: Verdict, client: Endpoint, server: Endpoint, peer: Peer | None) -> Verdict:
    if negotiated.connects is False:
        return negotiated
    access = server.access
    answers = {access.permits(each.identity, peer) for each in negotiated.attempts}
    if answers != {False}:
        return negotiated if answers == {True} else negotiated._replace(connects=None)
    is_nameless = negotiated.prefers_identity and len(negotiated.attempts) == 1
    if is_nameless and access.permits(None, peer) is not False:
        return _unauthenticated(client, server, negotiated.common_methods)
    is_denied = all(access.denies(each.identity, peer) for each in negotiated.attempts)
    setting = access.deny if is_denied else access.allow
    return negotiated._replace(connects=False, failure=Failure.DENIED, server_setting=setting)


def _effective(policy: Policy, coupled: bool) -> dict[str, tuple[Requirement, Setting]]:
    """Each feature after HTCondor has made it fit those that it depends on, with the setting responsible."""
    levels = {name: (Requirement(each.level or 0), each.setting) for name, each in policy.features.items()}
    for base, dependents in _DEPENDENTS.items():
        for name in dependents:
            if levels[base][0] is Requirement.NEVER:
                levels[name] = levels[base]
            elif coupled and base == "authentication" and levels[name][0] > levels[base][0]:
                levels[base] = levels[name]
    return levels
