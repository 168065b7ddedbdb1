"""What an execute host promises, against what it has."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Evidence, Observed, Problem, Result, Unknown, check
from condorlint.condor.macro_chain import rests_on_built_in
from condorlint.condor.values import as_number
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting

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
