"""Trust domains that do not fit the tokens, or each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.checks import Evidence, Observed, On, Problem, Result, config_check, pool_check
from condorlint.checks.security.links import Link, links_of, masters_sharing, unseen_tokens
from condorlint.condor.security import CLIENT, Failure, TokenFault, endpoint, security_profile
from condorlint.condor.security.identities import token_attempt
from condorlint.condor.security.policy import version_of
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

RULE = "trust-domain-mismatch"


@pool_check(RULE, uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def trust_domains_differ(pool: Pool) -> Iterator[Result]:
    yield from links_of(pool).unknown
    yield from unseen_tokens(pool)
    by_collector: dict[Host, list[Link]] = {}
    issuers: set[str] = set()
    for link in masters_sharing(pool, "TOKEN"):
        by_collector.setdefault(link.servers[0], []).append(link)
        issuers.update(token.issuer for token in link.client.credentials.tokens or ())
    for collector, links in by_collector.items():
        domain = links[0].server.trust_domain.value
        shut_out = [link for link in links if _is_shut_out(link)]
        others = [link for link in links if not _is_shut_out(link)]
        has_several_clients = sum(len(link.clients) for link in links) > 1
        stands_alone = domain not in issuers and not any(map(_agrees, links))
        if shut_out and stands_alone and (issuers or has_several_clients):
            yield _collector_changed(collector, shut_out)
            continue
        yield from map(_client_shut_out, shut_out)
        differing = [
            link
            for link in others
            if _stands_apart(link) and link.client.trust_domain.value not in issuers - {domain}
        ]
        if differing and _share_one_domain(links) and has_several_clients and domain not in issuers:
            yield Problem(
                "The collector's TRUST_DOMAIN differs from that of all other hosts. If the tokens were issued "
                "for theirs, new connections to the collector fail.",
                blame=[_domain([collector], "COLLECTOR")],
                context=[_domain(link.clients) for link in links],
                severity=Severity.WARNING,
            )
            continue
        for link in differing:
            yield Problem(
                "TRUST_DOMAIN differs from the collector's. Jobs still run, but the pool's tokens are not "
                "accepted here, so direct queries and commands from other hosts fail.",
                blame=[_domain(link.clients)],
                context=[_domain([collector], "COLLECTOR")],
                severity=Severity.WARNING,
            )


def _domain(hosts: Sequence[Host], daemon: str = "MASTER") -> On:
    return On(hosts, "TRUST_DOMAIN", daemon)


def _share_one_domain(links: list[Link]) -> bool:
    is_own = any(len(link.clients) > 1 and security_profile(link.clients[0]).has_own_domain for link in links)
    return not is_own and len({link.client.trust_domain.value for link in links}) == 1


def _agrees(link: Link) -> bool:
    return link.client.trust_domain.value == link.server.trust_domain.value


def _is_shut_out(link: Link) -> bool:
    """Whether the client fails for having only tokens or keys of another trust domain."""
    if token_attempt(link.client, link.server) is not TokenFault.WRONG_ISSUER:
        return False
    verdict, has_tokens = link.negotiated, bool(link.client.credentials.tokens)
    if verdict.failure is Failure.NO_CREDENTIAL:
        # A key without a token may be there only as the pool password.
        return has_tokens or "PASSWORD" not in verdict.common_methods
    return has_tokens and not any(each.works and each.method for each in verdict.attempts)


def _stands_apart(link: Link) -> bool:
    """Whether a client that uses tokens has another TRUST_DOMAIN than its server."""
    ours, theirs = link.client.trust_domain, link.server.trust_domain
    # Where neither host sets it, the values follow UID_DOMAIN, which is free to differ.
    if _agrees(link) or not (ours.is_configured or theirs.is_configured):
        return False
    tokens = link.client.credentials.tokens
    return bool(tokens) or (tokens is None and link.negotiated.common_methods[0] == "TOKEN")


def _outcome(links: list[Link]) -> tuple[Severity, str]:
    if any(link.negotiated.failure is Failure.NO_CREDENTIAL for link in links):
        return Severity.ERROR, "drop out of the pool when their cached sessions end"
    return Severity.WARNING, "stay in the pool only if another method works"


def _issuers(link: Link) -> list[Observed]:
    issuers = sorted({token.issuer for token in link.client.credentials.tokens or ()})
    return [Observed("token issuer", issuer, "system token", link.clients) for issuer in issuers]


def _collector_changed(collector: Host, links: list[Link]) -> Problem:
    severity, outcome = _outcome(links)
    issuers = [row for link in links for row in _issuers(link)]
    return Problem(
        f"No host has a token for the collector's TRUST_DOMAIN, so hosts {outcome}.",
        blame=[_domain([collector], "COLLECTOR")],
        context=[*issuers, *(_domain(link.clients) for link in links)],
        severity=severity,
    )


def _client_shut_out(link: Link) -> Problem:
    (severity, outcome), issuers = _outcome([link]), _issuers(link)
    fix = "Replace the token with one made on the central manager by condor_token_create."
    return Problem(
        f"The daemons have no token for the collector's TRUST_DOMAIN, so they {outcome}.",
        blame=issuers or [_domain(link.clients)],
        context=[_domain(link.servers, "COLLECTOR")],
        knobs=["TRUST_DOMAIN"],
        severity=severity,
        fix=fix if issuers else None,
    )


@config_check(RULE, role="COLLECTOR")
def default_changes_in_10(host: Host) -> Iterator[Problem]:
    domain = host.seen_by("COLLECTOR")["TRUST_DOMAIN"]
    if version_of(host)[0] == 9 and not domain.is_configured:
        methods = endpoint(host, "MASTER", CLIENT).policy.methods
        if methods.setting.is_configured and "TOKEN" in methods.names:
            yield Problem(
                "TRUST_DOMAIN is left at its default, which changes from the collector's name to UID_DOMAIN in "
                "HTCondor 10. After that upgrade the existing tokens are refused.",
                blame=[domain],
                context=[methods.setting],
                severity=Severity.WARNING,
                subject="default",
            )
