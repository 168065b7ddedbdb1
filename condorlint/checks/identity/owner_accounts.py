"""Job owners who have no account on an execute host that would run them under it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.analysis import domains, jobs
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, pool_check
from condorlint.checks.citing import listed, unseen_jobs
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_SOFT = "SOFT_UID_DOMAIN"


def owners_on(submitters: Sequence[Host]) -> set[str]:
    """The owners of idle or running jobs that a Unix host would run under the owner's account."""
    return {
        owner
        for host in submitters
        for job in jobs.slot_jobs(host, jobs.IDLE, jobs.RUNNING)
        if (job.expression("RunAsOwner") or "").lower() != "false" and (owner := job.text("Owner"))
    }


@pool_check("owner-account-missing", role="STARTD", uses=Evidence.SYSTEM | Evidence.QUEUE)
def owner_account_missing(pool: Pool) -> Iterator[Result]:
    submitters = domains.submitters_by_uid_domain(pool)

    def standing(host: Host) -> tuple[str | None, bool, bool] | None:
        own = domains.executor(host)
        if own is None:
            return None
        is_soft = as_flag(host.seen_by("STARTER")[_SOFT]) is not False
        return own.uid.name if own.uid.name in submitters else None, bool(own.trusts_domain), is_soft

    soft: dict[str, list[Host]] = {}
    strict: dict[str, list[Host]] = {}
    for key, hosts in pool.group(pool.running("STARTD"), standing).items():
        name, trusts, is_soft = key or (None, False, False)
        if name is not None:
            believed = [h for h in submitters[name] if trusts or domains.is_in_domain(h.full_hostname, name)]
            if believed:
                (soft if is_soft else strict).setdefault(name, []).extend(hosts)
                if not is_soft:
                    yield from _missing_owners(pool, believed, hosts)
        elif is_soft and submitters and pool.is_whole:
            yield Problem(
                f"{_SOFT} has no effect here: it applies only when UID_DOMAIN equals the submit host's, and none "
                "has this one.",
                blame=[On(hosts, _SOFT, "STARTER")],
                severity=Severity.INFO,
                fix=f"Make UID_DOMAIN agree, or remove {_SOFT}.",
                subject="no effect",
            )
    for name in soft.keys() & strict.keys():
        yield Problem(
            f"Other hosts of this UID domain set {_SOFT}, and these do not. A job whose owner has no account on "
            "the execute hosts runs there, but here it fails to start and returns to idle.",
            blame=[On(strict[name], _SOFT, "STARTER")],
            context=[On(soft[name], _SOFT, "STARTER")],
            subject="hosts disagree",
        )


def _missing_owners(pool: Pool, submitters: Sequence[Host], executors: Sequence[Host]) -> Iterator[Result]:
    yield from unseen_jobs(submitters)
    owners = owners_on(submitters)
    if not owners:
        return
    by_accounts = pool.group(
        executors, lambda host: (host.system.accounts, host.system.accounts_complete) if host.system else None
    )
    for known, hosts in by_accounts.items():
        accounts, is_complete = known or (frozenset(), False)
        missing = sorted(owners - accounts)
        if missing and not is_complete:
            yield Unknown(
                "the accounts that a directory service provides are not known", hosts, lacks=Evidence.SYSTEM
            )
        elif missing:
            yield Problem(
                "Owners of queued jobs have no account here. Their jobs match, fail to start and return to idle, "
                "over and over, without being held.",
                blame=[On(hosts, _SOFT, "STARTER")],
                context=[Observed("owners without an account", listed(missing), "job queue", hosts)],
                subject="queued jobs",
            )
