"""What one side asks of a connection: the SEC_* knobs, in HTCondor's look-up order."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from condorlint.condor.values import as_flag
from condorlint.model.errors import UnknownEvidence
from condorlint.model.host import Host, Version
from condorlint.model.settings import Config, Setting

CLIENT = "CLIENT"
ADVERTISING = ("ADVERTISE_MASTER", "ADVERTISE_SCHEDD", "ADVERTISE_STARTD")
LEVELS = ("READ", "WRITE", "ADMINISTRATOR", "CONFIG", "NEGOTIATOR", "DAEMON", *ADVERTISING)
FEATURES = ("AUTHENTICATION", "ENCRYPTION", "INTEGRITY", "NEGOTIATION")
GSI_KNOB = re.compile(r"(?:[^.]+\.)?(?:GSI_DAEMON_\w+|GRIDMAP)", re.I)
GSI_REMOVED = (9, 3, 0)
_NEWEST = (9999, 0, 0)

_OF_ONE_SPELLING = "SSL NTSSPI PASSWORD FS FS_REMOTE KERBEROS CLAIMTOBE MUNGE ANONYMOUS GSI".split()
METHODS = {
    **{name: name for name in _OF_ONE_SPELLING},
    **dict.fromkeys(("TOKEN", "TOKENS", "IDTOKEN", "IDTOKENS"), "TOKEN"),
    **dict.fromkeys(("SCITOKEN", "SCITOKENS"), "SCITOKENS"),
}
CIPHERS = {"AES": "AES", "BLOWFISH": "BLOWFISH", "3DES": "3DES", "TRIPLEDES": "3DES"}


class Requirement(IntEnum):
    NEVER = 0
    OPTIONAL = 1
    PREFERRED = 2
    REQUIRED = 3


_BY_LETTER = {
    **dict.fromkeys("RYT", Requirement.REQUIRED),
    **dict.fromkeys("NF", Requirement.NEVER),
    "P": Requirement.PREFERRED,
    "O": Requirement.OPTIONAL,
}


class Feature(NamedTuple):
    """How strongly a side asks for a feature, with None for a value that makes HTCondor exit."""

    level: Requirement | None
    setting: Setting


class Choices(NamedTuple):
    """The names that this host can use, in its order of preference."""

    names: tuple[str, ...]
    setting: Setting


class Policy(NamedTuple):
    authentication: Feature
    encryption: Feature
    integrity: Feature
    negotiation: Feature
    methods: Choices
    ciphers: Choices

    @property
    def features(self) -> dict[str, Feature]:
        return {
            "authentication": self.authentication,
            "encryption": self.encryption,
            "integrity": self.integrity,
            "negotiation": self.negotiation,
        }

    @property
    def is_readable(self) -> bool:
        return all(feature.level is not None for feature in self.features.values())

    def contradiction(self) -> tuple[Setting, Setting] | None:
        """A setting that takes something away, and one that requires it."""
        protection, never = (self.encryption, self.integrity), Requirement.NEVER
        for lacking, setting, dependents in (
            (self.negotiation.level is never, self.negotiation.setting, (self.authentication, *protection)),
            (self.authentication.level is never, self.authentication.setting, protection),
            (not self.methods.names, self.methods.setting, (self.authentication,)),
            (not self.ciphers.names, self.ciphers.setting, protection),
        ):
            for dependent in dependents:
                if lacking and dependent.level is Requirement.REQUIRED:
                    return setting, dependent.setting
        return None


def version_of(host: Host) -> Version:
    """The host's version, or a current one for loose files."""
    return host.version or _NEWEST


def requirement_of(text: str) -> Requirement | None:
    return _BY_LETTER.get(text[:1].upper())


def lookup(view: Config, pattern: str, level: str, version: Version, per_daemon: bool = False) -> Setting:
    """The first setting with a value for a pattern such as `SEC_{}_ENCRYPTION`, or else an unset one."""
    # `per_daemon` tries `<KNOB>_<SUBSYSTEM>` first at each step, as the allow and deny lists do.
    steps = [level, "DAEMON"] if level in ADVERTISING else [level]
    if steps[-1] == "DAEMON" and (version < (8, 9, 0) or as_flag(view["LEGACY_ALLOW_SEMANTICS"])):
        steps.append("WRITE")
    for step in (*steps, "DEFAULT"):
        knob = pattern.format(step)
        for name in (f"{knob}_{view.subsystem}", knob) if per_daemon else (knob,):
            if setting := view[name]:
                if setting.is_redacted:
                    raise UnknownEvidence(f"the value of {setting.name} is redacted")
                return setting
    return Setting.unset(pattern.format(steps[1 if level in ADVERTISING else 0] if per_daemon else "DEFAULT"))


def read_policy(host: Host, view: Config, level: str) -> Policy:
    version = version_of(host)

    def feature(name: str, default: Requirement = Requirement.OPTIONAL) -> Feature:
        setting = lookup(view, f"SEC_{{}}_{name}", level, version)
        return Feature(requirement_of(setting.value) if setting else default, setting)

    methods = lookup(view, "SEC_{}_AUTHENTICATION_METHODS", level, version)
    ciphers = lookup(view, "SEC_{}_CRYPTO_METHODS", level, version)
    # The default in a Windows config tree is that of the controller's Linux tools.
    is_listed = methods and (methods.is_configured or not host.is_windows)
    listed = methods.items if is_listed else default_methods(version, host.is_windows, level)
    default_ciphers = ["AES", "BLOWFISH", "3DES"] if version >= (8, 9, 13) else ["BLOWFISH", "3DES"]
    usable_ciphers = (
        CIPHERS.get(name.upper())
        for name in ciphers.items or default_ciphers
        if not is_dropped_cipher(name, version)
    )
    return Policy(
        feature("AUTHENTICATION"),
        feature("ENCRYPTION"),
        feature("INTEGRITY"),
        feature("NEGOTIATION", Requirement.PREFERRED),
        Choices(usable_methods(listed, version, host.is_windows), methods),
        Choices(tuple(dict.fromkeys(filter(None, usable_ciphers))), ciphers),
    )


def is_dropped_cipher(name: str, version: Version) -> bool:
    return (name if version >= (9, 0, 0) else name.upper()) not in CIPHERS


def default_methods(version: Version, windows: bool, level: str) -> list[str]:
    names = ["NTSSPI" if windows else "FS"]
    if version < (9, 0, 0):
        names += ["KERBEROS"] if windows else ["KERBEROS", "GSI"]
    else:
        names += ["TOKEN", "KERBEROS", *(["GSI"] if version < (9, 1, 3) else []), "SCITOKENS", "SSL"]
    if version >= (23, 0, 0):
        return [*names, "PASSWORD"] if windows else names
    return [*names, "CLAIMTOBE"] if level == "READ" or (level == CLIENT and version >= (9, 0, 0)) else names


def usable_methods(listed: list[str], version: Version, windows: bool) -> tuple[str, ...]:
    absent = {"FS", "FS_REMOTE", "MUNGE"} if windows else {"NTSSPI"}
    if version >= GSI_REMOVED:
        absent.add("GSI")
    known = (METHODS.get(name.upper()) for name in listed)
    return tuple(dict.fromkeys(name for name in known if name and name not in absent))
