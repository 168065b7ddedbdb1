"""CREDD_HOST values that are missing, or that differ between submit and execute hosts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from condorlint.analysis import jobs
from condorlint.analysis.run_as_owner import ALLOW, allows_run_as_owner
from condorlint.analysis.slots import on_offer, other_slot_ads
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.checks.citing import host_names, jobs_row, unseen_jobs
from condorlint.checks.windows.local_credd import advertised_credd, configured_credd, windows_hosts
from condorlint.model.addresses import host_in
from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.secrets import known_to_differ

_ANOTHER_HOST = "they name different hosts"
_ASKED_FOR = re.compile(r'\bLocalCredd\s*(?:=\?=|is)\s*"([^"]*)"', re.I)


def _asked(host: Host) -> str:
    return host.seen_by("SUBMIT")["CREDD_HOST"].value


def _offered(host: Host) -> str | None:
    name = advertised_credd(host) or configured_credd(host)
    return name if name and allows_run_as_owner(host) is not False else None


@pool_check("credd-host-mismatch", needs=Evidence.ADVERTISED, uses=Evidence.ADS | Evidence.COLLECTOR_ADS)
def credd_host_mismatch(pool: Pool) -> Iterator[Result]:
    submitters = pool.group(pool.running("SCHEDD"), lambda host: (_asked(host), host.is_windows))
    executors = pool.group(pool.running("STARTD"), lambda host: (_offered(host), host.is_windows))
    wanted, offered = {name for name, _ in submitters if name}, {name for name, _ in executors if name}
    if not pool.is_whole and ((wanted and not executors) or (offered and not submitters)):
        yield Unknown("no submit host and execute host were both read")
    if not wanted or not offered:
        return
    offered |= {ad.text("LocalCredd") or "" for ad in other_slot_ads(pool)}
    is_split = all(name in offered for name, on_windows in submitters if name and on_windows)
    for (asked, from_windows), askers in submitters.items():
        by_difference: dict[str, list[Host]] = {}
        for (name, on_windows), hosts in executors.items():
            if asked and name and (from_windows or not on_windows) and known_to_differ(asked, name):
                by_difference.setdefault(_difference(pool, asked, name), []).extend(hosts)
        for difference, hosts in by_difference.items():
            if difference == _ANOTHER_HOST and asked in offered and is_split:
                yield _split(askers, hosts)
            elif difference == _ANOTHER_HOST and not (pool.is_whole or pool.collectors):
                yield Unknown("an execute host that was not read may use this submit host's credd", askers)
            else:
                is_stray = asked not in offered and bool(wanted & offered)
                yield _mismatch(askers, hosts, difference, is_stray)


def _difference(pool: Pool, first: str, second: str) -> str:
    if first.lower() == second.lower():
        return "they differ only in letter case, which counts"
    one, other = host_in(first), host_in(second)
    if one == other:
        return "they differ only in the port, which counts"
    if one.startswith(f"{other}.") or other.startswith(f"{one}."):
        return "one is the short name and one the full name"
    if pool.find(first) is not None and pool.find(first) is pool.find(second):
        return "they are two names of one host"
    return _ANOTHER_HOST


def _ads_rows(hosts: Sequence[Host]) -> list[Observed]:
    return [
        Observed("LocalCredd", name, "slot ad", [host]) for host in hosts if (name := advertised_credd(host))
    ]


def _mismatch(askers: Sequence[Host], executors: Sequence[Host], difference: str, is_stray: bool) -> Problem:
    submit, execute = On(askers, "CREDD_HOST", "SUBMIT"), On(executors, "CREDD_HOST", "STARTD")
    if is_stray:
        return Problem(
            f"run_as_owner jobs submitted here stay idle. They ask for this CREDD_HOST, and the execute hosts "
            f"offer another text: {difference}.",
            blame=[submit],
            context=[execute, *_ads_rows(executors)],
            subject=f"submit host: {difference}",
        )
    return Problem(
        f"run_as_owner jobs from {host_names(askers)} never match here. They ask for that host's CREDD_HOST, and this "
        f"host offers another text: {difference}.",
        blame=[execute],
        context=[submit, *_ads_rows(executors)],
        subject=difference,
    )


def _split(askers: Sequence[Host], executors: Sequence[Host]) -> Problem:
    return Problem(
        "The pool is split between credds: run_as_owner jobs match only the execute hosts that use the credd of "
        "their submit host.",
        blame=[On(executors, "CREDD_HOST", "STARTD")],
        context=[On(askers, "CREDD_HOST", "SUBMIT")],
        severity=Severity.INFO,
        subject="split",
    )


@pool_check("credd-host-mismatch", role="SCHEDD", uses=Evidence.COLLECTOR_ADS | Evidence.QUEUE)
def jobs_ask_for_a_former_credd(pool: Pool) -> Iterator[Result]:
    """Queued jobs that ask for another credd than their submit host's present CREDD_HOST."""
    submitters = jobs.local_submitters(pool)
    yield from unseen_jobs(host for host in submitters if host.is_windows)
    offered: set[str | None] | None = None
    for host in submitters:
        by_name: dict[str, list[Ad]] = {}
        for job in jobs.slot_jobs(host, jobs.IDLE):
            asked = _ASKED_FOR.findall(job.expression("Requirements") or "")
            if len(asked) == 1 and asked[0] != _asked(host):
                by_name.setdefault(asked[0], []).append(job)
        if by_name and not pool.collectors:
            yield Unknown("no collector listed the pool's slots", [host], lacks=Evidence.COLLECTOR_ADS)
            continue
        for name, idle in by_name.items():
            offered = offered or on_offer(pool, lambda ad: ad.text("LocalCredd"))
            if name not in offered:
                yield Problem(
                    f"Queued jobs ask for the LocalCredd {name}, which no slot advertises, so they stay idle. A "
                    "job keeps the name that it was submitted with.",
                    blame=[On([host], "CREDD_HOST", "SUBMIT")],
                    context=[jobs_row("idle jobs", idle, host)],
                    fix="Submit the jobs again, or correct their Requirements with condor_qedit.",
                    subject=f"queued jobs: {name}",
                )


