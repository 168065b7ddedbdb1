"""Security settings that HTCondor refuses, misreads or ignores, which one file is enough to show."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.checks import Marked, Problem, config_check
from condorlint.checks.edits import renaming
from condorlint.condor.knobs.patterns import placeholders
from condorlint.condor.macro_chain import macros_of
from condorlint.condor.security import CLIENT, LEVELS, admits_everyone
from condorlint.condor.security.policy import (
    CIPHERS,
    FEATURES,
    GSI_KNOB,
    GSI_REMOVED,
    METHODS,
    is_dropped_cipher,
    requirement_of,
    usable_methods,
    version_of,
)
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, split_list
from condorlint.model.text_edits import TextEdit

_LEVEL = f"(?:{'|'.join((*LEVELS, CLIENT, 'DEFAULT'))})"
_PREFIX = r"(?:[^.]+\.)?"
ACCESS_LIST = re.compile(rf"{_PREFIX}(ALLOW|DENY)_{_LEVEL}(?:_[A-Z_]+)?", re.I)
_REQUIREMENT = re.compile(rf"{_PREFIX}SEC_{_LEVEL}_(?:{'|'.join(FEATURES)})", re.I)
_METHOD_LIST = re.compile(rf"{_PREFIX}SEC_{_LEVEL}_AUTHENTICATION_METHODS", re.I)
_CIPHER_LIST = re.compile(rf"{_PREFIX}SEC_{_LEVEL}_CRYPTO_METHODS", re.I)
_SUBSYSTEM = "|".join(placeholders()["S"].words)
_HOST_LIST = re.compile(rf"{_PREFIX}HOST(ALLOW|DENY)_((?:{_LEVEL}|OWNER)(?:_(?:{_SUBSYSTEM}))?)", re.I)
_WORDS = ("REQUIRED", "PREFERRED", "OPTIONAL", "NEVER", "YES", "TRUE", "NO", "FALSE")


def settings_named(host: Host, pattern: re.Pattern[str]) -> Iterator[Setting]:
    """The settings whose name fits the pattern and whose value is known."""
    for _, setting in host.configured():
        if not pattern.fullmatch(setting.name) or (host.is_fragment and "$" in setting.raw):
            continue
        if setting.expanded and setting.value and not setting.is_redacted:
            yield setting


@config_check("security-value-invalid", lint=True)
def invalid_values(host: Host) -> Iterator[Problem]:
    for setting in settings_named(host, _REQUIREMENT):
        if setting.value.upper() in _WORDS:
            continue
        meaning = requirement_of(setting.value)
        message = f"{setting.name} is not a requirement, so a daemon or tool that reads it exits."
        severity = None
        if meaning is not None:
            message = f"Only the first letter of {setting.name} counts, so this value means {meaning.name}."
            severity = Severity.WARNING
        yield Problem(message, blame=[Marked(setting, setting.value)], severity=severity)
    for setting in settings_named(host, _METHOD_LIST):
        if unknown := [name for name in setting.items if name.upper() not in METHODS]:
            choices, lack = "FS, IDTOKENS, SSL, KERBEROS or PASSWORD", _lack_of_methods(host, setting)
            yield _dropped(setting, unknown, "authentication method", choices, lack)
    for setting in settings_named(host, _CIPHER_LIST):
        if unknown := [name for name in setting.items if is_dropped_cipher(name, version_of(host))]:
            lack = "none is left" if len(unknown) == len(setting.items) else None
            yield _dropped(setting, unknown, "cipher", f"{', '.join(CIPHERS)}, in upper case", lack)


def _lack_of_methods(host: Host, setting: Setting) -> str | None:
    left = usable_methods(setting.items, version_of(host), host.is_windows)
    # Loose files may be meant for Windows as well.
    if not left and not (host.basis is Basis.LINT and "NTSSPI" in map(str.upper, setting.items)):
        return "no method is left"
    is_whole_pool = host.roles >= {"COLLECTOR", "SCHEDD", "STARTD"}
    if left == ("FS",) and host.basis is not Basis.LINT and not is_whole_pool:
        return "no method is left that works between hosts"
    return None


def _dropped(setting: Setting, unknown: list[str], kind: str, choices: str, lack: str | None) -> Problem:
    return Problem(
        f"HTCondor knows no {kind} {unknown[0][:60]} and leaves it out"
        + (f", so {lack}, and connections that need one fail." if lack else "."),
        blame=[Marked(setting, unknown[0])],
        severity=None if lack else Severity.WARNING,
        fix=f"Use names such as {choices}.",
    )


@config_check("hostallow-ignored", lint=True)
def host_lists(host: Host) -> Iterator[Problem]:
    for _, setting in host.configured():
        match = _HOST_LIST.fullmatch(setting.name)
        if not match or not setting.raw.strip() or _is_referred_to(host, setting.name):
            continue
        is_ignored = version_of(host) >= (8, 9, 1)
        if why := _why_harmless(host, setting, match[1].upper(), match[2].upper()):
            message = f"HTCondor 8.9.1 and later ignore {setting.name}. That changes nothing here: {why}."
            yield Problem(message, blame=[setting], severity=Severity.INFO, fix="Delete the setting.")
            continue
        effect = "the hosts that it denies are let in" if match[1].upper() == "DENY" else "it lets no host in"
        yield Problem(
            f"HTCondor {'ignores' if is_ignored else '8.9.1 and later will ignore'} {setting.name}, so {effect}.",
            blame=[setting],
            severity=None if is_ignored else Severity.WARNING,
            fix=f"Move the entries to {match[1].upper()}_{match[2].upper()}.",
            edits=_as_access_list(host, setting),
        )


def _as_access_list(host: Host, old: Setting) -> list[TextEdit]:
    """The edits that rename a host list, unless it may then let everyone in, or no one."""
    if old.expanded is None or any(map(admits_everyone, old.items)):
        return []
    return renaming(host, old.name, re.sub("(?i)HOST(?=ALLOW|DENY)", "", old.name))


def _why_harmless(host: Host, old: Setting, verb: str, level: str) -> str | None:
    if level == "OWNER":
        return "they have no OWNER level either"
    new = host.config[old.name[: old.name.upper().rindex("HOST" + verb)] + f"{verb}_{level}"]
    if not new.is_configured:
        return None
    entries, new_entries = (
        {entry.upper() for entry in split_list(each.expanded or each.raw)} for each in (old, new)
    )
    is_same = set(split_list(old.raw)) <= set(split_list(new.raw)) or entries <= new_entries
    return f"{new.name} has the same hosts" if is_same or any(map(admits_everyone, new_entries)) else None


def _is_referred_to(host: Host, name: str) -> bool:
    return any(
        name.upper() in macros_of(view, other) and not _HOST_LIST.fullmatch(other.name)
        for view, other in host.configured()
    )


@config_check("gsi-removed", lint=True)
def gsi(host: Host) -> Iterator[Problem]:
    version = version_of(host)
    if version < GSI_REMOVED:
        return
    lists = [each for each in settings_named(host, _METHOD_LIST) if "GSI" in map(str.upper, each.items)]
    leftovers = list(settings_named(host, GSI_KNOB))
    for setting in lists:
        lack = _lack_of_methods(host, setting)
        effect = f"{lack}, and authentication fails" if lack else "peers that have only GSI fail"
        reaches_others = set(usable_methods(setting.items, version, host.is_windows)) - {"FS"}
        yield Problem(
            f"GSI was removed in HTCondor 9.3.0, so {effect}.",
            blame=[Marked(setting, next(name for name in setting.items if name.upper() == "GSI"))],
            context=leftovers,
            severity=Severity.ERROR if lack else Severity.INFO if reaches_others else None,
        )
    if leftovers and not lists:
        message = "GSI was removed in HTCondor 9.3.0, so these settings do nothing."
        yield Problem(message, blame=leftovers, severity=Severity.INFO)
