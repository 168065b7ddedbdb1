"""What only a plan can see: a valid configuration that is no longer the host's own."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from condorlint.checks import Observed, Problem
from condorlint.checks.declaration import Check, Scope
from condorlint.model.host import Host

ROLE_LOST = "role-lost"
_EFFECTS = {
    "STARTD": "no job runs here any more",
    "SCHEDD": "its queue stops, and nobody can submit here",
    "COLLECTOR": "hosts that report to it leave the pool",
    "NEGOTIATOR": "it matches no more jobs",
}
_MEMBERSHIP = ("CONDOR_HOST", "COLLECTOR_HOST")
_SECURITY = (
    "SEC_DEFAULT_AUTHENTICATION SEC_DEFAULT_AUTHENTICATION_METHODS SEC_DEFAULT_ENCRYPTION SEC_DEFAULT_INTEGRITY "
    "ALLOW_DAEMON ALLOW_WRITE ALLOW_ADMINISTRATOR"
).split()


def change_checks(
    live: Mapping[str, Host], edited: Mapping[str, Collection[str]] | None = None
) -> list[Check]:
    """The checks for a plan, given each changed host as it is now and the knobs whose lines were edited."""

    def role_lost(host: Host) -> Iterator[Problem]:
        if host.name in live:
            yield from _losses(live[host.name], host, (edited or {}).get(host.name, ()))

    return [Check(ROLE_LOST, Scope.HOST, role_lost)]


def _losses(before: Host, after: Host, edited: Collection[str]) -> Iterator[Problem]:
    old, new = before.seen_by("MASTER"), after.seen_by("MASTER")
    # A configuration that does not load has no values, so only the edited lines tell what it had.
    unloaded = () if before.views else edited
    has_no_role = (before.roles | after.roles).isdisjoint(_EFFECTS)
    if "DAEMON_LIST" in unloaded and has_no_role and not new["DAEMON_LIST"].is_configured:
        yield Problem(
            "No file would give the host a role any more, so only its master runs.",
            blame=[new["DAEMON_LIST"]],
        )
    for name, daemon in before.daemons.items():
        # The master starts the shared port daemon whether or not it is listed.
        if name not in after.daemons and name != "SHARED_PORT":
            effect = _EFFECTS.get(daemon.subsystem, "its work is no longer done")
            listed = old["DAEMON_LIST"]
            yield Problem(
                f"The {name.lower()} would stop at the next reconfig: {effect}.",
                blame=[new["DAEMON_LIST"]],
                context=[Observed("DAEMON_LIST now", listed.expanded, str(listed.origin))] if listed else [],
                subject=name,
            )
    groups = (
        (_MEMBERSHIP, "No file would name the central manager any more, so the host leaves the pool."),
        (
            _SECURITY,
            "No file would set the host's security any more, so it falls back to HTCondor's defaults.",
        ),
    )
    for knobs, message in groups:
        had = [old[knob] for knob in knobs if old[knob].is_configured]
        lost = [knob for knob in knobs if old[knob].is_configured or knob in unloaded]
        if lost and not any(new[knob].is_configured for knob in knobs):
            yield Problem(
                message,
                blame=[new[knob] for knob in lost],
                context=[Observed(f"{each.name} now", each.expanded, str(each.origin)) for each in had],
            )
