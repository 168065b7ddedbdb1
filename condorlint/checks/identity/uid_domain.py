"""UID domains that keep jobs from running as their owners."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.analysis import domains
from condorlint.analysis.domains import Domain, executor
from condorlint.checks import Evidence, Marked, On, Problem, Result, Unknown, config_check, pool_check
from condorlint.checks.citing import host_names
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name

_HELD = ", and are held when they touch the owner's files on the shared file system"
_DENIED = ", without access to anything that belongs to their owner"
_ONE_SIDED = "no submit host and execute host were both read"
_NOT_A_NAME = re.compile(r"""[*"',\s]""")


class _Submitter(NamedTuple):
    uid: Domain
    files: str


class _Kind(NamedTuple):
    """Execute hosts that treat jobs alike, with None for any domain that no submit host has."""

    uid: str | None
    files: str | None
    keeps_default: bool
    is_pilot: bool
    has_slot_users: bool | None
    trusts_domain: bool | None

    @property
    def account(self) -> str:
        return {True: "a slot user", False: "nobody", None: "nobody or a slot user"}[self.has_slot_users]


def _sides(pool: Pool) -> tuple[dict[_Submitter, list[Host]], dict[_Kind, list[Host]]]:
    submitters = pool.group(
        pool.running("SCHEDD"),
        lambda host: _Submitter(domains.submit_uid_domain(host), domains.submit_file_domain(host).name),
    )
    uids, files = {each.uid.name for each in submitters}, {each.files for each in submitters}

    def kind(host: Host) -> _Kind | None:
        own = executor(host)
        return own and _Kind(
            own.uid.name if own.uid.name in uids else None,
            own.files.name if own.files.name in files else None,
            own.uid.is_default,
            own.is_pilot,
            own.has_slot_users,
            own.trusts_domain,
        )

    kinds = pool.group(pool.running("STARTD") if submitters else (), kind)
    return submitters, {key: hosts for key, hosts in kinds.items() if key is not None}


@pool_check("uid-domain-mismatch", needs=Evidence.ADVERTISED, uses=Evidence.FILE_FACTS)
def uid_domain_mismatch(pool: Pool) -> Iterator[Result]:
    if domains.unread_side(pool):
        yield Unknown(_ONE_SIDED)
    submitters, kinds = _sides(pool)
    strays = _stray_domains(pool, submitters, kinds)
    for kind, executors in kinds.items():
        differing: dict[tuple[bool, Severity], list[Host]] = {}
        for submitter, hosts in submitters.items():
            if submitter.uid.name != kind.uid:
                key = submitter.uid.name in strays, _severity(submitter, kind)
                differing.setdefault(key, []).extend(hosts)
        for (is_stray, severity), hosts in differing.items():
            yield _mismatch(hosts, executors, kind, severity, is_stray)


def _severity(submitter: _Submitter, kind: _Kind) -> Severity:
    if submitter.files == kind.files:
        return Severity.ERROR
    by_design = kind.has_slot_users or (kind.keeps_default and (kind.is_pilot or submitter.uid.is_default))
    return Severity.INFO if by_design else Severity.WARNING


def _stray_domains(
    pool: Pool, submitters: dict[_Submitter, list[Host]], kinds: dict[_Kind, list[Host]]
) -> set[str]:
    """Domains for which the submit host is at fault: no execute host has them, and the rest of the pool agrees."""
    choosing = (host for kind, hosts in kinds.items() if not kind.keeps_default for host in hosts)
    chosen = {own.uid.name for own in map(executor, choosing) if own}
    collectors = pool.running("COLLECTOR")
    managers = set(pool.group(collectors, lambda host: domains.domain(host, "COLLECTOR", "UID_DOMAIN").name))
    shared = {kind.uid for kind in kinds}
    return {
        each.uid.name
        for each in submitters
        if each.uid.name not in shared and (chosen & managers or (chosen and each.uid.is_default))
    }


def _mismatch(
    submitters: Sequence[Host], executors: Sequence[Host], kind: _Kind, severity: Severity, is_stray: bool
) -> Problem:
    sides = [On(submitters, "UID_DOMAIN", "SHADOW"), On(executors, "UID_DOMAIN", "STARTER")]
    if is_stray:
        message = f"No execute host has this UID_DOMAIN, so jobs submitted here run as {kind.account}"
        sides.reverse()
    elif severity is Severity.INFO:
        message = f"Jobs from another UID_DOMAIN run here as {kind.account}"
    else:
        message = f"Jobs from {host_names(submitters)} run here as {kind.account}"
    context = sides[:1]
    if severity is Severity.ERROR:
        message += _HELD
        context += [
            On(submitters, "FILESYSTEM_DOMAIN", "SUBMIT"),
            On(executors, "FILESYSTEM_DOMAIN", "STARTER"),
        ]
    elif severity is Severity.WARNING:
        message += _DENIED
    else:
        message += ". That is normal in a pool that transfers files"
    return Problem(
        f"{message}.", sides[1:], context, severity=severity, subject="submit host" if is_stray else ""
    )


