"""An inventory after loading: defaults and groups applied, ranges expanded, paths absolute."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path

DEFAULT_POOL = "default"


@dataclass(frozen=True, slots=True)
class Target:
    """One host and the way to reach it, where None leaves the choice to the transport or to ssh_config."""

    name: str
    connection: str = "ssh"
    address: str | None = None
    port: int | None = None
    user: str | None = None
    os: str | None = None
    groups: tuple[str, ...] = ()
    pool: str = DEFAULT_POOL

    key_file: Path | None = None
    known_hosts: Path | None = None
    ssh_config: Path | None = None
    ssh_args: tuple[str, ...] = ()
    ssh_backend: str = "auto"
    verify_host_key: bool = True
    become: bool = False

    auth: str = "ntlm"
    tls: bool = True
    verify_tls: bool = True
    ca_file: Path | None = None

    password_env: str | None = None
    password_file: Path | None = None
    become_password_env: str | None = None
    become_password_file: Path | None = None
    # Only Ansible's inventories hold passwords themselves.
    password: str | None = field(default=None, repr=False)
    become_password: str | None = field(default=None, repr=False)

    # Paths on the host. For `local` and `files` hosts that is the controller, and they are absolute.
    condor_bin: str | None = None
    root_config: str | None = None
    snapshot: Path | None = None

    @property
    def has_login(self) -> bool:
        """Whether commands can be run on the host."""
        return self.connection in ("ssh", "winrm", "local")


@dataclass(frozen=True, slots=True)
class Expectation:
    """One test of an `expect` entry, by its key in the policy's schema."""

    # A name or a glob. Empty for `holds`, whose expression names its knobs.
    knob: str
    test: str
    values: tuple[str, ...] = ()
    hosts: str = "all"
    daemon: str | None = None
    place: str = ""
    reason: str = ""
    severity: str | None = None


@dataclass(frozen=True, slots=True)
class Waiver:
    rule: str
    reason: str
    hosts: str = "all"
    knob: str | None = None
    expires: date | None = None
    place: str = ""


@dataclass(frozen=True, slots=True)
class DeclaredJob:
    """Work that must be able to run on at least one host of `runs_on`. `submit` holds submit commands."""

    name: str
    submit: str = ""
    runs_on: str = "all"
    owner: str | None = None
    place: str = ""


@dataclass(frozen=True, slots=True)
class PathPattern:
    """A pattern that means what it would in a .gitignore in the folder."""

    folder: str
    pattern: str


@dataclass(frozen=True, slots=True)
class Policy:
    """What a site says about judging the pool."""

    expectations: tuple[Expectation, ...] = ()
    # A severity or "off", by rule.
    severities: Mapping[str, str] = field(default_factory=dict)
    waivers: tuple[Waiver, ...] = ()
    jobs: tuple[DeclaredJob, ...] = ()
    # The paths that `lint` leaves out.
    excluded: tuple[PathPattern, ...] = ()


def merged_policy(policies: Iterable[Policy]) -> Policy:
    """Return the entries of all the policies, of which the last decides a rule's severity."""
    merged = {each.name: getattr(Policy(), each.name) for each in fields(Policy)}
    for policy in policies:
        for name, earlier in merged.items():
            later = getattr(policy, name)
            is_mapping = isinstance(earlier, Mapping)
            merged[name] = {**earlier, **later} if is_mapping else tuple(dict.fromkeys((*earlier, *later)))
    return Policy(**merged)


@dataclass(frozen=True, slots=True)
class Inventory:
    targets: tuple[Target, ...]
    policy: Policy = field(default_factory=Policy)
    # Such an inventory may also hold hosts without HTCondor.
    is_ansibles: bool = False
