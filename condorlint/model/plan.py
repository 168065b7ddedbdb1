"""A proposed change, and what it would do."""

from __future__ import annotations

from dataclasses import dataclass, field

from condorlint.model.changes import Change
from condorlint.model.host import Host
from condorlint.model.job_effects import LostCapacity, PolicyHit
from condorlint.model.report import Finding, Incomplete, Report


@dataclass(frozen=True, slots=True)
class Edit:
    """A file to write on a host, a folder to make, or with neither a file to delete."""

    dest: str
    content: bytes | None = field(default=None, repr=False)
    # With None, what is there keeps its own. A new file then has mode 644, a new folder 755, and no known owner.
    mode: int | None = None
    # Names, or numbers as text.
    owner: str | None = None
    group: str | None = None
    is_folder: bool = False
    # The mode that it has on the controller. It stands in for `mode`, except in configuration.
    source_mode: int | None = None
    # Only the mode or owner changes.
    keeps_content: bool = False
    # The file's name if `dest` proves to be a folder on the host, as with Ansible's copy.
    name_in_folder: str = ""
    # It was found in a playbook, and is left aside if HTCondor has no use for it.
    is_incidental: bool = False

    @property
    def deletes(self) -> bool:
        return self.content is None and not self.is_folder and not self.keeps_content


@dataclass(frozen=True, slots=True)
class Proposal:
    """An edit for the hosts of a pattern, with the place where it was given."""

    hosts: str
    edit: Edit
    place: str = ""


@dataclass(frozen=True)
class Forecast:
    live: Host
    # None where no file would change, or the change could not be evaluated.
    future: Host | None = None
    # Why the change must not pass on this host, whatever the rules say.
    unproven: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # The files and lines whose text is new, and the knobs whose assignments are added, changed or removed.
    new_lines: frozenset[tuple[str, int]] = frozenset()
    edited_knobs: frozenset[str] = frozenset()
    # The destinations of the edits that were not left aside.
    used_paths: frozenset[str] = frozenset()

    @property
    def states(self) -> tuple[Host, ...]:
        return (self.live, self.future) if self.future else (self.live,)


@dataclass(frozen=True, slots=True)
class Step:
    """What makes a change take effect: nothing, a reconfig, or the restart of a daemon."""

    action: str
    daemon: str | None = None
    certain: bool = True

    def __str__(self) -> str:
        if self.daemon is None:
            return self.action
        what = (
            "the master, and with it every daemon"
            if self.daemon == "MASTER"
            else f"the {self.daemon.lower()}"
        )
        return f"{self.action} {what}{'' if self.certain else ' (probably needed)'}"


@dataclass(frozen=True, slots=True)
class PlannedChange:
    change: Change
    step: Step


@dataclass(frozen=True)
class Plan:
    # Of the pool as it would be, with only the findings that the change introduces or worsens.
    report: Report
    resolved: tuple[Finding, ...] = ()
    # Faults of files that the change leaves alone, which a live configuration that does not load was hiding.
    uncovered: tuple[Finding, ...] = ()
    # Faults that exist only while some hosts have the change and others do not.
    halfway: tuple[Finding, ...] = ()
    # The number of findings that the change neither causes nor resolves.
    unrelated: int = 0
    changes: tuple[PlannedChange, ...] = ()
    steps: tuple[tuple[Step, tuple[str, ...]], ...] = ()
    changed_hosts: tuple[str, ...] = ()
    # Part of the report's `incomplete`, which an allowance excuses only on a host that could not be read.
    unproven: tuple[Incomplete, ...] = ()
    notes: tuple[tuple[str, tuple[str, ...]], ...] = ()
    lost_capacity: tuple[LostCapacity, ...] = ()
    policy_hits: tuple[PolicyHit, ...] = ()
