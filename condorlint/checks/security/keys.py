"""Signing keys and pool passwords that differ between hosts."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.checks.security.links import masters_sharing
from condorlint.condor.security import Failure, TokenFault, credentials_of, endpoint, security_profile
from condorlint.condor.security.credentials import POOL_KEY
from condorlint.condor.security.identities import token_attempt
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.secrets import known_to_differ


@pool_check("signing-key-mismatch", needs=Evidence.FILE_FACTS, uses=Evidence.COLLECTOR_ADS)
def keys_differ(pool: Pool) -> Iterator[Result]:
    groups = [
        (endpoint(hosts[0], "MASTER", "DAEMON"), hosts)
        for hosts in pool.group(pool.hosts, security_profile).values()
    ]
    named = {token.key_id for side, _ in groups for token in side.credentials.tokens or ()}
    holders: dict[tuple[str, str], dict[str, list[Host]]] = {}
    for side, hosts in groups:
        keys, methods = side.credentials.keys, side.policy.methods.names
        if keys is None and not hosts[0].is_windows:
            yield Unknown("the host's signing keys could not be read", hosts)
        if len(hosts) > 1 and security_profile(hosts[0]).has_own_domain:
            continue
        relies_on_tokens = set(methods) - {"FS"} == {"TOKEN"}
        for name, digest in keys or () if "TOKEN" in methods else ():
            # A key that no token names, such as an access point's own, is meant to differ.
            if name in named or (name == POOL_KEY and relies_on_tokens):
                holders.setdefault((side.trust_domain.value, name), {}).setdefault(digest, []).extend(hosts)

    reported: set[Host] = set()
    for problem in _passwords_differ(pool):
        reported.update(problem.hosts)
        yield problem
    for (_, name), by_digest in holders.items():
        odd, usual = _odd_holders(by_digest)
        odd = [host for host in odd if name != POOL_KEY or host not in reported]
        for (severity, effect), hosts in pool.group(odd, _effect).items():
            yield Problem(
                f"The signing key {name} differs within one trust domain. {effect}",
                blame=[Observed(f"key {name}", "different contents", "", hosts)],
                context=[Observed(f"key {name}", "the pool's key", "", usual)] if usual else [],
                knobs=["SEC_TOKEN_POOL_SIGNING_KEY_FILE" if name == POOL_KEY else "SEC_PASSWORD_DIRECTORY"],
                severity=severity,
                subject=name,
            )
    yield from _collectors_without_key(pool)


def _effect(host: Host) -> tuple[Severity, str]:
    if host.runs("COLLECTOR"):
        effect = "A token made with the other key is refused by this collector, so its host drops out."
    elif credentials_of(host).tokens == ():
        effect = "These daemons have no token and sign their own with it, so the collector refuses them."
    else:
        effect = "Jobs still run, but direct queries and commands that use the pool's tokens fail here."
        return Severity.WARNING, effect
    return Severity.ERROR, effect


def _odd_holders(by_digest: dict[str, list[Host]]) -> tuple[list[Host], list[Host]]:
    """The hosts whose key differs from the collectors' (or else the majority's), and those that have it."""
    ranked = sorted(
        ((any(host.runs("COLLECTOR") for host in hosts), len(hosts)), digest)
        for digest, hosts in by_digest.items()
    )
    weight, usual = ranked[-1]
    odd = [digest for _, digest in ranked if known_to_differ(digest, usual)]
    hosts = [host for digest in odd for host in by_digest[digest]]
    # At a tie, neither key is the right one.
    if any(each == weight and digest in odd for each, digest in ranked):
        return hosts + by_digest[usual], []
    return hosts, by_digest[usual]


def _passwords_differ(pool: Pool) -> Iterator[Problem]:
    by_digest: dict[str, dict[Host, None]] = {}
    failing: set[Host] = set()
    for link in masters_sharing(pool, "PASSWORD"):
        for side, hosts in ((link.client, link.clients), (link.server, link.servers)):
            if side.credentials.password:
                by_digest.setdefault(side.credentials.password, {}).update(dict.fromkeys(hosts))
        if link.negotiated.failure is Failure.NO_CREDENTIAL:
            failing.update((*link.clients, *link.servers))
    if len(by_digest) > 1:
        odd, usual = _odd_holders({digest: list(hosts) for digest, hosts in by_digest.items()})
        if odd := [host for host in odd if host in failing]:
            yield Problem(
                "The pool password differs between hosts that authenticate with it, so the collector refuses "
                "their daemons and they drop out of the pool.",
                blame=[On(odd, "SEC_PASSWORD_FILE", "MASTER")],
                context=[Observed("pool password", "the pool's", "", usual)] if usual else [],
                hosts=odd,
                fix="Copy the central manager's pool password file to these hosts.",
            )


def _collectors_without_key(pool: Pool) -> Iterator[Problem]:
    for link in masters_sharing(pool, "TOKEN"):
        domain, tokens = link.server.trust_domain.value, link.client.credentials.tokens or ()
        names = sorted({token.key_id for token in tokens if token.issuer == domain})
        if names and token_attempt(link.client, link.server) is TokenFault.SERVER_LACKS_KEY:
            yield Problem(
                f"The collector lacks the signing key {' or '.join(names)}, so it refuses the tokens made with it.",
                blame=[On(link.servers, "SEC_PASSWORD_DIRECTORY", "COLLECTOR")],
                context=[Observed("token's key", ", ".join(names), "system token", link.clients)],
                severity=None if link.negotiated.connects is False else Severity.WARNING,
                subject=names[0],
            )
