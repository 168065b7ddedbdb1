"""Partners in flocking that a host names, and that its own lists refuse."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.users import has_lists
from condorlint.checks import Marked, Problem, config_check
from condorlint.condor.security import endpoint
from condorlint.condor.security.entries import Peer
from condorlint.condor.security.policy import version_of
from condorlint.condor.values import as_flag
from condorlint.model.addresses import host_in
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import Setting

_FULL_NAME = re.compile(r"(?:\*|[\w-]+)((?:\.[\w-]+)*\.[a-z]+)")


@config_check("authorization-missing")
def partners_refused(host: Host) -> Iterator[Problem]:
    if host.runs("COLLECTOR"):
        partners = host.seen_by("COLLECTOR")["FLOCK_FROM"]
        yield from _refused(host, partners, "COLLECTOR", "ADVERTISE_SCHEDD", "its jobs never flock here")
    if host.runs("SCHEDD"):
        view = host.seen_by("SCHEDD")
        # The schedd's own ad brings the partner's negotiator a session, which needs no list.
        by_session = as_flag(view["SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION"], True) is not False
        if not by_session or version_of(host) < (8, 9, 0):
            partners = view["FLOCK_NEGOTIATOR_HOSTS"]
            yield from _refused(host, partners, "SCHEDD", "NEGOTIATOR", "no job flocks there")


def _refused(host: Host, partners: Setting, daemon: str, level: str, effect: str) -> Iterator[Problem]:
    if not partners.known_items or not has_lists(host):
        return
    access = endpoint(host, daemon, level).access
    for partner in partners.known_items:
        name = _FULL_NAME.fullmatch(host_in(partner.rpartition("@")[2]))
        # A list may admit just some hosts of a whole domain.
        if not name or ("*" in partner and name[1] in access.allow.value.lower()):
            continue
        if access.allow and access.permits(None, Peer(name[0])) is False:
            yield Problem(
                f"{partners.name} names {partner}, but the {daemon.lower()} gives it no {level} access, "
                f"so {effect}.",
                blame=[Marked(partners, partner), access.allow],
                severity=Severity.WARNING,
                fix=f"Add $({partners.name}) to ALLOW_{level}, beside the pool's own hosts.",
                subject=partner,
            )
            return
