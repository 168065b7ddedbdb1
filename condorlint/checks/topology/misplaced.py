"""Policies that are set only on hosts which do not run the daemon that reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import used_names
from condorlint.analysis.equal_hosts import templates_of
from condorlint.checks import On, Problem, pool_check
from condorlint.condor.knobs.policies import policy_knob
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_READ_BY_SUBMIT = ("APPEND_", "JOB_DEFAULT_", "DEFAULT_RANK")
# Knobs that are no expressions, and that people take for settings of the whole pool.
_ONLY_FOR = {
    "NEGOTIATOR": re.compile(r"GROUP_NAMES|PRIORITY_HALFLIFE|DEFAULT_PRIO_FACTOR|CONCURRENCY_LIMIT_DEFAULT"),
    "SCHEDD": re.compile(
        r"JOB_TRANSFORM_NAMES|FLOCK_TO|MAX_JOBS_(?:RUNNING|SUBMITTED|PER_OWNER|PER_SUBMISSION)"
    ),
    "STARTD": re.compile(r"STARTD_CRON_JOBLIST|NUM_SLOTS_TYPE_[0-9]+"),
}


@pool_check("setting-on-wrong-host")
def setting_on_wrong_host(pool: Pool) -> Iterator[Problem]:
    holders: dict[tuple[str, str], list[Host]] = {}
    for groups in templates_of(pool) if pool.is_whole else ():
        for policy in _unread_policies(groups[0][0]):
            holders.setdefault(policy, []).extend(host for hosts in groups for host in hosts)
    for (name, daemon), hosts in holders.items():
        readers = pool.running(daemon)
        if readers and not any(host.seen_by(daemon)[name].is_configured for host in readers):
            yield Problem(
                f"Only the {daemon.lower()} reads {name}, and no host that runs one sets it, so it has no effect.",
                blame=[On(hosts, name)],
                # A host that no longer runs jobs often keeps its startd's settings.
                severity=None if daemon == "STARTD" else Severity.WARNING,
                fix=f"Move it to the hosts that run the {daemon.lower()}.",
            )


def _unread_policies(host: Host) -> Iterator[tuple[str, str]]:
    """The site's policies for daemons that the host lacks, each with its daemon."""
    for name, setting in host.config.configured.items():
        if not setting.is_site_written or not setting.expanded or name.startswith(_READ_BY_SUBMIT):
            continue
        daemon = next((each for each, names in _ONLY_FOR.items() if names.fullmatch(name)), None)
        # A constant, such as START = False, may be a safeguard.
        if (facts := policy_knob(name)) and as_flag(setting) is None:
            daemon = facts.daemon
        is_detail = name.endswith(("_REASON", "_SUBCODE"))
        if daemon and not host.runs(daemon) and not is_detail and name not in used_names(host):
            yield name, daemon
