"""Trust domains that do not fit the tokens, or each other."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, Observed, On, Problem, Result, config_check, pool_check
from condorlint.checks.security.links import Link, links_of, unseen_tokens
from condorlint.condor.security import CLIENT, Failure, TokenFault, endpoint, security_profile
from condorlint.condor.security.identities import token_attempt
from condorlint.condor.security.policy import version_of
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

RULE = "trust-domain-mismatch"


def token_links(pool: Pool) -> dict[Host, list[Link]]:
    """One link for each group of hosts that may use tokens with a collector, by collector."""
    by_collector: dict[Host, list[Link]] = {}
    for link in links_of(pool).found:
        if link.advertises and link.client_daemon == "MASTER" and "TOKEN" in link.negotiated.common_methods:
            by_collector.setdefault(link.servers[0], []).append(link)
    return by_collector


@pool_check(RULE, uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def trust_domains_differ(pool: Pool) -> Iterator[Result]:
    yield from links_of(pool).unknown
    yield from unseen_tokens(pool)
    by_collector = token_links(pool)
    issuers = {
        token.issuer
        for links in by_collector.values()
        for link in links
        for token in link.client.credentials.tokens or ()
    }
    for collector, links in by_collector.items():
        domain = links[0].server.trust_domain.value
        shut_out = [link for link in links if _is_shut_out(link)]
        others = [link for link in links if not _is_shut_out(link)]
        if (
            shut_out
            and domain not in issuers
            and not any(map(_agrees, links))
            and (issuers or _voters(links) > 1)
        ):
            yield _collector_changed(collector, shut_out)
            continue
        yield from map(_client_shut_out, shut_out)
        differing = [
            link
            for link in others
            if _stands_apart(link) and link.client.trust_domain.value not in issuers - {domain}
        ]
        if differing and _share_one_domain(links) and _voters(links) > 1 and domain not in issuers:
            yield Problem(
                "The collector's TRUST_DOMAIN differs from that of all other hosts. If the tokens were issued "
                "for theirs, new connections to the collector fail.",
                blame=[_domain([collector], "COLLECTOR")],
                context=[_domain(list(link.clients)) for link in links],
                severity=Severity.WARNING,
            )
            continue
        for link in differing:
            yield Problem(
                "TRUST_DOMAIN differs from the collector's. Jobs still run, but the pool's tokens are not "
                "accepted here, so direct queries and commands from other hosts fail.",
                blame=[_domain(list(link.clients))],
                context=[_domain([collector], "COLLECTOR")],
                severity=Severity.WARNING,
            )


def _domain(hosts: list[Host], daemon: str = "MASTER") -> On:
    return On(hosts, "TRUST_DOMAIN", daemon)


def _voters(links: list[Link]) -> int:
    return sum(len(link.clients) for link in links)


def _share_one_domain(links: list[Link]) -> bool:
    is_own = any(len(link.clients) > 1 and security_profile(link.clients[0]).has_own_domain for link in links)
    return not is_own and len({link.client.trust_domain.value for link in links}) == 1


def _agrees(link: Link) -> bool:
    return link.client.trust_domain.value == link.server.trust_domain.value


def _is_shut_out(link: Link) -> bool:
    """Whether the client fails for having only tokens or keys of another trust domain."""
    if token_attempt(link.client, link.server) is not TokenFault.WRONG_ISSUER:
        return False
    verdict = link.negotiated
    if verdict.failure is Failure.NO_CREDENTIAL:
        # A key without a token may be there only as the pool password.
        return bool(link.client.credentials.tokens) or "PASSWORD" not in verdict.common_methods
    return bool(link.client.credentials.tokens) and not any(
        each.works and each.method for each in verdict.attempts
    )


def _stands_apart(link: Link) -> bool:
    """Whether a client that uses tokens has another TRUST_DOMAIN than its server."""
    ours, theirs = link.client.trust_domain, link.server.trust_domain
    # Where neither host sets it, the values follow UID_DOMAIN, which is free to differ.
    if ours.value == theirs.value or not (ours.is_configured or theirs.is_configured):
        return False
    tokens = link.client.credentials.tokens
    return bool(tokens) or (tokens is None and link.negotiated.common_methods[0] == "TOKEN")


def _severity(links: list[Link]) -> Severity:
    fails = any(link.negotiated.failure is Failure.NO_CREDENTIAL for link in links)
    return Severity.ERROR if fails else Severity.WARNING


def _outcome(links: list[Link]) -> str:
    if _severity(links) is Severity.ERROR:
        return "drop out of the pool when their cached sessions end"
    return "stay in the pool only if another method works"


def _issuers(link: Link) -> list[Observed]:
    issuers = sorted({token.issuer for token in link.client.credentials.tokens or ()})
    return [Observed("token issuer", issuer, "system token", link.clients) for issuer in issuers]


def _collector_changed(collector: Host, links: list[Link]) -> Problem:
    return Problem(
        f"No host has a token for the collector's TRUST_DOMAIN, so hosts {_outcome(links)}.",
        blame=[_domain([collector], "COLLECTOR")],
        context=[
            *(row for link in links for row in _issuers(link)),
            *(_domain(list(link.clients)) for link in links),
        ],
        severity=_severity(links),
    )


def _client_shut_out(link: Link) -> Problem:
    issuers = _issuers(link)
    return Problem(
        f"The daemons have no token for the collector's TRUST_DOMAIN, so they {_outcome([link])}.",
        blame=issuers or [_domain(list(link.clients))],
        context=[_domain(list(link.servers), "COLLECTOR")],
        knobs=["TRUST_DOMAIN"],
        severity=_severity([link]),
        fix="Replace the token with one made on the central manager by condor_token_create."
        if issuers
        else None,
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
