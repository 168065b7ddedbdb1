"""Everything known about one host."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import chain, repeat

from condorlint.model.facts import ConfigError, Daemon, DaemonState, FileFact, Source, System
from condorlint.model.gaps import Gap
from condorlint.model.inventory import DEFAULT_POOL
from condorlint.model.settings import NO_CONFIG, Config, Setting

Version = tuple[int, int, int]
TOOL_VIEW = "TOOL"


class Basis(str, Enum):
    LIVE = "live"
    # A config tree that the controller's condor_config_val evaluated. Hardware values are the controller's.
    FILES = "files"
    # Files that `lint` read without HTCondor. Other files may define or override anything.
    LINT = "lint"
    # The few values that the host's ads in the collector show.
    ADVERTISED = "advertised"


@dataclass(frozen=True, eq=False)
class Host:
    name: str
    pool: str = DEFAULT_POOL
    groups: tuple[str, ...] = ()
    basis: Basis = Basis.LIVE
    synthetic: bool = False
    collected_at: float = 0.0
    # Why nothing could be read, and which parts could not. Either makes a run incomplete.
    failure: str | None = None
    gaps: tuple[Gap, ...] = ()
    # The failure is that the host answered, and has no HTCondor.
    lacks_htcondor: bool = False

    os: str | None = None
    version: Version | None = None
    platform: str | None = None

    sources: tuple[Source, ...] = ()
    config_error: ConfigError | None = None
    # By TOOL, daemon name, STARTER, SUBMIT or SHADOW. Empty when the configuration does not load.
    views: Mapping[str, Config] = field(default_factory=dict)
    # The account could not read some of the configuration, so the views may not be what the daemons see.
    partial_config: bool = False
    # Knobs whose expansion ends the process, with HTCondor's message.
    aborts: Mapping[str, str] = field(default_factory=dict)
    # Knobs whose raw value differed between two reads in a row.
    unstable: tuple[str, ...] = ()
    # Only under `lint`: these files are not the whole configuration, so others may define or use anything.
    is_fragment: bool = False

    daemons: Mapping[str, Daemon] = field(default_factory=dict)
    files: Mapping[str, FileFact] = field(default_factory=dict)
    # The map files that knobs name, and the files that those include.
    maps: tuple[Source, ...] = ()
    system: System | None = None

    @property
    def is_windows(self) -> bool:
        return self.os == "windows"

    @property
    def has_whole_config(self) -> bool:
        """Whether all of its configuration was read, and loads."""
        return self.has_values and not self.is_advertised

    @property
    def has_values(self) -> bool:
        """Whether it has its whole configuration, or without a login the values that it advertises."""
        return bool(self.views) and not self.partial_config and not self.failure

    @property
    def is_advertised(self) -> bool:
        return self.basis is Basis.ADVERTISED

    @property
    def why_incomplete(self) -> tuple[str, ...]:
        """The reasons why the host, or each part of it, could not be read."""
        return (self.failure,) if self.failure else tuple(gap.reason for gap in self.gaps)

    @property
    def config(self) -> Config:
        """The view of a plain tool, which may differ from a daemon's in `seen_by`."""
        return self.views.get(TOOL_VIEW, NO_CONFIG)

    def seen_by(self, name: str) -> Config:
        """The view of a daemon (by name, else by subsystem), or of STARTER, SUBMIT or SHADOW."""
        view = self.views.get(name)
        if view is not None:
            return view
        for daemon in self.daemons_of(name):
            if daemon.name in self.views:
                return self.views[daemon.name]
        return self.config.as_seen_by(name)

    @property
    def now(self) -> float:
        """When it was read, by its own clock if that is known."""
        return self.system.clock if self.system else self.collected_at

    @cached_property
    def roles(self) -> frozenset[str]:
        """The subsystems of the listed daemons."""
        return frozenset(daemon.subsystem for daemon in self.daemons.values())

    def runs(self, subsystem: str) -> bool:
        """Whether the configuration lists such a daemon, running or not."""
        return subsystem in self.roles

    def may_run(self, subsystem: str) -> bool:
        """Whether it runs such a daemon, or is only files under `lint`, which may be meant for any host."""
        return self.basis is Basis.LINT or self.runs(subsystem)

    def daemons_of(self, subsystem: str) -> list[Daemon]:
        return [daemon for daemon in self.daemons.values() if daemon.subsystem == subsystem]

    def answering(self, subsystem: str) -> list[Daemon]:
        return [daemon for daemon in self.daemons_of(subsystem) if daemon.state is DaemonState.ANSWERING]

    @cached_property
    def runs_as_root(self) -> bool:
        """Whether the daemons run as root, which is assumed unless a running one says otherwise."""
        uids = (daemon.settings.get("REAL_UID") for daemon in self.daemons.values())
        return self.is_windows or all(uid is None or uid.expanded in ("0", "") for uid in uids)

    @cached_property
    def full_hostname(self) -> str:
        """The name that HTCondor knows itself by, in lower case."""
        return (self.config["FULL_HOSTNAME"].expanded or self.name).lower()

    def configured(self) -> Iterator[tuple[Config, Setting]]:
        """Each distinct configured setting once, with the first view that has it."""
        tool = self.config
        return chain(zip(repeat(tool), tool.configured.values()), self._configured_overrides)

    @cached_property
    def _configured_overrides(self) -> tuple[tuple[Config, Setting], ...]:
        first_views: dict[Setting, Config] = {}
        for view in self.views.values():
            for key, override in view.overrides.items():
                if override is not None and override.is_configured and override != self.config.exact(key):
                    first_views.setdefault(override, view)
        return tuple((view, override) for override, view in first_views.items())

    def source_text(self, name: str) -> str | None:
        return next((source.text for source in (*self.sources, *self.maps) if source.name == name), None)


def oldest_reading(hosts: Iterable[Host]) -> float:
    """When the first of the hosts was read, or 0 if none was."""
    return min((host.collected_at for host in hosts if host.collected_at), default=0.0)
