"""The scripts of a plan: one that fetches files, one that evaluates an overlay, and one that removes it."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterable
from pathlib import Path

from condorlint.collect.live.script import Probe, extension
from condorlint.collect.proposal.disk import Disk
from condorlint.collect.proposal.overlay import Overlay
from condorlint.transport.base import Dialect, ScriptFor
from condorlint.transport.powershell import with_parameters

_HERE = Path(__file__).parent
_NEEDS_ESCAPE = re.compile(rb"[^ -\[\]-~]")
_SH_REMOVAL = '{{\nrm -rf "${{TMPDIR:-/tmp}}/{name}"\nexit\n}}\n'
_POWERSHELL_REMOVAL = """
$folder = [IO.Path]::Combine([IO.Path]::GetTempPath(), $P.overlay_name)
if ([IO.Directory]::Exists($folder)) { [IO.Directory]::Delete($folder, $true) }
"""


def survey_script(probe: Probe, disk: Disk) -> ScriptFor:
    wanted, located = ("\n".join(sorted(paths)) for paths in (disk.wanted, disk.located - disk.wanted))
    return lambda dialect: probe.script(
        dialect, extension("survey", dialect, _HERE), wanted=wanted, located=located
    )


def overlay_script(probe: Probe, overlay: Overlay, more_paths: Iterable[str]) -> ScriptFor:
    paths = (*overlay.real_paths(), *more_paths)
    return lambda dialect: probe.script(
        dialect,
        extension("overlay", dialect, _HERE),
        overlay_name=_folder_name(probe),
        overlay_files="\n".join(
            f"{name}\nx{_encoded(data, dialect)}" for name, data in overlay.files.items()
        ),
        overlay_paths="\n".join(f"path {path}" for path in paths),
        # The traces come as error text, about 200 bytes an include.
        error_limit=str(128 * 1024),
        final_dir=overlay.final("LOCAL_CONFIG_DIR"),
        final_file=overlay.final("LOCAL_CONFIG_FILE"),
    )


def removal_script(probe: Probe) -> ScriptFor:
    """A script that removes an overlay whose own script was killed before it could tidy up."""
    name = _folder_name(probe)
    return lambda dialect: (
        _SH_REMOVAL.format(name=name).encode("ascii")
        if dialect is Dialect.POSIX
        else with_parameters(_POWERSHELL_REMOVAL, {"overlay_name": name})
    )


def _folder_name(probe: Probe) -> str:
    return f"condorlint-plan-{probe.nonce}"


def _encoded(data: bytes, dialect: Dialect) -> str:
    """The data for sh's own `printf %b`, which needs no other program and shows in no process list."""
    if dialect is Dialect.POSIX:
        return _NEEDS_ESCAPE.sub(lambda byte: b"\\0%03o" % byte[0][0], data).decode("ascii")
    return base64.b64encode(data).decode("ascii")
