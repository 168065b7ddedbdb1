"""Edits that the running daemons have not read."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from condorlint.analysis.collectors import ADVERTISERS
from condorlint.checks import Evidence, Location, Observed, Problem, Result, check, pool_check
from condorlint.checks.drift.unloaded import Unloaded, silent_daemons, unloaded
from condorlint.condor.knobs import Action, Trait, change_needs, knob, traits
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import RUNNING_VS_DISK, Severity
from condorlint.model.settings import plain_name

_CREDD_KNOBS = {"CREDD_HOST", "LOCALCREDD"}


@check("reconfig-needed", needs=Evidence.RUNNING_VALUES)
def values_not_loaded(host: Host) -> Iterator[Result]:
    yield from silent_daemons(host)
    by_cause: dict[Hashable, list[Unloaded]] = {}
    for each in unloaded(host):
        if change_needs(each.disk.name).action is not Action.RESTART:
            # One `use` line sets many knobs.
            cause = each.root.origin[:2] if each.root.origin.template else each.root.name.upper()
            by_cause.setdefault(cause, []).append(each)
    yield from map(_not_loaded, by_cause.values())


def _not_loaded(found: list[Unloaded]) -> Problem:
    roots = list({each.root.name.upper(): each.root for each in found}.values())
    # Show the running value of the changed macro itself, if the daemon was asked for it.
    shown = [each for each in found if each.disk == each.root] or [
        each for each in found if each.disk.name == found[0].disk.name
    ]
    names = {setting.name for each in found for setting in (each.disk, each.root)}
    agreed = any(Trait.AGREEMENT in traits(name) for name in names)
    what = f"`use {roots[0].origin.template}`" if len(roots) > 1 else roots[0].name
    effect = (
        "Hosts must agree on it, so jobs or connections may fail when the daemons next read their files."
        if agreed
        else "The edit does nothing now, and takes effect unannounced at the next reconfig or restart."
    )
    return Problem(
        f"{what} has changed on disk, and the daemons still run with the old value. {effect}",
        blame=roots,
        context=[
            *(each.observed for each in shown),
            # Without a place, so that the caret stays with the macro that changed.
            *(
                Observed(each.disk.name, each.disk.expanded, "on disk")
                for each in shown
                if each.disk != each.root
            ),
        ],
        knobs=["CREDD_HOST"] if {plain_name(each.disk.name) for each in found} <= _CREDD_KNOBS else (),
        severity=Severity.ERROR if agreed else None,
        drift=RUNNING_VS_DISK,
    )


@pool_check(
    "reconfig-needed", needs=Evidence.FILE_FACTS, uses=Evidence.RUNNING_VALUES | Evidence.COLLECTOR_ADS
)
def files_newer_than_reconfig(pool: Pool) -> Iterator[Problem]:
    for host in pool.hosts if pool.collectors else ():
        newer = [name for name in _newer_files(pool, host) if _sets_unasked_knob(host, name)]
        # A file's time is only a hint, which is not needed where a running value differs.
        if newer and next(unloaded(host), None) is None:
            yield Problem(
                "A config file was written after the daemons last read their configuration, so a reconfig "
                "may be pending. It sets knobs that are not safe to ask a running daemon for.",
                blame=[Location(name) for name in newer],
                hosts=[host],
                severity=Severity.INFO,
                subject="newer file",
                drift=RUNNING_VS_DISK,
            )


def _newer_files(pool: Pool, host: Host) -> list[str]:
    """The config files that changed after the daemons last read them, by the host's own clock."""
    loaded = [
        max(times)
        for daemon in host.daemons.values()
        if daemon.settings
        and daemon.subsystem in ADVERTISERS
        and (copies := pool.ads_of(host, ADVERTISERS[daemon.subsystem][0]))
        and (times := [time for _, ad in copies if (time := ad.number("DaemonLastReconfigTime"))])
    ]
    if not loaded or host.system is None:
        return []
    since, now = min(loaded), host.system.clock + 1
    facts = ((source.name, host.files.get(source.name)) for source in host.sources)
    return [name for name, fact in facts if fact and fact.modified and since < fact.modified <= now]


def _sets_unasked_knob(host: Host, file: str) -> bool:
    asked = {key for daemon in host.daemons.values() for key in daemon.settings}
    for _, setting in host.configured():
        if setting.origin.source != file or plain_name(setting.name) in asked:
            continue
        facts = knob(setting.name)
        is_read_here = facts is None or not facts.read_by or not facts.read_by.isdisjoint(host.roles)
        if is_read_here and change_needs(setting.name).action is Action.RECONFIG:
            return True
    return False
