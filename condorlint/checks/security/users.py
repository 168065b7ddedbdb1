"""Lists and methods that shut out all users or administrators, or those whom the map file names."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.maps import Placed, identity_map
from condorlint.analysis.users import ANY_USER, SERVICE_ACCOUNTS, logins, refusing_list, with_domain
from condorlint.checks import Citation, Evidence, Observed, Problem, check
from condorlint.condor.security import CLIENT, LEVELS, Access, Endpoint, endpoint, negotiate
from condorlint.condor.security.access import EVERYONE
from condorlint.condor.security.policy import METHODS
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.secrets import is_redacted
from condorlint.model.settings import Config

RULE = "authorization-missing"
# A map shuts people out on purpose by giving them such a name.
_OUTCASTS = ("unmapped", "anonymous", "nobody", "banned", "denied", "deny", "invalid", "unauthenticated")


@check(RULE, role="SCHEDD", uses=Evidence.FILE_FACTS)
def users_shut_out(host: Host) -> Iterator[Problem]:
    for daemon in (each.name for each in host.daemons_of("SCHEDD")):
        server, view = endpoint(host, daemon, "WRITE"), host.seen_by(daemon)
        access = server.access
        setting = refusing_list(host, daemon)
        # allow-entry-never-matches names the cause.
        if setting is None or access.is_flawed:
            continue
        login, is_denied = logins(host, daemon, ANY_USER)[-1], setting == access.deny
        reason, fix = _why_refused(view, access, login.method)
        if is_denied:
            reason, fix = f"{setting.name} shuts them all out", f"Narrow {setting.name}."
        context: list[Citation] = [view["UID_DOMAIN"]] if login.method != "NTSSPI" else []
        if login.identity:
            context.append(Observed("users connect as", login.identity.replace(ANY_USER, "USER", 1)))
        yield Problem(
            f"The schedd refuses every user of its own host, so no job can be submitted there: {reason}.",
            blame=[setting],
            context=context,
            severity=_severity(host, daemon, server, is_denied),
            fix=fix,
        )


@check(RULE, role="CREDD", uses=Evidence.FILE_FACTS)
def users_cannot_store_passwords(host: Host) -> Iterator[Problem]:
    access = endpoint(host, "CREDD", "WRITE").access
    # Users come from other hosts, and a super user may store their passwords for them.
    if not host.is_windows or access.is_flawed or host.seen_by("CREDD")["CRED_SUPER_USERS"].is_configured:
        return
    names = {entry.user.lower().partition("@")[0] for entry in access.allowed}
    is_for_daemons = names and names.issubset(SERVICE_ACCOUNTS) and not access.names_hosts
    if is_for_daemons and (setting := refusing_list(host, "CREDD")):
        yield Problem(
            f"{setting.name} lets no user write to the credd, so users cannot store or renew the passwords "
            "that run_as_owner jobs need.",
            blame=[setting],
            severity=Severity.WARNING,
            fix=f"Let {setting.name} admit *@DOMAIN, with the domain that `whoami` prints.",
        )


@check("auth-methods-disjoint", role="SCHEDD")
def only_the_pool_password(host: Host) -> Iterator[Problem]:
    for daemon in (each.name for each in host.daemons_of("SCHEDD")):
        client, server = endpoint(host, "SUBMIT", CLIENT), endpoint(host, daemon, "WRITE")
        agreed = negotiate(client, server, local=True, must_authenticate=True)
        # In a personal pool the one user owns the password.
        if list(agreed.common_methods) == ["PASSWORD"] and host.runs_as_root:
            narrow = client if len(server.policy.methods.names) > 1 else server
            login = "NTSSPI" if host.is_windows else "FS"
            yield Problem(
                "condor_submit and the schedd have only PASSWORD in common. Users cannot read the pool's "
                "password, so they cannot submit.",
                blame=[narrow.policy.methods.setting],
                severity=Severity.WARNING,
                fix=f"Put {login} first in the methods of both.",
                subject="users",
            )


def _why_refused(view: Config, access: Access, method: str) -> tuple[str, str]:
    name, general = access.allow.name, view.exact("ALLOW_WRITE")
    fix = f"Add *@$(UID_DOMAIN) to {name}."
    if not access.allow:
        return f"{name} is not set, and nothing else grants them WRITE access", fix
    if general and general != access.allow and not set(general.items) <= set(access.allow.items):
        reason = f"it reads {name} in the place of ALLOW_WRITE, and no entry there fits them"
        return reason, f"Start {name} with $(ALLOW_WRITE)."
    if method == "NTSSPI":
        reason = f"NTSSPI names a user by the short Windows domain, and no entry of {name} fits that"
        return reason, f"Add *@DOMAIN to {name}, with the domain that `whoami` prints."
    return f"no entry of {name} fits their identity and host", fix


def _severity(host: Host, daemon: str, server: Endpoint, is_denied: bool) -> Severity:
    """How bad it is, given that a schedd may be meant only for those who come from elsewhere."""
    access, methods = server.access, server.policy.methods
    mapped = (name for _, name in _mapped_users(host, daemon, server))
    has_realm = methods.setting.is_site_written and "KERBEROS" in methods.names and not is_denied
    if has_realm or any(access.permits(name) is not False for name in mapped):
        return Severity.INFO
    if is_denied and access.deny.value in EVERYONE:
        return Severity.ERROR
    # DNS may know the host by more names.
    return Severity.WARNING if any(entry.host != "*" for entry in access.allowed) else Severity.ERROR


def _mapped_users(host: Host, daemon: str, server: Endpoint) -> Iterator[tuple[Placed, str]]:
    """The lines of the map that give people an identity in a known domain, each with that identity."""
    for each in identity_map(host, daemon).lines:
        line = each.line
        identity = with_domain(line.result.text, server)
        user, _, domain = identity.lower().rpartition("@")
        is_used = METHODS.get(line.method.text.upper()) in server.policy.methods.names
        is_known = "\\" not in domain and not is_redacted(identity) and not user.startswith("plugin:")
        is_person = user not in SERVICE_ACCOUNTS and not any(word in identity.lower() for word in _OUTCASTS)
        if line.result.text and is_used and is_known and is_person and not line.rest.strip():
            yield each, identity


@check(RULE, role="SCHEDD", uses=Evidence.FILE_FACTS)
def mapped_users_refused(host: Host) -> Iterator[Problem]:
    for daemon in (each.name for each in host.daemons_of("SCHEDD")):
        if not identity_map(host, daemon).lines or refusing_list(host, daemon) is not None:
            continue
        server = endpoint(host, daemon, "WRITE")
        lists = [endpoint(host, name, level).access for name in host.daemons for level in (*LEVELS, CLIENT)]
        # A list that is open to all says nothing about whom the site had in mind.
        entries = {each for access in lists for each in (*access.allowed, *access.denied) if each.user != "*"}
        domains = {entry.user.lower().partition("@")[2] for entry in entries}
        for each, identity in _mapped_users(host, daemon, server):
            domain = identity.lower().rpartition("@")[2]
            if domain in domains or server.access.permits(identity) is not False:
                continue
            if not any(entry.matches_user(identity) is not False for entry in entries):
                domains.add(domain)
                mapfile = identity_map(host, daemon).setting
                yield Problem(
                    f"The map file gives {each.line.method.text} users the domain {domain.strip()}, which "
                    f"{server.access.allow.name} does not admit. They authenticate, and cannot submit.",
                    blame=[*filter(None, [each.at(each.line.result)]), server.access.allow],
                    context=[mapfile],
                    knobs=[mapfile.name, server.access.allow.name],
                    severity=Severity.WARNING,
                    fix=f"Map them to a name without a domain, or add *@{domain.strip()} to the list.",
                    subject=domain,
                )


@check(RULE)
def administrators_shut_out(host: Host) -> Iterator[Problem]:
    server = endpoint(host, "MASTER", "ADMINISTRATOR")
    access = server.access
    if not access.allowed or not access.allow.is_site_written or access.is_flawed or server.maps_names:
        return
    methods = set(server.policy.methods.names)
    if not methods <= {"FS", "FS_REMOTE", "MUNGE", "PASSWORD", "TOKEN"}:
        return
    domains = [server.uid_domain.value, server.trust_domain.value, "password"]
    identities = (
        f"{entry.user.partition('@')[0].replace('*', 'condor')}@{domain}"
        for entry in access.allowed
        for domain in domains
    )
    if all(access.permits(identity) is False for identity in identities):
        # A token may have been issued for any name.
        unless = " without a token for one of them" if "TOKEN" in methods else ""
        yield Problem(
            f"{access.allow.name} names only identities outside the host's domains, so no one{unless} can "
            "reconfigure, drain or stop the daemons.",
            blame=[access.allow],
            context=[server.uid_domain],
            severity=Severity.INFO if unless else Severity.WARNING,
            fix=f"Add condor@$(UID_DOMAIN) and root@$(UID_DOMAIN) to {access.allow.name}.",
        )
