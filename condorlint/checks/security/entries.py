"""Entries of lists of identities that match nobody, or whose domain is nearly one of the pool's own."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from condorlint.analysis.equal_hosts import equal_hosts
from condorlint.checks import Marked, On, Problem, config_check, pool_check
from condorlint.checks.security.spelling import ACCESS_LIST, settings_named
from condorlint.condor.security import Entry, parse_entry
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.settings import Setting, split_list
from condorlint.model.spelling import differ_in_digits_only, within

_LISTS = re.compile(rf"{ACCESS_LIST.pattern}|(?:[^.]+\.)?(?:QUEUE|OCU)_SUPER_USERS", re.I)
# Shorter labels that differ in one letter, such as cs and ce, are other departments or countries.
_SHORTEST_LABEL = 4


def _own_entries(host: Host, setting: Setting) -> list[Entry]:
    """The entries that the site wrote into this list, and did not take over from another."""
    if not setting.is_site_written:
        return []
    used = (each for each in settings_named(host, _LISTS) if f"$({each.name})".upper() in setting.raw.upper())
    inherited = {item for each in used for item in each.items}.difference(split_list(setting.raw))
    return [parse_entry(item) for item in setting.items if item not in inherited]


@config_check("allow-entry-never-matches", lint=True)
def impossible_entries(host: Host) -> Iterator[Problem]:
    for setting in settings_named(host, ACCESS_LIST):
        if entry := next((each for each in _own_entries(host, setting) if each.flaw), None):
            effect = "keeps nobody out" if "DENY_" in setting.name.upper() else "lets nobody in"
            yield Problem(
                f"The entry {entry.text[:80]} {effect}: {entry.flaw}.",
                blame=[Marked(setting, entry.text)],
                subject=entry.text[:80],
            )


def user_domains(pool: Pool) -> set[str]:
    """The domains that the pool's hosts give to identities, in lower case."""
    views = [host.config for host in pool.hosts]
    return {(view[knob].expanded or "").lower() for view in views for knob in ("UID_DOMAIN", "TRUST_DOMAIN")}


@pool_check("allow-entry-misspelt")
def misspelt_domains(pool: Pool) -> Iterator[Problem]:
    of_users = user_domains(pool) | {
        token.subject.lower().partition("@")[2]
        for host in pool.hosts
        for token in (host.system and host.system.tokens) or ()
    }
    of_hosts = {host.full_hostname.partition(".")[2] for host in pool.hosts}
    # NTSSPI gives short domains.
    has_windows = any(host.is_windows for host in (*pool.hosts, *pool.unread))
    for hosts in equal_hosts(pool):
        for setting in settings_named(hosts[0], _LISTS):
            for entry in _own_entries(hosts[0], setting):
                if slip := _slip(entry, setting, of_users, of_hosts, has_windows):
                    yield _problem(hosts, setting, *slip)
                    break
                if entry.host.lower() in of_hosts and _is_bare_domain(pool, hosts[0], setting, entry.host):
                    yield Problem(
                        f"{setting.name} takes {entry.host} for the name of one host, so the entry does not "
                        "cover the hosts or users of that domain.",
                        blame=[On(hosts, setting.name)],
                        fix=f"Write *.{entry.host} for its hosts, or *@{entry.host} for its users.",
                        subject=entry.host,
                    )
                    break


def _is_bare_domain(pool: Pool, host: Host, setting: Setting, domain: str) -> bool:
    """Whether no host is known by this name, and no wildcard or network in the list makes up for the entry."""
    if not ACCESS_LIST.fullmatch(setting.name) or "." not in domain or pool.find(domain):
        return False
    # A cluster's domain is often a name of its head node too.
    managers = (host.config[knob].expanded or "" for knob in ("CONDOR_HOST", "COLLECTOR_HOST"))
    if domain.lower() in re.split(r"[\s,:?]+", " ".join(managers).lower()):
        return False
    if domain.count(".") > 1 and "_DOMAIN" not in setting.raw.upper():
        return False
    return not any(
        re.search(r"\*|/[0-9]", item) for item in setting.items if parse_entry(item).host != domain
    )


def _slip(
    entry: Entry, setting: Setting, of_users: Collection[str], of_hosts: Collection[str], has_windows: bool
) -> tuple[str, str] | None:
    """The domain as written and the one that was meant, unless the list has that one too."""
    user_domain, host_domain = entry.user.lower().partition("@")[2], entry.host.lower().partition(".")[2]
    found = [
        (written, meant)
        for written, known in ((user_domain, of_users), (host_domain, of_hosts))
        if written and written not in of_users and written not in of_hosts
        for meant in sorted(known)
        if _is_slip(written, meant)
    ]
    if user_domain and user_domain not in of_users and not has_windows:
        found += [(user_domain, full) for full in sorted(of_users) if full.partition(".")[0] == user_domain]
    listed = [item.lower() for item in setting.items]
    return next((pair for pair in found if entry.text.lower().replace(*pair) not in listed), None)


def _is_slip(written: str, meant: str) -> bool:
    if "*" in written or not within(written, meant, 1) or differ_in_digits_only(written, meant):
        return False
    differing = set(written.split(".")) ^ set(meant.split("."))
    return max(map(len, differing), default=0) >= _SHORTEST_LABEL


def _problem(hosts: list[Host], setting: Setting, written: str, meant: str) -> Problem:
    effect = "are not kept out" if "DENY_" in setting.name.upper() else "do not get these rights"
    return Problem(
        f"{setting.name} names the domain {written}, which the pool does not use. If {meant} is meant, those "
        f"whom the entry is for {effect}.",
        blame=[On(hosts, setting.name)],
        fix=f"Write {meant} in the place of {written}.",
        subject=written,
    )
