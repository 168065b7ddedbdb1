"""Signing keys, pool passwords and tokens: the same on every host, and closed to other accounts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, check, pool_check
from condorlint.checks.security.links import links_of
from condorlint.checks.security.trust_domains import token_links
from condorlint.condor.security import Failure, TokenFault, credentials_of, endpoint, security_profile
from condorlint.condor.security.credentials import POOL_KEY, key_paths
from condorlint.condor.security.identities import token_attempt
from condorlint.condor.security.policy import version_of
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.secrets import known_to_differ

_TOKENS_CHECKED_SINCE = (23, 7, 1)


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
        for stakes, hosts in pool.group(odd, _stakes).items():
            yield Problem(
                f"The signing key {name} differs within one trust domain. {stakes[1]}",
                blame=[Observed(f"key {name}", "different contents", "", hosts)],
                context=[Observed(f"key {name}", "the pool's key", "", usual)] if usual else [],
                knobs=["SEC_TOKEN_POOL_SIGNING_KEY_FILE" if name == POOL_KEY else "SEC_PASSWORD_DIRECTORY"],
                severity=stakes[0],
                subject=name,
            )
    yield from _collectors_without_key(pool)


def _stakes(host: Host) -> tuple[Severity, str]:
    if host.runs("COLLECTOR"):
        return (
            Severity.ERROR,
            "A token made with the other key is refused by this collector, so its host drops out.",
        )
    if credentials_of(host).tokens == ():
        return (
            Severity.ERROR,
            "These daemons have no token and sign their own with it, so the collector refuses them.",
        )
    return (
        Severity.WARNING,
        "Jobs still run, but direct queries and commands that use the pool's tokens fail here.",
    )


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
    for link in links_of(pool).found:
        verdict = link.negotiated
        if link.advertises and link.client_daemon == "MASTER" and "PASSWORD" in verdict.common_methods:
            for side, hosts in ((link.client, link.clients), (link.server, link.servers)):
                if side.credentials.password:
                    by_digest.setdefault(side.credentials.password, {}).update(dict.fromkeys(hosts))
            if verdict.failure is Failure.NO_CREDENTIAL:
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
    for collector, links in token_links(pool).items():
        for link in links:
            domain = link.server.trust_domain.value
            names = sorted(
                {token.key_id for token in link.client.credentials.tokens or () if token.issuer == domain}
            )
            if names and token_attempt(link.client, link.server) is TokenFault.SERVER_LACKS_KEY:
                yield Problem(
                    f"The collector lacks the signing key {' or '.join(names)}, so it refuses the tokens made with it.",
                    blame=[On([collector], "SEC_PASSWORD_DIRECTORY", "COLLECTOR")],
                    context=[Observed("token's key", ", ".join(names), "system token", link.clients)],
                    severity=None if link.negotiated.connects is False else Severity.WARNING,
                    subject=names[0],
                )


@check("secret-file-permissions", needs=Evidence.FILE_FACTS)
def secrets_exposed(host: Host) -> Iterator[Result]:
    if host.is_windows:
        return
    view = host.seen_by("MASTER")
    folder = view["SEC_TOKEN_SYSTEM_DIRECTORY"].value
    tokens, keys = host.files.get(folder), key_paths(host)
    if keys is None or tokens is None or (tokens.entries is None and tokens.kind is not FileKind.MISSING):
        yield Unknown("the folders of the keys and tokens could not be listed")
    password = view["SEC_PASSWORD_FILE"].value
    for path in dict.fromkeys((password, *(keys or {}).values())):
        knob = "SEC_PASSWORD_FILE" if path == password else "SEC_PASSWORD_DIRECTORY"
        yield from _refused_file(host, path, knob, is_refused=True)
    if tokens is None or tokens.kind is not FileKind.DIRECTORY:
        return
    names = [name for name in tokens.entries or () if not name.startswith(".")]
    for name in names:
        is_refused = version_of(host) >= _TOKENS_CHECKED_SINCE
        yield from _refused_file(host, f"{folder}/{name}", "SEC_TOKEN_SYSTEM_DIRECTORY", is_refused)
    if names and (tokens.mode or 0) & 0o077:
        yield Problem(
            "Other accounts have access to the folder of the daemons' tokens.",
            blame=_described(folder, tokens),
            knobs=["SEC_TOKEN_SYSTEM_DIRECTORY"],
            severity=Severity.WARNING,
            fix=f"Set the mode of {folder} to 700.",
            subject=folder,
        )


def _refused_file(host: Host, path: str, knob: str, is_refused: bool) -> Iterator[Problem]:
    fact = host.files.get(path)
    if fact is None or fact.kind is not FileKind.FILE or fact.mode is None:
        return
    if not fact.mode & 0o077 and not fact.uid:
        return
    faults = ["is open to other accounts"] if fact.mode & 0o077 else []
    if host.runs_as_root and fact.uid not in (0, None):
        faults.append("does not belong to root")
    if faults:
        effect = "HTCondor refuses it" if is_refused else "HTCondor 23.7.1 and later will refuse it"
        yield Problem(
            f"{path} {' and '.join(faults)}, so {effect}, and authentication with it fails.",
            blame=_described(path, fact),
            knobs=[knob],
            severity=None if is_refused else Severity.WARNING,
            subject=path,
        )


def _described(path: str, fact: FileFact) -> Sequence[Observed]:
    return [Observed(path, f"mode {fact.mode or 0:04o}, owner {fact.owner or fact.uid}")]
