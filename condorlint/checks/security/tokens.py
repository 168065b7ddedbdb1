"""Whether each peer that a host needs will accept the token that the host sends it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.checks.security.certificates import NOTICE_SECONDS, day_of
from condorlint.checks.security.links import HIDDEN_BY_SESSIONS, Link, links_of, unseen_tokens
from condorlint.condor.security import credentials_of
from condorlint.condor.security.credentials import POOL_KEY, key_paths, token_folder
from condorlint.condor.security.identities import attempt
from condorlint.condor.security.policy import version_of
from condorlint.condor.security.tokens import is_revoked, limits, token_sent
from condorlint.condor.values import as_number
from condorlint.model.errors import UnknownEvidence
from condorlint.model.facts import Token
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.secrets import is_same_secret
from condorlint.model.settings import Setting

_MAX_AGE = "SEC_TOKEN_MAX_AGE"
_REPLACE = (
    "Make a new token with condor_token_create on the central manager, and put it in the place of this one."
)


class _Sent(NamedTuple):
    """The token that one host's daemon sends over a link."""

    link: Link
    client: Host
    token: Token

    @property
    def server(self) -> Host:
        return self.link.servers[0]

    @property
    def now(self) -> int:
        return int(self.client.now)

    def setting(self, knob: str) -> Setting:
        return self.server.seen_by(self.link.server_daemon)[knob]


class _Refusal(NamedTuple):
    subject: str
    reason: str
    fix: str = _REPLACE
    # The server's knob that refuses the token.
    knob: str | None = None


@pool_check("token-refused", needs=Evidence.FILE_FACTS, uses=Evidence.SYSTEM | Evidence.COLLECTOR_ADS)
def token_refused(pool: Pool) -> Iterator[Result]:
    yield from unseen_tokens(pool)
    refused: dict[tuple[Host, Host], tuple[_Sent, _Refusal]] = {}
    for sent in _tokens_sent(pool):
        try:
            refusal = _refusal(sent)
            if refusal is None and _is_signed(sent) is None:
                reason = "the token's signature could not be compared with the server's key"
                yield Unknown(reason, [sent.client])
        except UnknownEvidence as missing:
            yield Unknown(str(missing), [sent.client])
            continue
        if refusal:
            refused.setdefault((sent.client, sent.server), (sent, refusal))
    accepting = {sent.server for sent in _tokens_sent(pool) if (sent.client, sent.server) not in refused}
    for sent, refusal in refused.values():
        yield _refused(sent, refusal, blames_server=refusal.knob is not None and sent.server not in accepting)


@pool_check("credential-expiring", needs=Evidence.FILE_FACTS, uses=Evidence.SYSTEM | Evidence.COLLECTOR_ADS)
def token_expiring(pool: Pool) -> Iterator[Result]:
    yield from unseen_tokens(pool)
    reported = set()
    for sent in _tokens_sent(pool):
        end = min(filter(None, (sent.token.expires, _too_old_at(sent))), default=None)
        if end and 0 <= end - sent.now <= NOTICE_SECONDS and sent.client not in reported:
            reported.add(sent.client)
            yield Problem(
                f"The daemons' token expires on {day_of(end)}. Then connections {sent.link.route} fail, and "
                f"{sent.link.effect}.",
                blame=[_folder(sent), _described(sent)],
                fix=_REPLACE,
                subject="token",
            )


@remembered
def _tokens_sent(pool: Pool) -> list[_Sent]:
    found = []
    for link in links_of(pool).found:
        attempts = link.negotiated.attempts
        # The negotiator reaches schedds and startds through sessions that their ads carry.
        has_session = link.client_daemon == "NEGOTIATOR" and link.server_daemon != "COLLECTOR"
        if has_session or not attempts or attempts[0].method != "TOKEN" or not link.client.credentials.tokens:
            continue
        keys = link.server.credentials.keys
        issuer, names = link.server.trust_domain.value, None if keys is None else dict(keys)
        for client in link.clients:
            if token := token_sent(credentials_of(client).tokens or (), link.client_daemon, issuer, names):
                found.append(_Sent(link, client, token))
    return found


