"""Lists that know the PASSWORD method's identity only by its old name."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, On, Problem, pool_check
from condorlint.condor.security import LEVELS, PASSWORD_IDENTITY, Entry, endpoint, security_profile
from condorlint.condor.security.policy import version_of
from condorlint.model.host import Basis
from condorlint.model.pool import Pool
from condorlint.model.report import Severity

_CHANGED_IN = (23, 9, 6)


@pool_check("upgrade-password-identity", uses=Evidence.FILE_FACTS)
def old_password_identity(pool: Pool) -> Iterator[Problem]:
    upgraded = sum(version_of(host) >= _CHANGED_IN for host in pool.hosts)
    is_planned = pool.target_version is not None and pool.target_version >= _CHANGED_IN
    for hosts in pool.group(pool.hosts, security_profile).values():
        has_crossed = version_of(hosts[0]) >= _CHANGED_IN
        mentions = (setting.raw.lower() for _, setting in hosts[0].configured())
        if not (has_crossed or is_planned) or not any("condor_pool" in raw for raw in mentions):
            continue
        stale = {}
        for daemon in hosts[0].daemons:
            for side in (endpoint(hosts[0], daemon, level) for level in LEVELS):
                access = side.access
                for setting, entries in ((access.allow, access.allowed), (access.deny, access.denied)):
                    if "PASSWORD" in side.policy.methods.names and _knows_only_the_old_name(entries):
                        stale[setting] = On(hosts, setting.name, daemon)
        if stale:
            # A config tree has the version of the tools that evaluated it, which may not be its host's.
            is_tree = all(host.basis is not Basis.LIVE for host in hosts)
            applies = has_crossed and upgraded > 1 and not is_tree
            pending = Severity.INFO if is_tree and not is_planned else Severity.WARNING
            when = "Between hosts on 23.9 or later" if applies else "Once both ends run 23.9 or later"
            yield Problem(
                f"{when}, PASSWORD authenticates daemons as {PASSWORD_IDENTITY}. These lists name only "
                "condor_pool, so they no longer apply to those daemons.",
                blame=list(stale.values()),
                severity=Severity.ERROR if applies else pending,
            )


def _knows_only_the_old_name(entries: tuple[Entry, ...]) -> bool:
    return any(entry.user.lower().startswith("condor_pool@") for entry in entries) and not any(
        entry.matches_user(PASSWORD_IDENTITY, pool_alias=True) for entry in entries
    )
