"""Host certificates that have expired or soon will, and those whose issuer the clients do not know."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timedelta

from condorlint.checks import Evidence, On, Problem, Result, Unknown, pool_check
from condorlint.checks.security.links import Link, links_of
from condorlint.condor.file_contents import MOST_CERTIFICATES
from condorlint.condor.values import as_flag
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

NOTICE_SECONDS = 14 * 86_400
_CERTIFICATE, _AUTHORITIES = "AUTH_SSL_SERVER_CERTFILE", "AUTH_SSL_CLIENT_CAFILE"
# With SCITOKENS too, the server shows its certificate.
_NEED_A_CERTIFICATE = {"SSL", "SCITOKENS"}


def day_of(moment: int) -> str:
    return (datetime(1970, 1, 1) + timedelta(seconds=max(moment, 0))).date().isoformat()


@pool_check("credential-expiring", needs=Evidence.FILE_FACTS, uses=Evidence.SYSTEM | Evidence.COLLECTOR_ADS)
def certificate_expiring(pool: Pool) -> Iterator[Result]:
    needed: dict[tuple[Host, str], tuple[Link, str]] = {}
    for link in links_of(pool).found:
        first = next((each.method for each in link.negotiated.attempts), "")
        methods = link.server.policy.methods
        # Those who bring a SciToken come from outside the inventory.
        takes_scitokens = (
            link.server_daemon == "SCHEDD" and methods.setting.is_configured and "SCITOKENS" in methods.names
        )
        for host in link.servers if first in _NEED_A_CERTIFICATE or takes_scitokens else ():
            needed.setdefault((host, _CERTIFICATE), (link, link.server_daemon))
        for host in link.clients if first == "SSL" else ():
            needed.setdefault((host, "AUTH_SSL_CLIENT_CERTFILE"), (link, link.client_daemon))
    for (host, knob), (link, daemon) in needed.items():
        yield from _expiring(host, On([host], knob, daemon), link)


def _expiring(host: Host, certificate: On, link: Link) -> Iterator[Result]:
    fact = next(iter(_files(host, certificate.view, certificate.knob)), None)
    if fact is None or host.system is None:
        return
    if fact.expires is None:
        yield Unknown("the host's certificate could not be read", [host])
    elif fact.expires - host.system.clock <= NOTICE_SECONDS:
        is_over, day = fact.expires < host.system.clock, day_of(fact.expires)
        is_only = _NEED_A_CERTIFICATE.issuperset(link.negotiated.common_methods)
        effect = f"connections {link.route} fail, and {link.effect}" if is_only else "SSL and SCITOKENS fail"
        yield Problem(
            f"The host certificate expired on {day}, so {effect}."
            if is_over
            else f"The host certificate expires on {day}. Then {effect}.",
            blame=[certificate],
            severity=link.severity if is_over and is_only else Severity.WARNING,
            fix="Renew the certificate, and run condor_reconfig.",
            subject="certificate",
        )


@pool_check("certificate-untrusted", needs=Evidence.FILE_FACTS, uses=Evidence.COLLECTOR_ADS)
def issuer_unknown(pool: Pool) -> Iterator[Problem]:
    reported: set[Host] = set()
    for link in links_of(pool).found:
        # Schedds and startds reach each other through sessions that their ads carry.
        methods = [each.method for each in link.negotiated.attempts if each.works is not False]
        if link.server_daemon != "COLLECTOR" or link.local or methods != ["SSL"]:
            continue
        for server in (host for host in link.servers if host not in reported):
            chain = _certificates(server, link.server_daemon, _CERTIFICATE)
            # With more than the host's own, the chain may end at an authority that the system trusts.
            if len(chain) != 1:
                continue
            issuer = chain[0][1]
            if clients := [host for host in link.clients if _lacks(host, link.client_daemon, issuer)]:
                reported.add(server)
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
    present = _files(host, daemon, knob)
    return present[0].certificates if len(present) == 1 else ()


def _files(host: Host, daemon: str, knob: str) -> list[FileFact]:
    """The files that exist among those that the knob lists."""
    listed = (host.files.get(path) for path in host.seen_by(daemon)[knob].known_items)
    return [fact for fact in listed if fact and fact.kind is not FileKind.MISSING]
