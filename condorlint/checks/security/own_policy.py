"""What one host's policy does by itself: it contradicts itself, or lets strangers in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from condorlint.checks import Marked, Problem, config_check
from condorlint.condor.security import CLIENT, LEVELS, Endpoint, Requirement, endpoint
from condorlint.condor.security.access import EVERYONE, UNAUTHENTICATED
from condorlint.condor.security.policy import ADVERTISING
from condorlint.condor.security.profiles import SecurityProfile, security_profile
from condorlint.condor.values import as_flag
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting

_POWERS = {
    "ADMINISTRATOR": "stop or reconfigure the daemons",
    "CONFIG": "send configuration changes",
    "DAEMON": "act as one of the pool's daemons",
    "NEGOTIATOR": "act as the negotiator",
    **dict.fromkeys(ADVERTISING, "add hosts to the pool"),
    "WRITE": "send commands that change the queue or the daemons' state",
}
_POWERFUL = re.compile(
    r"(?:[^.]+\.)?(?:(?:SEC|ALLOW|DENY|SETTABLE_ATTRS|LOCAL_CONFIG)_.*|.*_(?:EXECUTABLE|ARGS|WRAPPER|SCRIPT)|.*_HOOK_.*"
    r"|MASTER|STARTD|SCHEDD|COLLECTOR|NEGOTIATOR|STARTER|SHADOW|PREEN|MAIL|BIN|SBIN|LIBEXEC|RELEASE_DIR|DAEMON_LIST)"
)
_POWERFUL_SAMPLES = (
    "SEC_DEFAULT_AUTHENTICATION ALLOW_WRITE STARTD STARTER DAEMON_LIST USER_JOB_WRAPPER STARTD_CRON_JOB_EXECUTABLE"
).split()
_SWITCHES = ("ENABLE_RUNTIME_CONFIG", "ENABLE_PERSISTENT_CONFIG")


@remembered
def _passed(profile: SecurityProfile) -> set[str]:
    """The tests that a host of this profile has passed, and that its other hosts can skip."""
    return set()


def _served(host: Host, names: Iterable[str]) -> Iterator[tuple[str, Endpoint]]:
    for name in names:
        for level in LEVELS:
            if level not in ADVERTISING or host.daemons[name].subsystem == "COLLECTOR":
                yield name, endpoint(host, name, level)


@config_check("security-policy-inconsistent")
def contradictions(host: Host) -> Iterator[Problem]:
    passed = _passed(security_profile(host))
    if "consistent" in passed:
        return
    sides = [side for _, side in _served(host, host.daemons)]
    sides += [endpoint(host, name, CLIENT) for name in (*host.daemons, "TOOL")]
    found: dict[Setting, tuple[Setting, dict[str, None]]] = {}
    for side in sides:
        if pair := side.policy.contradiction():
            found.setdefault(pair[0], (pair[1], {}))[1][side.level] = None
    if not found:
        passed.add("consistent")
    for lacking, (requiring, levels) in found.items():
        where = "every level" if len(levels) > 4 else f"the {', '.join(levels)} level"
        is_a_list = lacking.name.upper().endswith("METHODS")
        cause = "leaves no usable method" if is_a_list else "turns off what it depends on"
        yield Problem(
            f"Connections at {where} fail: {requiring.name} is required, and {lacking.name} {cause}.",
            blame=[lacking],
            context=[requiring],
        )


@config_check("unauthenticated-privilege")
def strangers_admitted(host: Host) -> Iterator[Problem]:
    found: dict[Setting, Problem] = {}
    passed = _passed(security_profile(host))
    reachable = (
        [] if "closed" in passed else [name for name in host.daemons if not _is_private(host.seen_by(name))]
    )
    sides = [side for _, side in _served(host, reachable) if side.level in _POWERS]
    for side in sorted(sides, key=lambda side: list(_POWERS).index(side.level)):
        if opening := _opening(side):
            cause, problem = opening
            if cause not in found or (found[cause].severity and not problem.severity):
                found[cause] = problem
    if not found and len(reachable) == len(host.daemons):
        passed.add("closed")
    yield from found.values()
    view = host.seen_by("SCHEDD")
    trusted = view["QUEUE_ALL_USERS_TRUSTED"]
    if host.runs("SCHEDD") and as_flag(trusted) and not _is_private(view):
        yield Problem(
            "The schedd does not check who owns a job, so any user can submit, change or remove jobs as any other.",
            blame=[trusted],
            fix="Remove the setting, and name the accounts that need this in QUEUE_SUPER_USERS.",
        )


def _opening(side: Endpoint) -> tuple[Setting, Problem] | None:
    """A way in without proof of identity, and the setting that is its cause."""
    policy, access, power = side.policy, side.access, _POWERS[side.level]
    entries = [entry for entry in access.allowed if not entry.flaw]
    if not entries or policy.contradiction() or access.deny.value in EVERYONE:
        return None
    if "CLAIMTOBE" in policy.methods.names and policy.authentication.level is not Requirement.NEVER:
        anywhere = any(entry.host == "*" for entry in entries)
        who = "Anyone who reaches the port" if anywhere else "Any user on the allowed hosts"
        return policy.methods.setting, Problem(
            f"{who} can {power}: with CLAIMTOBE a client chooses its own name.",
            blame=[Marked(policy.methods.setting, "CLAIMTOBE")],
            context=[access.allow],
            severity=None if anywhere else Severity.WARNING,
        )
    if not any(entry.text in EVERYONE for entry in entries):
        return None
    denies_anonymous = any("anonymous" in each.user.lower() for each in access.denied)
    if "ANONYMOUS" in policy.methods.names and not denies_anonymous:
        return policy.methods.setting, Problem(
            f"Anyone who reaches the port can {power}: ANONYMOUS is accepted, and everyone is allowed.",
            blame=[Marked(policy.methods.setting, "ANONYMOUS")],
            context=[access.allow],
        )
    if not side.demands_authentication and not access.denies(UNAUTHENTICATED, None):
        return access.allow, Problem(
            f"Anyone who reaches the port can {power}: everyone is allowed, and authentication is not required.",
            blame=[access.allow],
            context=[policy.authentication.setting],
        )
    if _admits_ssl_without_certificate(side):
        return access.allow, Problem(
            f"Anyone who reaches the port can {power}: everyone is allowed, and SSL succeeds without a client "
            f"certificate, as {UNAUTHENTICATED}.",
            blame=[access.allow],
            context=[policy.methods.setting, access.deny],
            severity=Severity.WARNING,
            fix="Name the identities in the allow list, or deny *@unmapped.",
        )
    return None


def _admits_ssl_without_certificate(side: Endpoint) -> bool:
    # The schedd itself keeps unmapped clients from its queue, so HTCondor's templates leave WRITE open.
    if side.level == "WRITE" or "SSL" not in side.policy.methods.names:
        return False
    is_denied = side.access.denied if side.maps_names else side.access.denies(UNAUTHENTICATED, None)
    return side.ssl.has_certificate and not side.ssl.is_strict and not is_denied


def _is_private(view: Config) -> bool:
    interfaces = view["NETWORK_INTERFACE"].items
    on_loopback = all(name.startswith("127.") or name in ("::1", "lo") for name in interfaces)
    return bool(interfaces) and on_loopback and as_flag(view["BIND_ALL_INTERFACES"], True) is False


@config_check("remote-config-exposed")
def remote_config(host: Host) -> Iterator[Problem]:
    seen = set()
    switched_on = {
        name: switches
        for name in host.daemons
        if (switches := [each for knob in _SWITCHES if as_flag(each := host.seen_by(name)[knob])])
    }
    for name, side in _served(host, switched_on):
        view, switches = host.seen_by(name), switched_on[name]
        knob = f"SETTABLE_ATTRS_{side.level}"
        settable = view[f"{view.subsystem}_{knob}"] or view[knob]
        if settable in seen or side.access.deny.value in EVERYONE:
            continue
        widely = any(entry.matches_user(None) and "*" in entry.host for entry in side.access.allowed)
        powerful = next((item for item in settable.items if _is_powerful(item.upper())), None)
        if powerful and (side.level in ("READ", "WRITE") or widely):
            seen.add(settable)
            yield Problem(
                f"Anyone with {side.level} access can change security settings or the programs that the "
                "daemons run, and so take over the host.",
                blame=[Marked(settable, powerful)],
                context=[*switches, side.access.allow],
            )


def _is_powerful(item: str) -> bool:
    return bool(_POWERFUL.fullmatch(item)) or any(fnmatchcase(knob, item) for knob in _POWERFUL_SAMPLES)