@pool_check("uid-domain-mismatch", role="STARTD", needs=Evidence.ADVERTISED)
def uid_domain_mismatch_on_windows(pool: Pool) -> Iterator[Problem]:
    submitters = domains.submitters_by_uid_domain(pool)
    windows = (host for host in pool.running("STARTD") if host.is_windows and submitters)
    groups = pool.group(windows, lambda host: domains.domain(host, "STARTD", "UID_DOMAIN"))
    differing = (own for own in groups if not own.is_default and own.name not in submitters)
    if odd := [host for own in differing for host in groups[own]]:
        yield Problem(
            "UID_DOMAIN differs from the submit hosts'. Windows does not choose the job's account by it, but the "
            "default TRUST_DOMAIN and the identity of the pool password derive from it, so daemons may be refused.",
            blame=[On(odd, "UID_DOMAIN", "STARTD")],
            context=[On(hosts, "UID_DOMAIN", "SHADOW") for hosts in submitters.values()],
            severity=Severity.WARNING,
            subject="windows",
        )


@pool_check("uid-domain-unverifiable", needs=Evidence.ADVERTISED, uses=Evidence.FILE_FACTS)
def uid_domain_unverifiable(pool: Pool) -> Iterator[Result]:
    if domains.unread_side(pool):
        yield Unknown(_ONE_SIDED)
    submitters, kinds = _sides(pool)
    for kind, executors in kinds.items():
        if kind.uid is None or kind.trusts_domain:
            continue
        outside: dict[bool, list[Host]] = {}
        for submitter, hosts in submitters.items():
            for host in hosts if submitter.uid.name == kind.uid else ():
                if domains.is_in_domain(host.full_hostname, kind.uid):
                    continue
                if host.basis is not Basis.LIVE and "." not in host.full_hostname:
                    yield Unknown("the inventory does not give the full name of this submit host", [host])
                else:
                    outside.setdefault(submitter.files == kind.files, []).append(host)
        if outside and kind.trusts_domain is None:
            yield Unknown("the host's ads do not show TRUST_UID_DOMAIN", executors, lacks=Evidence.CONFIG)
            continue
        for shares_files, hosts in outside.items():
            affected = [host for host in executors if hosts != [host] or not domains.trusts_itself(host)]
            if not affected:
                continue
            problem = _unverifiable(hosts, affected, kind, shares_files)
            if (odd := _NOT_A_NAME.search(kind.uid)) is None:
                yield problem
            elif problem.severity is None:  # uid-domain-wildcard says more than a note would.
                yield _no_name(pool, kind.uid, odd[0], affected)


def _unverifiable(
    submitters: Sequence[Host], executors: Sequence[Host], kind: _Kind, shares_files: bool
) -> Problem:
    return Problem(
        f"Jobs from {host_names(submitters)} run here as {kind.account} although UID_DOMAIN matches, because the "
        f"submit host's name does not end in {kind.uid}. This goes by its FULL_HOSTNAME; the starter uses a reverse "
        "look-up, which may give another name.",
        blame=[On(executors, "UID_DOMAIN", "STARTER")],
        context=[On(submitters, "FULL_HOSTNAME"), On(executors, "TRUST_UID_DOMAIN", "STARTER")],
        severity=Severity.INFO if kind.has_slot_users and not shares_files else None,
    )


def _no_name(pool: Pool, text: str, character: str, executors: Sequence[Host]) -> Problem:
    """The problem of a UID_DOMAIN that is no domain name, blamed on every host that has it."""
    holders = [host for host in pool.hosts if (host.config["UID_DOMAIN"].expanded or "").lower() == text]
    return Problem(
        f"{_taken_literally(character)} No submit host's name ends in it, so jobs do not run as their owner.",
        blame=[On(executors, "UID_DOMAIN", "STARTER"), On(holders, "UID_DOMAIN")],
        context=[On(executors, "TRUST_UID_DOMAIN", "STARTER")],
        fix="Use one plain name, such as your DNS domain.",
    )


def _taken_literally(character: str) -> str:
    what = {"*": "* is no wildcard", '"': "quotes are part of it", "'": "quotes are part of it"}
    return f"UID_DOMAIN is compared as one literal name: {what.get(character, 'it cannot be a list')}."


@config_check("uid-domain-wildcard", needs=Evidence.ADVERTISED, lint=True)
def uid_domain_wildcard(host: Host) -> Iterator[Problem]:
    for _, setting in host.configured():
        if plain_name(setting.name) != "UID_DOMAIN" or setting.is_redacted:
            continue
        if odd := _NOT_A_NAME.search(setting.value):
            yield Problem(
                f"{_taken_literally(odd[0])} Jobs run as nobody unless both hosts have this very text and the "
                "execute host sets TRUST_UID_DOMAIN.",
                blame=[Marked(setting, odd[0])],
            )
