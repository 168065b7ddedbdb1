"""Host certificates that have expired, or soon will."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timedelta

from condorlint.checks import Evidence, On, Problem, Result, Unknown, pool_check
from condorlint.checks.security.links import Link, links_of
from condorlint.model.facts import FileKind
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

NOTICE_SECONDS = 14 * 86_400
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
            needed.setdefault((host, "AUTH_SSL_SERVER_CERTFILE"), (link, link.server_daemon))
        for host in link.clients if first == "SSL" else ():
            needed.setdefault((host, "AUTH_SSL_CLIENT_CERTFILE"), (link, link.client_daemon))
    for (host, knob), (link, daemon) in needed.items():
        yield from _expiring(host, On([host], knob, daemon), link)


def _expiring(host: Host, certificate: On, link: Link) -> Iterator[Result]:
    listed = (host.files.get(path) for path in host.seen_by(certificate.view)[certificate.knob].known_items)
    fact = next((each for each in listed if each and each.kind is not FileKind.MISSING), None)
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
