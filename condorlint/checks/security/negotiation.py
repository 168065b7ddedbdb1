"""Connections on which the two sides cannot agree, blamed on the side that is the odd one out."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from condorlint.checks import Evidence, On, Problem, Result, pool_check
from condorlint.checks.security.links import Link, links_of, masters_sharing, unseen_tokens
from condorlint.condor.security import Failure, Requirement, TokenFault
from condorlint.condor.security.identities import token_attempt
from condorlint.condor.security.policy import METHODS
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Setting


@pool_check("auth-methods-disjoint", uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def methods_disjoint(pool: Pool) -> Iterator[Result]:
    def reason(link: Link) -> str:
        shares_fs = all("FS" in side.policy.methods.names for side in (link.client, link.server))
        return "the two sides share no authentication method" + (" that works between hosts" * shares_fs)

    yield from _disagreements(pool, Failure.NO_METHOD, reason)
    yield from unseen_tokens(pool)
    for link in masters_sharing(pool, "TOKEN"):
        verdict, token = link.negotiated, token_attempt(link.client, link.server)
        if verdict.failure is Failure.NO_CREDENTIAL and token is TokenFault.NO_TOKEN:
            yield Problem(
                link.fails("the daemons need a token, and have neither one nor a signing key"),
                blame=[On(link.clients, "SEC_TOKEN_SYSTEM_DIRECTORY", "MASTER")],
                context=link.on_both_sides,
                fix="Make a token with condor_token_create on the central manager, and save it in this folder.",
            )
    yield from _without_certificate(pool)


def _without_certificate(pool: Pool) -> Iterator[Problem]:
    reason = "the two sides share only SSL, and the server's certificate or its key is missing"
    first_of: dict[Host, Link] = {}
    for link in links_of(pool).found:
        verdict = link.negotiated
        if verdict.failure is Failure.NO_CREDENTIAL and verdict.common_methods == ("SSL",):
            first = first_of.setdefault(link.servers[0], link)
            yield Problem(
                first.fails(reason),
                blame=[On(link.servers, "AUTH_SSL_SERVER_CERTFILE", link.server_daemon)],
                context=link.on_both_sides,
                severity=first.severity,
                fix="Install the host's certificate and key, or list another method on both sides.",
            )


@pool_check("security-level-conflict", uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def level_conflict(pool: Pool) -> Iterator[Result]:
    def reason(link: Link) -> str:
        sides = ("client", "server") if _client_refuses(link) else ("server", "client")
        return f"the {sides[0]} refuses {link.negotiated.aspect} and the {sides[1]} requires it"

    return _disagreements(pool, Failure.LEVEL_CONFLICT, reason)


@pool_check("crypto-methods-disjoint", uses=Evidence.FILE_FACTS | Evidence.COLLECTOR_ADS)
def ciphers_disjoint(pool: Pool) -> Iterator[Result]:
    yield from _disagreements(pool, Failure.NO_CIPHER, lambda link: "the two sides share no cipher")
    for link in links_of(pool).found:
        ours, theirs, cipher = link.client.policy.ciphers, link.server.policy.ciphers, link.negotiated.cipher
        if cipher not in (None, "AES") and "AES" in ours.names and "AES" in theirs.names:
            yield Problem(
                f"Connections use the older cipher {cipher} although both sides have AES: the server's order decides.",
                blame=[link.on_servers(theirs.setting)],
                severity=Severity.INFO,
                fix="Put AES first in the list.",
                subject="order",
            )


def _disagreements(pool: Pool, failure: Failure, reason: Callable[[Link], str]) -> Iterator[Result]:
    links = links_of(pool)
    yield from links.unknown
    by_cause: dict[tuple[Host, Setting], list[Link]] = {}
    for link in links.found:
        if link.negotiated.failure is failure:
            by_cause.setdefault((link.servers[0], link.negotiated.server_setting), []).append(link)
    reported: set[tuple[Host, str]] = set()
    for failing in by_cause.values():
        fresh = [link for link in failing if not _is_reported(link, reported)]
        if not fresh:
            continue
        blames_client, blames_server = _odd_sides(fresh, links.found)
        for link in fresh:
            if _is_reported(link, reported) and blames_client:
                continue
            # One message for all of a server's clients folds them into one finding.
            first = link if blames_client else fresh[0]
            client, server = link.on_both_sides
            blame = [client] * blames_client + [server] * blames_server
            context = [client] * (not blames_client) + [server] * (not blames_server)
            yield Problem(first.fails(reason(first)), blame, context, severity=first.severity)
            reported.update((host, side.knob.upper()) for side in blame for host in side.hosts)


def _is_reported(link: Link, reported: set[tuple[Host, str]]) -> bool:
    """Whether either side's setting was already blamed, judged by its group's first and last host."""
    verdict = link.negotiated
    return any(
        all((host, setting.name.upper()) in reported for host in (hosts[0], hosts[-1]))
        for hosts, setting in ((link.clients, verdict.client_setting), (link.servers, verdict.server_setting))
    )


def _odd_sides(failing: list[Link], every: list[Link]) -> tuple[bool, bool]:
    """Whether to blame the clients, and whether the server, for links that fail on one server setting."""
    first = failing[0]
    verdict = first.negotiated
    if verdict.failure is Failure.NO_METHOD:
        ours, theirs = map(_names_no_method, (verdict.client_setting, verdict.server_setting))
        if ours != theirs:
            return ours, theirs
    if any(
        link.servers[0] is first.servers[0]
        and not link.local
        and link.negotiated.connects is not False
        and _server_setting(link, verdict.aspect) == verdict.server_setting
        and link.client_daemon in {each.client_daemon for each in failing} | {"MASTER"}
        for link in every
    ):
        return True, False
    if len({host for link in failing if not link.local for host in link.clients[:2]}) > 1:
        return False, True
    if verdict.failure is Failure.LEVEL_CONFLICT:
        return _client_refuses(first), not _client_refuses(first)
    # One host against one: a knob for a single purpose is a likelier slip than the general one.
    ours, theirs = (
        not setting.name.upper().startswith("SEC_DEFAULT_")
        for setting in (verdict.client_setting, verdict.server_setting)
    )
    return ours or not theirs, theirs or not ours


def _names_no_method(setting: Setting) -> bool:
    return any(name.upper() not in METHODS for name in setting.items)


def _server_setting(link: Link, aspect: str) -> Setting:
    policy = link.server.policy
    choices = policy.ciphers if aspect == "ciphers" else policy.methods
    return policy.features.get(aspect, choices).setting


def _client_refuses(link: Link) -> bool:
    setting = link.negotiated.client_setting
    return any(each == (Requirement.NEVER, setting) for each in link.client.policy.features.values())
