"""Execute hosts that take run_as_owner jobs and run them under another account."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.domains import domain
from condorlint.analysis.run_as_owner import ALLOW, allows_run_as_owner
from condorlint.checks import On, Problem, config_check, pool_check
from condorlint.model.host import Host
from condorlint.model.pool import Pool


def _start_looks_at_it(host: Host) -> bool:
    return "runasowner" in host.seen_by("STARTD")["START"].value.lower()


@config_check("runas-owner-not-allowed", role="STARTD")
def runas_owner_not_allowed(host: Host) -> Iterator[Problem]:
    credd = host.seen_by("STARTD")["CREDD_HOST"]
    if host.is_windows and credd and allows_run_as_owner(host) is False and not _start_looks_at_it(host):
        yield Problem(
            "run_as_owner jobs match here, because CREDD_HOST is set, but then run under a slot account without "
            "any error, and are denied the owner's files and shares.",
            blame=[host.seen_by("STARTER")[ALLOW]],
            context=[credd],
        )


@pool_check("runas-owner-not-allowed", role="STARTD")
def unix_hosts_disagree(pool: Pool) -> Iterator[Problem]:
    unix = (host for host in pool.running("STARTD") if not host.is_windows and host.runs_as_root)
    by_answer = pool.group(unix, allows_run_as_owner)
    if True not in by_answer or False not in by_answer:
        return

    def uid_domain(host: Host) -> str:
        return domain(host, "STARTER", "UID_DOMAIN").name

    allowing = pool.group(by_answer[True], uid_domain)
    refusing = pool.group(
        by_answer[False], lambda host: None if _start_looks_at_it(host) else uid_domain(host)
    )
    for name, hosts in refusing.items():
        if name in allowing:
            yield Problem(
                "Jobs run here as nobody or a slot user, but as their owner on other hosts of the same UID_DOMAIN. "
                "Whether a job can reach the owner's files depends on where it lands.",
                blame=[On(hosts, ALLOW, "STARTER")],
                context=[On(allowing[name], ALLOW, "STARTER")],
                fix=f"Give {ALLOW} one value throughout the UID domain.",
                subject="unix",
            )
