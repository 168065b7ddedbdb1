"""The probe for one host: a fixed program, and its parameters as data."""

from __future__ import annotations

import secrets
import shlex
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from condorlint.collect.options import (
    MAX_LOG_BYTES,
    MAX_MAP_BYTES,
    MAX_MAPS,
    MAX_PROCESS_KIB,
    MAX_SOURCE_BYTES,
    MAX_VIEWS,
    CollectOptions,
)
from condorlint.condor import queries
from condorlint.condor.file_contents import USUAL_PROGRAM_FOLDERS
from condorlint.condor.knobs.paths import PathKind, PathKnob, path_knobs, pattern_for
from condorlint.condor.map_files import MAP_KNOBS
from condorlint.condor.schedd_queries import SMALL_QUEUE, as_parameter
from condorlint.condor.symptoms import log_patterns
from condorlint.transport.base import Dialect
from condorlint.transport.powershell import with_parameters

_PROBES = Path(__file__).parent / "probes"
_FOLDERS = {Dialect.POSIX: "sh", Dialect.POWERSHELL: "powershell"}
_POWERSHELL_MAIN = "try { Send-Host } finally { Complete-Run }\nSend-Text 'end' '' ''\n"

# Regular expressions over upper-case names, in the syntax that awk and .NET share.
_SUBSYSTEMS = (
    "^(MASTER|STARTD|SCHEDD|COLLECTOR|NEGOTIATOR|CREDD|KBDD|HAD|REPLICATION|JOB_ROUTER|ROOSTER|SHARED_PORT"
    "|DEFRAG|GANGLIAD)$"
)


@dataclass(frozen=True)
class Probe:
    options: CollectOptions
    condor_bin: str | None = None
    root_config: str | None = None
    # Relative paths in the configuration start here; by default at the root of the file system.
    work_folder: str | None = None
    # False reads the configuration only: no daemons, keys, accounts or network.
    live: bool = True
    # False where stdin closes as soon as the script is sent, or the process group is not the probe's own.
    watch_stdin: bool = True
    # Starts each frame of the reply. No file or value on the host can know it.
    nonce: str = field(default_factory=lambda: "cl" + secrets.token_hex(12))

    def script(self, dialect: Dialect, extension: str = "", **more: str) -> bytes:
        """`extension` is code that replaces some of the probe's functions, and `more` are its parameters."""
        parameters = self._parameters(dialect) | more
        program = _program(dialect) + extension
        if dialect is Dialect.POWERSHELL:
            return with_parameters(program + _POWERSHELL_MAIN, parameters)
        lines = (f"{name}={shlex.quote(value)}\n" for name, value in parameters.items())
        # The shell reads the whole block before it runs any of it, so a cut-off script does nothing.
        text = f"{{\n{''.join(lines)}{program}main\nexit\n}}\n"
        return text.encode("utf-8", "surrogateescape")

    def _parameters(self, dialect: Dialect) -> dict[str, str]:
        knobs = queries.daemon_knobs(windows=dialect is Dialect.POWERSHELL)
        return {
            "nonce": self.nonce,
            "condor_bin": self.condor_bin or "",
            "root_config": self.root_config or "",
            "work_folder": self.work_folder or "",
            "live": "1" if self.live else "",
            "watch_stdin": "1" if self.watch_stdin else "",
            "limit": str(self.options.tool_seconds),
            "total_limit": str(self.options.probe_seconds),
            "error_limit": "8192",
            "memory_limit": str(MAX_PROCESS_KIB),
            "text_limit": str(MAX_SOURCE_BYTES + 1),
            "map_limit": str(MAX_MAP_BYTES + 1),
            "map_count_limit": str(MAX_MAPS),
            "cl_maps": MAP_KNOBS,
            "view_limit": str(MAX_VIEWS),
            "digest_key": self.options.salt,
            "daemon_knobs": "\n".join(f"{role} {' '.join(names)}" for role, names in knobs.items()),
            "ad_attributes": ",".join(queries.AD_ATTRIBUTES),
            "schedd_queries": as_parameter([SMALL_QUEUE]) if self.options.queue else "",
            "cl_log_patterns": log_patterns() if self.options.logs else "",
            "log_limit": str(MAX_LOG_BYTES),
            "pool_constraint": queries.POOL_CONSTRAINT,
            "cl_subsystems": _SUBSYSTEMS,
            "usual_programs": " ".join(USUAL_PROGRAM_FOLDERS),
            "cl_named": _named_paths(),
            "cl_always": _always_looked_at(),
        }


@cache
def _always_looked_at() -> str:
    return pattern_for(knob for knob in path_knobs() if "always" in knob.traits)


@cache
def _named_paths() -> str:
    """Lines of what to look at, how the value holds its paths, and the pattern of such knobs."""
    groups: dict[str, list[PathKnob]] = {}
    for knob in path_knobs():
        form = next((each for each in ("list", "arguments") if each in knob.traits), "whole")
        groups.setdefault(f"{_look(knob)} {form}", []).append(knob)
    return "\n".join(f"{how} {pattern_for(knobs)}" for how, knobs in groups.items())


def _look(knob: PathKnob) -> str:
    if knob.kind.is_run:
        return "program"
    if knob.kind is PathKind.CERTIFICATE:
        return "certificate"
    return "folder" if "entries" in knob.traits else "named"


@cache
def probe_file(name: str, folder: Path = _PROBES) -> str:
    return (folder / name).read_text(encoding="utf-8")


def extension(name: str, dialect: Dialect, folder: Path = _PROBES) -> str:
    """The code of this name that replaces some of the probe's functions."""
    return probe_file(f"{name}.{'sh' if dialect is Dialect.POSIX else 'ps1'}", folder)


@cache
def _program(dialect: Dialect) -> str:
    parts = sorted(path for path in (_PROBES / _FOLDERS[dialect]).iterdir() if path.suffix in (".sh", ".ps1"))
    return "".join(part.read_text(encoding="utf-8") for part in parts)
