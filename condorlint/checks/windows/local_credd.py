"""LocalCredd: the slot attribute that a run_as_owner job compares, byte for byte, with its CREDD_HOST."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from condorlint.analysis.collectors import address_written_at
from condorlint.analysis.slots import slot_ads
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, check, pool_check
from condorlint.condor.values import as_number
from condorlint.condor.versions import dotted
from condorlint.model.ads import Ad
from condorlint.model.host import Host, Version
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.report import RUNNING_VS_DISK, Severity
from condorlint.model.secrets import known_to_differ

_NO_ADS = "the startd's slot ads were not read"
_STALE_FROM, _STALE_UNTIL = (8, 9, 7), (10, 4, 0)


def advertised_credd(host: Host) -> str | None:
    return next(filter(None, (ad.text("LocalCredd") for ad in slot_ads(host))), None)


def configured_credd(host: Host) -> str | None:
    """The LocalCredd that the startd would advertise after a reconfig, which off Windows takes STARTD_ATTRS."""
    view = host.seen_by("STARTD")
    if host.is_windows:
        return view["CREDD_HOST"].value or None
    setting = view["LocalCredd"]
    if not setting or "localcredd" not in map(str.lower, view["STARTD_ATTRS"].items):
        return None
    return Ad({"localcredd": setting.value}).text("LocalCredd")


def windows_hosts(pool: Pool, role: str) -> list[Host]:
    return [host for host in pool.running(role) if host.is_windows]


def windows_credd_users(pool: Pool) -> list[Host]:
    """The Windows execute hosts whose files name a credd."""
    return pool.group(windows_hosts(pool, "STARTD"), lambda host: bool(configured_credd(host))).get(True, [])


def _ads_are_missing(host: Host) -> bool:
    return any(each.ads is None and not each.is_down for each in host.daemons_of("STARTD"))


@check("localcredd-drift", role="STARTD", uses=Evidence.RUNNING_VALUES | Evidence.ADS)
def localcredd_drift(host: Host) -> Iterator[Result]:
    advertised = advertised_credd(host)
    if advertised is None:
        if _ads_are_missing(host) and (host.is_windows or configured_credd(host)):
            yield Unknown(_NO_ADS, lacks=Evidence.ADS)
        return
    view = host.seen_by("STARTD")
    on_disk = view["CREDD_HOST"]
    is_pinned = not host.is_windows and configured_credd(host) == advertised
    if not known_to_differ(advertised, on_disk.value) or (is_pinned and not on_disk):
        return
    context = [Observed("LocalCredd", advertised, "slot ad")]
    for startd in host.answering("STARTD"):
        running = startd.settings.get("CREDD_HOST" if host.is_windows else "LOCALCREDD")
        if running is not None:
            context.append(Observed(running.name, running.expanded or None, "running startd"))
    if is_pinned:
        yield Problem(
            f"The files set LocalCredd to {advertised} but CREDD_HOST to {on_disk.value}. Jobs that ask for "
            "that CREDD_HOST never match here.",
            blame=[on_disk, view["LocalCredd"]],
            context=context[:1],
            fix='Write LocalCredd = "$(CREDD_HOST)", then run condor_reconfig.',
        )
        return
    if on_disk:
        now = f"CREDD_HOST is now {on_disk.value}. run_as_owner jobs that ask for the new name stay idle"
    else:
        now = "CREDD_HOST is no longer set. After its next reconfig no run_as_owner job matches here"
    fix = "Run condor_reconfig, and make the program that prints CREDD_HOST give the same value every time."
    yield Problem(
        f"The startd still advertises {advertised} as LocalCredd, but {now}.",
        blame=[on_disk],
        context=context,
        fix=fix if on_disk.origin.source.endswith("|") else None,
        drift=RUNNING_VS_DISK,
    )


def _last_configured(pool: Pool, host: Host) -> float | None:
    """When the startd last started or read its configuration, by its own clock."""
    return _latest(
        (ad for _, ad in pool.ads_of(host, "machine")), "DaemonStartTime", "DaemonLastReconfigTime"
    )


def _latest(ads: Iterable[Ad], *attributes: str) -> float | None:
    return max(filter(None, (ad.number(name) for ad in ads for name in attributes)), default=None)


@pool_check(
    "localcredd-not-advertised",
    role="STARTD",
    uses=Evidence.FILE_FACTS | Evidence.RUNNING_VALUES | Evidence.ADS | Evidence.COLLECTOR_ADS,
)
def localcredd_not_advertised(pool: Pool) -> Iterator[Result]:
    for host in windows_credd_users(pool):
        if _ads_are_missing(host):
            yield Unknown(_NO_ADS, [host], lacks=Evidence.ADS)
            continue
        ads = slot_ads(host)
        running = [each.settings.get("CREDD_HOST") for each in host.answering("STARTD")]
        # A startd that has not yet read CREDD_HOST only needs a reconfig.
        is_unaware = any(setting is not None and not setting.raw for setting in running)
        if not ads or is_unaware or any("LocalCredd" in ad for ad in ads):
            continue
        view = host.seen_by("STARTD")
        since = _last_configured(pool, host) or address_written_at(host, "STARTD")
        if not since or host.system is None:
            yield Unknown("it is not known when the startd last read its configuration", [host])
            continue
        patience = sum(as_number(view[knob]) or 300 for knob in ("CREDD_TEST_INTERVAL", "UPDATE_INTERVAL"))
        if host.system.clock - since >= patience:
            yield Problem(
                "The startd has never reached its credd, so it advertises no LocalCredd and run_as_owner jobs "
                "never match here.",
                blame=[On([host], "CREDD_HOST", "STARTD")],
                context=[Observed("LocalCredd", None, "slot ad")],
            )


@pool_check(
    "localcredd-stale-slot-ad",
    role="STARTD",
    needs=Evidence.ADVERTISED,
    uses=Evidence.ADS | Evidence.COLLECTOR_ADS,
)
def localcredd_stale_slot_ad(pool: Pool) -> Iterator[Result]:
    for host in windows_credd_users(pool):
        version = next((each.version for each in host.answering("STARTD") if each.version), host.version)
        if version is None:
            yield Unknown("the HTCondor version is not known", [host])
        elif _STALE_FROM <= version < _STALE_UNTIL:
            started, built = _credd_start(pool, configured_credd(host) or ""), _last_configured(pool, host)
            yield _stale(host, version, bool(started and built and started > built))


@remembered
def _credd_start(pool: Pool, name: str) -> float | None:
    if credd := pool.find(name):
        ads = [ad for _, ad in pool.ads_of(credd, "credd")]
    else:
        ads = [ad for ad in pool.collector_ads("credd") if (ad.text("Name") or "").lower() == name.lower()]
    return _latest(ads, "DaemonStartTime")


def _stale(host: Host, version: Version, credd_came_later: bool) -> Problem:
    if credd_came_later:
        message = (
            "The credd started after this startd last read its configuration. In this version the startd then "
            "advertises LocalCredd but probably lacks it itself, so run_as_owner jobs match and are refused."
        )
    else:
        message = (
            "If this version's startd comes up before the credd, it advertises LocalCredd but lacks it itself. "
            "run_as_owner jobs then match and are refused until a reconfig."
        )
    return Problem(
        message,
        blame=[On([host], "CREDD_HOST", "STARTD")],
        context=[Observed("HTCondor", dotted(version))],
        severity=Severity.ERROR if credd_came_later else None,
    )
