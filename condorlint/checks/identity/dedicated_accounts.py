"""Accounts whose every process HTCondor kills when one job ends."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from condorlint.analysis import domains
from condorlint.analysis.slots import slot_names
from condorlint.checks import Evidence, Observed, On, Problem, Result, Unknown, config_check, pool_check
from condorlint.checks.citing import listed, unseen_jobs
from condorlint.checks.identity.owner_accounts import owners_on
from condorlint.checks.identity.slot_users import FALLBACK, is_per_slot, slot_users
from condorlint.condor.classad.limits import WorkLimit
from condorlint.condor.classad.patterns import compile_pattern
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_PATTERN = "DEDICATED_EXECUTE_ACCOUNT_REGEXP"
_LONGEST_NAME = 32
# Python's complaints that hold for HTCondor's PCRE too.
_SURELY_INVALID = ("missing )", "unbalanced paren", "unterminated character set", "bad character range")


@lru_cache(maxsize=256)
def _flaw(pattern: str) -> str | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            re.compile(f"^{pattern}$")
    except re.error as error:
        return error.msg if error.msg.startswith(_SURELY_INVALID) and "[:" not in pattern else None
    except (RecursionError, OverflowError):
        return None
    return None


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> re.Pattern[str] | None:
    """The pattern, anchored without parentheses as HTCondor does, or None if it is not safe to run."""
    compiled = compile_pattern(f"^{pattern}$", "", _LONGEST_NAME, WorkLimit())
    return compiled if isinstance(compiled, re.Pattern) else None


def _matching(pattern: re.Pattern[str], accounts: set[str]) -> list[str]:
    return sorted(name for name in accounts if len(name) <= _LONGEST_NAME and pattern.search(name))


def _shared_accounts(host: Host) -> set[str]:
    view = host.seen_by("STARTER")
    users = slot_users(view)
    uses = Counter(each.value for each in users.values() if not is_per_slot(each))
    if not host.is_windows:
        uses["nobody"] += 2
        if view[FALLBACK] and not is_per_slot(view[FALLBACK]):
            # A dynamic slot counts twice, since its parent can make more of them.
            others = (name for name in slot_names(host) if name not in users)
            uses[view[FALLBACK].value] += sum(1 + ("_" in name) for name in others)
    return {name for name, count in uses.items() if count > 1}


@pool_check("dedicated-account-unsafe", role="STARTD", uses=Evidence.ADS | Evidence.QUEUE)
def dedicated_account_unsafe(pool: Pool) -> Iterator[Result]:
    by_pattern = pool.group(pool.running("STARTD"), lambda host: host.seen_by("STARTER")[_PATTERN].value)
    for text, every in by_pattern.items():
        hosts = [host for host in every if host.runs_as_root] if text else []
        if not hosts:
            continue
        if flaw := _flaw(text):
            yield Problem(
                f"The pattern does not compile ({flaw}), so the starter aborts for every job.",
                blame=[On(hosts, _PATTERN, "STARTER")],
                fix="Correct the regular expression.",
            )
        elif (pattern := _compiled(text)) is None:
            yield Unknown(f"{_PATTERN} is beyond what condorlint can evaluate", hosts)
        else:
            for shared, group in pool.group(hosts, lambda host: frozenset(_shared_accounts(host))).items():
                if matched := _matching(pattern, set(shared)):
                    yield Problem(
                        f"The pattern matches {listed(matched)}, which several jobs can use at once. When "
                        "one job ends, the others' processes are killed with it.",
                        blame=[On(group, _PATTERN, "STARTER")],
                        subject="shared account",
                    )
            yield from _matched_owners(pool, pattern, hosts)
            for accounts, group in pool.group(hosts, _only_accounts).items():
                if accounts and not _matching(pattern, set(accounts)):
                    yield Problem(
                        "The pattern matches none of the slots' accounts, so none of them counts as dedicated.",
                        blame=[On(group, _PATTERN, "STARTER")],
                        context=[Observed("accounts", listed(sorted(accounts)), "SLOT<N>_USER", group)],
                        severity=Severity.WARNING,
                        fix="Make the pattern fit the whole name of each account.",
                        subject="no account",
                    )


def _only_accounts(host: Host) -> frozenset[str]:
    """The accounts of all jobs on a Unix host, or none where jobs may have others."""
    view = host.seen_by("STARTER")
    users = slot_users(view).values()
    has_others = view[FALLBACK].is_configured or as_flag(view["STARTER_ALLOW_RUNAS_OWNER"], True) is not False
    if host.is_windows or has_others or any(map(is_per_slot, users)):
        return frozenset()
    return frozenset(each.value for each in users)


def _matched_owners(pool: Pool, pattern: re.Pattern[str], hosts: list[Host]) -> Iterator[Result]:
    submitters = domains.submitters_by_uid_domain(pool)
    by_domain = pool.group(hosts, lambda host: own.uid.name if (own := domains.executor(host)) else "")
    for name in by_domain.keys() & submitters.keys():
        yield from unseen_jobs(submitters[name])
        if matched := _matching(pattern, owners_on(submitters[name])):
            yield Problem(
                "The pattern matches owners of queued jobs. When such a job ends, all of that user's processes "
                "on the host are killed, other jobs and logins included.",
                blame=[On(by_domain[name], _PATTERN, "STARTER")],
                context=[Observed("matching owners", listed(matched), "job queue", submitters[name])],
                subject="job owner",
            )


@config_check("dedicated-account-unsafe", role="STARTD")
def every_account_is_dedicated(host: Host) -> Iterator[Problem]:
    view = host.seen_by("STARTER")
    setting = view["EXECUTE_LOGIN_IS_DEDICATED"]
    if as_flag(setting):
        effect = "it covers every account: the end of a job kills all processes of its user on the host"
        if view[_PATTERN]:
            effect = f"it is ignored, because {_PATTERN} is set"
        yield Problem(
            f"EXECUTE_LOGIN_IS_DEDICATED is deprecated, and {effect}.",
            blame=[setting],
            severity=Severity.WARNING,
            fix=f"Remove it, and name the per-slot accounts in {_PATTERN}.",
        )
