"""Policies that are set only on hosts which do not run the daemon that reads them."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.assignments import used_names
from condorlint.analysis.equal_hosts import templates_of
from condorlint.checks import On, Problem, pool_check
from condorlint.condor.knobs.policies import policy_knob
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.pool import Pool

_READ_BY_SUBMIT = ("APPEND_", "JOB_DEFAULT_")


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
                fix=f"Move it to the hosts that run the {daemon.lower()}.",
            )


def _unread_policies(host: Host) -> Iterator[tuple[str, str]]:
    """The site's policies for daemons that the host lacks, each with its daemon."""
    for name, setting in host.config.configured.items():
        facts = policy_knob(name) if setting.is_site_written and setting.expanded else None
        if facts is None or host.runs(facts.daemon) or name.startswith(_READ_BY_SUBMIT):
            continue
        # A constant, such as START = False, may be a safeguard.
        if as_flag(setting) is None and name not in used_names(host):
            yield name, facts.daemon
