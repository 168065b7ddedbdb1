"""Settings that are set only on hosts which do not run the daemon that reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from condorlint.analysis.assignments import used_names
from condorlint.analysis.equal_hosts import templates_of
from condorlint.checks import On, Problem, pool_check
from condorlint.checks.edits import row_of
from condorlint.condor.knobs import Kind, knob
from condorlint.condor.knobs.meanings import readers_of
from condorlint.condor.knobs.policies import policy_knob
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Setting

# Knobs that people take for settings of the whole pool, also those that tools read too.
_ONLY_FOR = {
    "NEGOTIATOR": re.compile(r"GROUP_NAMES|PRIORITY_HALFLIFE|DEFAULT_PRIO_FACTOR|CONCURRENCY_LIMIT_DEFAULT"),
    "SCHEDD": re.compile(
        r"JOB_TRANSFORM_NAMES|FLOCK_TO|MAX_JOBS_(?:RUNNING|SUBMITTED|PER_OWNER|PER_SUBMISSION)"
    ),
    "STARTD": re.compile(r"STARTD_CRON_JOBLIST|NUM_SLOTS_TYPE_[0-9]+"),
}
_STARTED_BY = {"SHADOW": "SCHEDD", "GRIDMANAGER": "SCHEDD", "STARTER": "STARTD"}
_OF_LICENCES = re.compile(r"concurrency|licen[cs]e", re.I)
_LINES_ABOVE = 4
# With more settings for a daemon that it lacks, a host has probably run that daemon before.
_MOST_BY_MISTAKE = 2
# Each optional daemon, the daemon beside which it runs, and the knobs that give it work.
_OPTIONAL = {
    "DEFRAG": ("NEGOTIATOR", ("DEFRAG_DRAINING_MACHINES_PER_HOUR",)),
    "HAD": ("NEGOTIATOR", ("HAD_LIST",)),
    "JOB_ROUTER": ("SCHEDD", ("JOB_ROUTER_ROUTE_NAMES", "JOB_ROUTER_ENTRIES")),
    "ROOSTER": ("COLLECTOR", ("ROOSTER_INTERVAL", "ROOSTER_UNHIBERNATE", "ROOSTER_MAX_UNHIBERNATE")),
}


@pool_check("setting-on-wrong-host")
def setting_on_wrong_host(pool: Pool) -> Iterator[Problem]:
    @cache
    def is_lacking(daemon: str, name: str) -> bool:
        readers = pool.running(daemon)
        return bool(readers) and not any(host.seen_by(daemon)[name].is_configured for host in readers)

    holders: dict[tuple[str, str, Severity], list[Host]] = {}
    for groups in templates_of(pool) if pool.is_whole else ():
        for daemon, names in _unread_settings(groups[0][0]).items():
            lost = [name for name in names if is_lacking(daemon, name)]
            for name in lost:
                key = name, daemon, _severity(name, daemon, len(lost))
                holders.setdefault(key, []).extend(host for hosts in groups for host in hosts)
    for (name, daemon, severity), hosts in holders.items():
        yield Problem(
            f"Only the {daemon.lower()} reads {name}, and no host that runs one sets it, so it has no effect.",
            blame=[On(hosts, name)],
            severity=severity,
            fix=f"Move it to the hosts that run the {daemon.lower()}.",
        )


@pool_check("setting-on-wrong-host")
def daemon_never_started(pool: Pool) -> Iterator[Problem]:
    for daemon, (beside, knobs) in _OPTIONAL.items() if pool.is_whole else ():
        set_up = {host: name for host in pool.hosts for name in knobs if _is_turned_on(host.config[name])}
        # On other hosts too, it comes from a common file, and may be for a host that is not in the inventory.
        if not set_up or pool.running(daemon) or not all(host.runs(beside) for host in set_up):
            continue
        listing = re.compile(rf"DAEMON_LIST.*\b{daemon}\b", re.I)
        was_listed = any(listing.search(source.text or "") for host in set_up for source in host.sources)
        yield Problem(
            f"The {daemon.lower()} daemon is set up, but no host has it in DAEMON_LIST, so it never runs.",
            blame=[On([host], name) for host, name in set_up.items()],
            context=[On(list(set_up), "DAEMON_LIST", "MASTER")],
            severity=Severity.INFO if was_listed else Severity.WARNING,
            fix=f"Write `DAEMON_LIST = $(DAEMON_LIST) {daemon}`, or delete its settings.",
        )


def _is_turned_on(setting: Setting) -> bool:
    is_changed = setting.is_site_written and setting.raw != setting.default
    return is_changed and bool(setting.expanded) and as_flag(setting) is not False


def _severity(name: str, daemon: str, count: int) -> Severity:
    is_policy, is_lone = policy_knob(name) is not None, count <= _MOST_BY_MISTAKE
    if daemon == "STARTD":
        is_mistake = is_policy and is_lone
    else:
        is_tuning = (facts := knob(name)) is not None and facts.kind.is_number
        is_mistake = is_policy or (is_lone and not is_tuning) or _listed_reader(name) is not None
    return Severity.WARNING if is_mistake else Severity.INFO


def _unread_settings(host: Host) -> dict[str, list[str]]:
    """The site's settings for daemons that the host lacks, by daemon."""
    unread: dict[str, list[str]] = {}
    for name, setting in host.config.configured.items():
        is_detail = name.endswith(("_REASON", "_SUBCODE", "_LOG"))
        if not setting.is_site_written or not setting.expanded or is_detail or readers_of(name) == {"SUBMIT"}:
            continue
        daemon = _reader(host, name, setting)
        if daemon and not host.runs(daemon) and name not in used_names(host):
            unread.setdefault(daemon, []).append(name)
    return unread


def _listed_reader(name: str) -> str | None:
    return next((daemon for daemon, names in _ONLY_FOR.items() if names.fullmatch(name)), None)


def _reader(host: Host, name: str, setting: Setting) -> str | None:
    """The one daemon on whose hosts the setting would make a difference."""
    if daemon := _listed_reader(name):
        return daemon
    facts = knob(name)
    if facts is None:
        return "NEGOTIATOR" if _is_concurrency_limit(host, name, setting) else None
    readers = {_STARTED_BY.get(each, each) for each in facts.read_by}
    policy = policy_knob(name)
    if "STARTER" in readers_of(name) and host.runs("SCHEDD") and (policy is None or policy.my == "job"):
        return None  # Jobs of the local universe have a starter.
    if policy:
        # A constant, such as START = False, may be a safeguard.
        return policy.daemon if readers <= {policy.daemon} and as_flag(setting) is None else None
    if facts.kind is Kind.PATH or facts.removed_in or setting.raw.lower() == (facts.default or "").lower():
        return None
    return readers.pop() if len(readers) == 1 else None


def _is_concurrency_limit(host: Host, name: str, setting: Setting) -> bool:
    """Any name may end in _LIMIT, so the lines just above must also speak of such limits."""
    if not (name.endswith("_LIMIT") and setting.value.isdigit()):
        return False
    file, line = setting.origin.source, setting.origin.line or 0
    return any(_OF_LICENCES.search(row_of(host, file, line - up)) for up in range(_LINES_ABOVE + 1))