@pool_check("credd-host-missing")
def credd_host_missing(pool: Pool) -> Iterator[Result]:
    windows = [host for host in pool.hosts if host.is_windows]
    executors = pool.group(
        windows_hosts(pool, "STARTD"),
        lambda host: None if allows_run_as_owner(host) is False else bool(configured_credd(host)),
    )
    submitters = pool.group(windows_hosts(pool, "SCHEDD"), lambda host: bool(_asked(host)))
    allowing = [*executors.get(True, ()), *executors.get(False, ())]
    if not allowing:
        if False in submitters and not pool.is_whole:
            yield Unknown("an execute host that was not read may allow running as owner", submitters[False])
        return
    in_use = True in executors or True in submitters or any(host.config["CREDD_HOST"].raw for host in windows)
    executing = On(executors.get(False, ()), "CREDD_HOST", "STARTD")
    submitting = On(submitters.get(False, ()), "CREDD_HOST", "SUBMIT")
    if not in_use:
        yield Problem(
            "Running as owner is allowed, but no host sets CREDD_HOST, so condor_submit on Windows refuses "
            "run_as_owner. Only jobs that get RunAsOwner in another way, with a password stored on the execute "
            "host, can use it.",
            blame=[side for side in (executing, submitting) if side.hosts],
            context=[On(allowing, ALLOW, "STARTER")],
            severity=Severity.INFO,
        )
        return
    if executing.hosts:
        message = "CREDD_HOST is not set, so run_as_owner jobs never match here."
        yield Problem(message, [executing], [On(executing.hosts, ALLOW, "STARTER")], subject="execute host")
    if submitting.hosts:
        message = "CREDD_HOST is not set, so condor_submit refuses run_as_owner jobs here."
        yield Problem(message, [submitting], subject="submit host")
