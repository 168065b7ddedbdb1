"""Settings that name a schedd which the pool's host of that name does not run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.checks import On, Problem, pool_check
from condorlint.model.host import Host
from condorlint.model.pool import Pool

RULE = "schedd-not-found"
_DEDICATED = re.compile(r'"DedicatedScheduler@([^"]+)"', re.IGNORECASE)
_NAME_OPTION = re.compile(r"(?<!\S)-n")


@pool_check(RULE)
def default_schedd(pool: Pool) -> Iterator[Problem]:
    # A host with no schedd of its own may have no users either.
    named = pool.group(pool.running("SCHEDD"), lambda host: host.seen_by("SUBMIT")["SCHEDD_HOST"].value)
    for name, hosts in named.items():
        target = _host_of(pool, name)
        if target is not None and not target.runs("SCHEDD"):
            yield Problem(
                f"SCHEDD_HOST names {target.name}, which runs no schedd, so condor_submit and condor_q fail.",
                blame=[On(hosts, "SCHEDD_HOST", "SUBMIT")],
                context=[On([target], "DAEMON_LIST", "MASTER")],
                fix="Remove SCHEDD_HOST, so that the tools use the schedd of their own host.",
            )


@pool_check(RULE, role="STARTD")
def dedicated_scheduler(pool: Pool) -> Iterator[Problem]:
    workers = pool.running("STARTD")
    named = pool.group(workers, lambda host: host.seen_by("STARTD")["DedicatedScheduler"].value)
    for value, hosts in named.items():
        match = _DEDICATED.fullmatch(value)
        target = _host_of(pool, match[1]) if match else None
        if match is None or target is None:
            continue
        if not target.runs("SCHEDD"):
            fault = f"{target.name}, which runs no schedd"
            fix = "Name the host where parallel jobs are submitted."
        elif meant := _name_meant(match[1], target):
            fault = f"{match[1]}, while the schedd calls itself {meant}"
            fix = f'Write "DedicatedScheduler@{meant}".'
        else:
            continue
        yield Problem(
            f"DedicatedScheduler names {fault}, so no parallel job runs here.",
            blame=[On(hosts, "DedicatedScheduler", "STARTD")],
            fix=fix,
        )


def _host_of(pool: Pool, schedd: str) -> Host | None:
    """The host in a schedd's name, if its daemons are known and no other host's schedd takes that name."""
    host = pool.find(schedd.rpartition("@")[2])
    if host is None or host in pool.unread or host.is_advertised:
        return None
    given = (
        each.seen_by(daemon.name)["SCHEDD_NAME"].value.lower()
        for each in pool.running("SCHEDD")
        for daemon in each.daemons_of("SCHEDD")
    )
    return None if schedd.lower() in given else host


def _name_meant(written: str, host: Host) -> str | None:
    """The name of the host's schedd, if the written name is surely that of no schedd there."""
    full, daemons = host.full_hostname, host.daemons_of("SCHEDD")
    if any(_NAME_OPTION.search(host.seen_by("MASTER")[f"{each.name}_ARGS"].value) for each in daemons):
        return None
    short, _, domain = full.partition(".")
    given = [host.seen_by(each.name)["SCHEDD_NAME"].value.lower() for each in daemons]
    names = [
        full if name in ("", short, full) else name if "@" in name else f"{name}@{full}" for name in given
    ]
    if written.lower() in names:
        return None
    # An unnamed schedd puts its account before the host if that is not root, and a dotted name may be an alias.
    is_certain = all(name and ("@" in name or "." not in name) for name in given)
    return names[0] if domain and (is_certain or written.lower() == short) else None
