"""The probe for one host: a fixed program, and its parameters as data."""

from __future__ import annotations

import secrets
import shlex
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from condorlint.collect.options import MAX_PROCESS_KIB, MAX_SOURCE_BYTES, MAX_VIEWS, CollectOptions
from condorlint.condor import queries
from condorlint.condor.schedd_queries import SCHEDD_QUERIES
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
_PATH_KNOBS = (
    "^(LOG|SPOOL|EXECUTE|SLOT[0-9_]+_EXECUTE|SEC_PASSWORD_FILE|SEC_TOKEN_POOL_SIGNING_KEY_FILE|USER_JOB_WRAPPER"
    "|CERTIFICATE_MAPFILE|(STARTD_CRON|SCHEDD_CRON|BENCHMARKS)_.*_EXECUTABLE)$"
)
_PATH_LIST_KNOBS = "^(LOCAL_CONFIG_FILE|AUTH_SSL_SERVER_CERTFILE)$"
_FOLDER_KNOBS = "^(LOCAL_CONFIG_DIR|PERSISTENT_CONFIG_DIR|SEC_PASSWORD_DIRECTORY|SEC_TOKEN_SYSTEM_DIRECTORY)$"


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
        schedd_queries = SCHEDD_QUERIES if self.options.queue else ()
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
            "view_limit": str(MAX_VIEWS),
            "digest_key": self.options.key.derive("key files"),
            "daemon_knobs": "\n".join(f"{role} {' '.join(names)}" for role, names in knobs.items()),
            "ad_attributes": ",".join(queries.AD_ATTRIBUTES),
            "schedd_queries": "\n".join(
                "\t".join((query.name, query.tool, *query.arguments)) for query in schedd_queries
            ),
            "pool_constraint": queries.POOL_CONSTRAINT,
            "cl_subsystems": _SUBSYSTEMS,
            "cl_paths": _PATH_KNOBS,
            "cl_path_lists": _PATH_LIST_KNOBS,
            "cl_folders": _FOLDER_KNOBS,
        }


@cache
def _program(dialect: Dialect) -> str:
    parts = sorted(path for path in (_PROBES / _FOLDERS[dialect]).iterdir() if path.suffix in (".sh", ".ps1"))
    return "".join(part.read_text(encoding="utf-8") for part in parts)
