"""A credd that turns away the startd's test of it."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, On, Problem, Result, Unknown, pool_check
from condorlint.checks.windows.local_credd import advertised_credd, configured_credd, windows_credd_users
from condorlint.condor.security import CLIENT, Failure, Verdict, authorize, endpoint, negotiate, peer_of
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.settings import Setting


@pool_check(
    "credd-auth-mismatch", role="STARTD", uses=Evidence.FILE_FACTS | Evidence.ADS | Evidence.COLLECTOR_ADS
)
def credd_auth_mismatch(pool: Pool) -> Iterator[Result]:
    for name, users in pool.group(windows_credd_users(pool), configured_credd).items():
        credd = pool.find(name or "")
        if credd is None or credd in pool.unread:
            yield Unknown("the host that CREDD_HOST names was not read", users)
        elif credd.runs("CREDD"):
            yield from _refusals(pool, credd, users)


def _refusals(pool: Pool, credd: Host, users: list[Host]) -> Iterator[Problem]:
    server = endpoint(credd, "CREDD", "DAEMON")
    clients = pool.group(users, lambda host: (endpoint(host, "STARTD", CLIENT), host is credd))
    for (client, is_local), hosts in clients.items():
        agreed = negotiate(client, server, is_local)
        if agreed.failure is not Failure.NO_METHOD and agreed.common_methods not in ((), ("PASSWORD",)):
            continue
        for host in hosts:
            verdict = authorize(agreed, client, server, peer_of(host))
            reason = _reason(verdict)
            if reason and not _passed_since_last_edit(pool, host, credd, verdict.server_setting):
                yield Problem(
                    f"The credd refuses the startd: {reason}. From its next start the startd advertises no "
                    "LocalCredd, and run_as_owner jobs never match it.",
                    blame=[On([credd], verdict.server_setting.name, "CREDD")],
                    context=[On([host], client.policy.methods.setting.name, "STARTD")],
                    hosts=[host, credd],
                    knobs=["CREDD_HOST"],
                )


def _reason(verdict: Verdict) -> str | None:
    if verdict.failure is Failure.NO_METHOD:
        return "they share no authentication method"
    if verdict.failure is Failure.DENIED and verdict.common_methods == ("PASSWORD",):
        identity = verdict.attempts[0].identity or "the pool password's identity"
        return f"they share only PASSWORD, and {identity} has no DAEMON access there"
    return None


def _passed_since_last_edit(pool: Pool, host: Host, credd: Host, setting: Setting) -> bool:
    """Whether the startd's LocalCredd shows that it reached the credd after the setting was last edited."""
    if advertised_credd(host) is None:
        return False
    file = credd.files.get(setting.origin.source)
    starts = (ad.number("DaemonStartTime") for _, ad in pool.ads_of(host, "machine"))
    started = max(filter(None, starts), default=None)
    return not (file and file.modified and started and file.modified > started)
