"""Host certificates whose issuer the clients do not know."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, On, Problem, pool_check
from condorlint.checks.security.links import links_of
from condorlint.condor.file_contents import MOST_CERTIFICATES
from condorlint.condor.values import as_flag
from condorlint.model.facts import FileKind
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_CERTIFICATE, _AUTHORITIES = "AUTH_SSL_SERVER_CERTFILE", "AUTH_SSL_CLIENT_CAFILE"


@pool_check("certificate-untrusted", needs=Evidence.FILE_FACTS, uses=Evidence.COLLECTOR_ADS)
def issuer_unknown(pool: Pool) -> Iterator[Problem]:
    told: set[Host] = set()
    for link in links_of(pool).found:
        # Schedds and startds reach each other through sessions that their ads carry.
        methods = [each.method for each in link.negotiated.attempts if each.works is not False]
        if link.server_daemon != "COLLECTOR" or link.local or methods != ["SSL"]:
            continue
        for server in (host for host in link.servers if host not in told):
            chain = _certificates(server, link.server_daemon, _CERTIFICATE)
            # With more than the host's own, the chain may end at an authority that the system trusts.
            if len(chain) != 1:
                continue
            issuer = chain[0][1]
            if clients := [host for host in link.clients if _lacks(host, link.client_daemon, issuer)]:
                told.add(server)
                yield Problem(
                    f"The host certificate is from {issuer}, which is neither in its file nor in the clients' "
                    f"{_AUTHORITIES}. Unless their system trusts it, connections {link.route} fail, "
                    f"and {link.effect}.",
                    blame=[On([server], _CERTIFICATE, link.server_daemon)],
                    context=[On(clients, _AUTHORITIES, link.client_daemon)],
                )


def _lacks(client: Host, daemon: str, issuer: str) -> bool:
    """Whether the client was given a few authorities of its own, and this is none of them."""
    view = client.seen_by(daemon)
    if view["AUTH_SSL_CLIENT_CADIR"] or as_flag(view["BOOTSTRAP_SSL_SERVER_TRUST"]) is not False:
        return False
    subjects = [subject for subject, _ in _certificates(client, daemon, _AUTHORITIES)]
    return 0 < len(subjects) < MOST_CERTIFICATES and issuer not in subjects


def _certificates(host: Host, daemon: str, knob: str) -> tuple[tuple[str, str], ...]:
    """The subjects and issuers in the knob's file, or none if it has several files."""
    listed = (host.files.get(path) for path in host.seen_by(daemon)[knob].known_items)
    present = [fact for fact in listed if fact and fact.kind is not FileKind.MISSING]
    return present[0].certificates if len(present) == 1 else ()