def _refusal(sent: _Sent) -> _Refusal | None:
    token, link = sent.token, sent.link
    if token.expires is not None and token.expires < sent.now:
        return _Refusal("expired", f"the token expired on {day_of(token.expires)}")
    if (_too_old_at(sent) or sent.now) < sent.now:
        return _Refusal("too old", f"the token is older than {_MAX_AGE} allows", knob=_MAX_AGE)
    if _is_signed(sent) is False:
        return _Refusal(
            "signature",
            f"the token was not signed with the server's signing key {token.key_id}",
            "Restore the signing key that made the token, or make a new token with the present key.",
            "SEC_TOKEN_POOL_SIGNING_KEY_FILE" if token.key_id == POOL_KEY else "SEC_PASSWORD_DIRECTORY",
        )
    revoking = sent.setting("SEC_TOKEN_REVOCATION_EXPR") or sent.setting("SEC_TOKEN_BLACKLIST_EXPR")
    is_known = revoking and not revoking.is_redacted
    if is_known and is_revoked(token, revoking.value, version_of(sent.server), sent.now):
        fix = "Replace the token, or narrow the expression. Any result but false revokes, also undefined."
        return _Refusal("revoked", f"{revoking.name} revokes the token", fix, revoking.name)
    if limits(token) and {link.level, *link.other_levels}.isdisjoint(limits(token)):
        fix = f"Make a new token that also has -authz {link.level}."
        return _Refusal("scope", f"the token is limited to {', '.join(limits(token))}", fix)
    return None


def _too_old_at(sent: _Sent) -> int | None:
    setting = sent.setting(_MAX_AGE)
    age = as_number(setting) if setting.expanded else None
    return sent.token.issued + int(age) if sent.token.issued and age and age > 0 else None


def _is_signed(sent: _Sent) -> bool | None:
    ours = sent.token.signature
    theirs = _signatures(sent.server, sent.token.key_id).get(sent.token.fingerprint)
    return None if ours is None or theirs is None else is_same_secret(ours, theirs)


@remembered
def _signatures(server: Host, key: str) -> dict[str, str]:
    fact = server.files.get((key_paths(server) or {}).get(key, ""))
    return dict(fact.signatures) if fact else {}


def _refused(sent: _Sent, refusal: _Refusal, blames_server: bool) -> Problem:
    link = sent.link
    methods = link.negotiated.common_methods
    # A token of too narrow a scope authenticates, so no other method is tried.
    later = () if refusal.subject == "scope" else methods[methods.index("TOKEN") + 1 :]
    others = [
        name for name in later if attempt(name, link.client, link.server, link.local).works is not False
    ]
    if others or (link.negotiated.prefers_identity and refusal.subject != "scope"):
        outcome = f"Connections {link.route} work only {'with ' + ' or '.join(others) if others else 'without a name'}"
        severity = Severity.WARNING
    else:
        outcome = f"Connections {link.route} fail, so {link.effect}"
        # Jobs run without the master's ad.
        is_minor = refusal.subject == "scope" and link.level == "ADVERTISE_MASTER"
        severity = Severity.WARNING if is_minor else link.severity
    server = [On([sent.server], refusal.knob, link.server_daemon)] if refusal.knob else []
    return Problem(
        f"{outcome}: {refusal.reason}. {HIDDEN_BY_SESSIONS}",
        blame=server if blames_server else (_folder(sent), _described(sent)),
        context=[_described(sent)] if blames_server else server,
        severity=severity,
        fix=refusal.fix,
        subject=refusal.subject,
    )


def _folder(sent: _Sent) -> On:
    return On([sent.client], token_folder(sent.client).name, "MASTER")


def _described(sent: _Sent) -> Observed:
    return Observed("token", sent.token.file, "system token", [sent.client])
