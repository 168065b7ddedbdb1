"""What an execute host promises, against what it has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.checks import Evidence, Observed, Problem, Result, Unknown, check, pool_check
from condorlint.condor.macro_chain import rests_on_built_in
from condorlint.condor.values import as_number
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting

_OWNER_CHECKED_SINCE = (24, 4, 0)
_SLOT_EXECUTE = re.compile(r"(?:STARTD\.)?SLOT[0-9]+_EXECUTE")
_SIZES = ("MEMORY", "RESERVED_MEMORY", "RESERVED_DISK", "NUM_CPUS")
# The kernel keeps a few percent of the installed memory, which is what people write down.
_MEMORY_TOLERANCE = 1.05


@check("resources-exceed-hardware", role="STARTD", uses=Evidence.SYSTEM)
def resources_exceed_hardware(host: Host) -> Iterator[Result]:
    view = host.seen_by("STARTD")
    memory, reserved, disk, cpus = (view[name] for name in _SIZES)
    if not any(each.is_configured for each in (memory, reserved, disk, cpus)):
        return
    is_live = host.basis is Basis.LIVE
    if not is_live:
        yield Unknown("a config tree has no hardware", lacks=Evidence.SYSTEM)
    detected = as_number(view["DETECTED_MEMORY"]) if is_live else None
    promised = _written(view, memory)
    if detected and promised > detected * _MEMORY_TOLERANCE:
        yield Problem(
            "MEMORY is more than the host has, so jobs that use their share are killed or swap.",
            blame=[memory],
            context=[view["DETECTED_MEMORY"]],
        )
    available = as_number(memory) if is_live and memory else promised or detected
    if available and (as_number(reserved) or 0) >= available and (is_live or _written(view, reserved)):
        yield Problem(
            "RESERVED_MEMORY, in megabytes, leaves no memory for slots, so the host runs no jobs.",
            blame=[reserved],
            context=[memory if memory else view["DETECTED_MEMORY"]],
        )
    if not is_live:
        return
    volume = host.system.execute_disk_mb if host.system else None
    if volume is None and disk.is_configured:
        yield Unknown("the size of the execute volume is not known", lacks=Evidence.SYSTEM)
    elif volume and _written(view, disk) > volume:
        yield Problem(
            "RESERVED_DISK, in megabytes, is more than the execute volume, so slots have no disk to offer.",
            blame=[disk],
            context=[Observed("execute volume", f"{volume:,} MB")],
        )
    cores = as_number(view["DETECTED_CPUS"])
    if cores and _written(view, cpus) > cores:
        yield Problem(
            "NUM_CPUS is more than the host has, so jobs share cores and run more slowly.",
            blame=[cpus],
            context=[view["DETECTED_CPUS"]],
            severity=Severity.INFO,
            fix="Remove NUM_CPUS, or show that it is meant: NUM_CPUS = 2 * $(DETECTED_CPUS).",
        )


def _written(view: Config, setting: Setting) -> float:
    """The setting's number, unless it is worked out from the hardware and so is surely meant."""
    if not setting.is_configured or rests_on_built_in(view, setting, "DETECTED_"):
        return 0
    return as_number(setting) or 0


@check("execute-directory-invalid", role="STARTD", needs=Evidence.FILE_FACTS)
def execute_directory_invalid(host: Host) -> Iterator[Result]:
    for setting, fact in _execute_folders(host):
        if fact is None or fact.kind is FileKind.HIDDEN:
            yield Unknown("the execute directory could not be examined")
        elif fact.kind is not FileKind.DIRECTORY:
            fault = "does not exist" if fact.kind is FileKind.MISSING else "is not a directory"
            yield Problem(
                f"{setting.name} {fault}, so the startd aborts or its slots run no jobs.", [setting]
            )
        elif (host.version or ()) >= _OWNER_CHECKED_SINCE and _has_wrong_owner(host, fact):
            yield _wrong_owner(
                host, setting, fact, "the startd aborts or its slots run no jobs", Severity.ERROR
            )


@pool_check("execute-directory-invalid", role="STARTD", needs=Evidence.FILE_FACTS)
def execute_owner_at_upgrade(pool: Pool) -> Iterator[Problem]:
    if (pool.target_version or ()) < _OWNER_CHECKED_SINCE:
        return
    for host in pool.running("STARTD"):
        if host.version is not None and host.version < _OWNER_CHECKED_SINCE:
            for setting, fact in _execute_folders(host):
                if fact is not None and fact.kind is FileKind.DIRECTORY and _has_wrong_owner(host, fact):
                    yield _wrong_owner(
                        host, setting, fact, "from 24.4.0 the startd refuses it", Severity.WARNING
                    )


def _execute_folders(host: Host) -> Iterator[tuple[Setting, FileFact | None]]:
    view = host.seen_by("STARTD")
    own = [
        view.configured[key] for key in view.configured if "_EXECUTE" in key and _SLOT_EXECUTE.fullmatch(key)
    ]
    for setting in (view["EXECUTE"], *own):
        if setting.expanded:
            yield setting, host.files.get(setting.value)


def _has_wrong_owner(host: Host, fact: FileFact) -> bool:
    if host.is_windows or fact.uid is None or not host.runs_as_root:
        return False
    uid = (host.seen_by("STARTD")["CONDOR_IDS"].expanded or "").strip().partition(".")[0]
    return str(fact.uid) != uid if uid else fact.owner not in ("condor", None)


def _wrong_owner(host: Host, setting: Setting, fact: FileFact, effect: str, severity: Severity) -> Problem:
    return Problem(
        f"{setting.name} does not belong to HTCondor's account, so {effect}.",
        blame=[setting, Observed("owner", fact.owner or str(fact.uid))],
        hosts=[host],
        severity=severity,
        fix="Give the directory to the condor account, or to the one that CONDOR_IDS names.",
        subject="owner",
    )
