"""What a probe learns beside the settings: sources, files, daemons and the system."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from condorlint.model.ads import Ad
from condorlint.model.settings import Setting


@dataclass(frozen=True, slots=True)
class Source:
    """An entry of `condor_config_val -config`, without text if it is a program or was not read."""

    name: str
    text: str | None = None
    # Only under `lint`: `text` was taken out of a template, script or YAML file.
    is_template: bool = False
    # For a file that is no configuration, and whose text is therefore not kept: "a script", for example.
    looks_like: str | None = None

    @property
    def is_program(self) -> bool:
        return self.name.endswith("|")


@dataclass(frozen=True, slots=True)
class ConfigError:
    """Why HTCondor refuses the configuration, in its own words, and the innermost place that it names."""

    message: str
    file: str | None = None
    line: int | None = None


class FileKind(str, Enum):
    FILE = "file"
    DIRECTORY = "directory"
    OTHER = "other"
    MISSING = "missing"
    # A folder above it is closed to the collecting account, so it may or may not exist.
    HIDDEN = "hidden"


@dataclass(frozen=True, slots=True)
class FileFact:
    """A file's kind, owner and mode after following links, as far as the system gives them."""

    kind: FileKind
    readable: bool = False
    mode: int | None = None
    uid: int | None = None
    owner: str | None = None
    group: str | None = None
    modified: int | None = None
    size: int | None = None
    # The names in a folder, for the folders that the probe lists.
    entries: tuple[str, ...] | None = None
    # A keyed digest of a signing key or pool password; compare with `secrets.known_to_differ`.
    digest: str | None = None
    # For a signing key: each token's fingerprint, with a keyed digest of the signature that this key gives it.
    signatures: tuple[tuple[str, str], ...] = ()
    # For a program that is text: what its `#!` line names, a bare name after `env`, or "" without that line.
    interpreter: str | None = None
    # That line ends as on Windows, in a way that keeps the interpreter from starting.
    has_carriage_return: bool = False
    # For a certificate: the end of its validity.
    expires: int | None = None
    # The subject and the issuer of each of the file's first few certificates.
    certificates: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Token:
    """The public claims of a system token, whose signature never leaves the host."""

    file: str
    issuer: str
    key_id: str
    subject: str
    expires: int | None = None
    issued: int | None = None
    token_id: str = ""
    scope: str = ""
    # The encoded header and claims, which are what a key signs.
    public_part: str = ""
    # A keyed digest of the signature.
    signature: str | None = None

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.public_part.encode()).hexdigest()[:16]


class DaemonState(str, Enum):
    ANSWERING = "answering"
    # The master reports it alive, and it is not a kind that condorlint queries.
    RUNNING = "running"
    STOPPED = "stopped"
    # The master holds it back: `condor_off`, or a standby under high availability.
    HELD = "held"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Daemon:
    """A member of DAEMON_LIST or MASTER_HA_LIST, by its name in upper case."""

    name: str
    subsystem: str
    local_name: str | None = None
    state: DaemonState = DaemonState.UNKNOWN
    address: str | None = None
    version: tuple[int, int, int] | None = None
    # Running values by upper-case knob: only those asked for, with an unset Setting where it has none.
    settings: Mapping[str, Setting] = field(default_factory=dict)
    # Straight from the daemon: a startd's slots without the dynamic ones, or a schedd's own ad.
    ads: tuple[Ad, ...] | None = None
    # Every attribute name of a startd's first slot, in lower case.
    attribute_names: frozenset[str] = frozenset()
    # Those of its attributes that are True, or are True or a whole number in quotes.
    plain_values: Ad | None = None
    # A collector's ads, with the first slot of each startd only.
    pool_ads: tuple[Ad, ...] | None = None
    # Of a large queue, only DAGMan jobs, their nodes and failing jobs. One may stand for `JobCount` like it.
    jobs: tuple[Ad, ...] | None = None
    jobs_truncated: bool = False
    has_large_queue: bool = False
    # For the rehearsal: kinds of queued jobs, and recent jobs that have left, with the attributes asked for.
    job_shapes: tuple[Ad, ...] | None = None
    past_jobs: tuple[Ad, ...] = ()
    shape_attributes: frozenset[str] = frozenset()
    shapes_are_a_sample: bool = False
    # Some held jobs and the newest completed ones, with where and how they ended.
    job_outcomes: tuple[Ad, ...] | None = None
    # The lines of known symptoms at the end of its log, oldest first.
    log: tuple[str, ...] | None = None
    # The same for a schedd's shadows, or for a startd's starter that wrote last.
    child_log: tuple[str, ...] = ()

    @property
    def is_down(self) -> bool:
        return self.state in (DaemonState.STOPPED, DaemonState.HELD)


@dataclass(frozen=True, slots=True)
class System:
    """The machine and the account that ran the probe."""

    clock: float
    # The host's clock minus the controller's, and how far off that measurement can be.
    clock_offset: float = 0.0
    clock_error: float = 0.0
    # Seconds east of UTC.
    utc_offset: int | None = None
    observes_dst: bool | None = None
    user: str = ""
    uid: int | None = None
    # Pairs of interface name and address; None when they could not be listed.
    interfaces: tuple[tuple[str, str], ...] | None = None
    # On execute hosts: accounts that exist, and slot users that were looked up and do not.
    accounts: frozenset[str] = frozenset()
    missing_accounts: frozenset[str] = frozenset()
    # True when no directory service can add to `accounts`.
    accounts_complete: bool = False
    execute_disk_mb: int | None = None
    # On Linux: memory and swap together.
    virtual_memory_mb: int | None = None
    # None when the token directory could not be read.
    tokens: tuple[Token, ...] | None = None
