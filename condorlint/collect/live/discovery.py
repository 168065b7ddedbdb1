"""Asking a collector which hosts its pool has."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from subprocess import list2cmdline

from condorlint.collect.fanout import Collector
from condorlint.condor.ad_text import parse_ads
from condorlint.model.ads import Ad
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.transport.base import Dialect, TransportError
from condorlint.transport.powershell import with_parameters

# An account without credentials may still read anonymously.
_SH = """{{
set -- {arguments}
folder={folder} root_config={root_config}
PATH=${{folder:+$folder:}}$PATH:/usr/bin:/usr/local/bin
[ -z "$root_config" ] || export CONDOR_CONFIG="$root_config"
command -v {tool} >/dev/null || {{
  echo 'it is not on the PATH; give its folder with --condor-bin, or a host of the pool with --ssh' >&2
  exit
}}
command -v timeout >/dev/null && limit='timeout {seconds}' || limit=
answer=$($limit {tool} "$@" </dev/null) || answer=$(
  export _CONDOR_SEC_CLIENT_AUTHENTICATION=OPTIONAL _CONDOR_SEC_CLIENT_ENCRYPTION=OPTIONAL
  _CONDOR_SEC_CLIENT_INTEGRITY=OPTIONAL $limit {tool} "$@" </dev/null 2>/dev/null
) || exit
printf '%s\\n\\nend\\n' "$answer"
exit
}}
"""
_POWERSHELL = """
$start = New-Object Diagnostics.ProcessStartInfo
$start.FileName = [IO.Path]::Combine($P.folder, $P.tool)
$start.Arguments = $P.arguments
$start.UseShellExecute = $false
if ($P.root_config) { $start.EnvironmentVariables['CONDOR_CONFIG'] = $P.root_config }
$process = [Diagnostics.Process]::Start($start)
if (-not $process.WaitForExit(1000 * [int]$P.seconds)) { $process.Kill() }
elseif ($process.ExitCode -eq 0) { [Console]::Out.Write("`n`nend`n") }
"""


def collector_ads(
    collector: Collector, through: Target, pool: str | None, attributes: Sequence[str], constraint: str
) -> list[Ad]:
    """The ads in the collector at `pool`, or else in the one that the host's configuration names."""
    query = ["-any", "-long", "-attributes", ",".join(attributes), "-constraint", constraint]
    arguments = [*(("-pool", pool) if pool else ()), *query]
    return list(map(Ad, parse_ads(_answer(collector, through, "condor_status", arguments, "list the pool"))))


def own_name(collector: Collector, through: Target) -> str:
    """The name that HTCondor on the host knows itself by."""
    answer = _answer(collector, through, "condor_config_val", ["FULL_HOSTNAME"], "name its host")
    return answer.strip().rpartition("\n")[2].lower()


def _answer(collector: Collector, through: Target, tool: str, arguments: list[str], task: str) -> str:
    given = {
        "tool": tool,
        "folder": through.condor_bin or "",
        "root_config": through.root_config or "",
        "seconds": str(collector.options.tool_seconds),
    }

    def script(dialect: Dialect) -> bytes:
        if dialect is Dialect.POSIX:
            quoted = {name: shlex.quote(value) for name, value in given.items()}
            return _SH.format(arguments=shlex.join(arguments), **quoted).encode()
        return with_parameters(_POWERSHELL, given | {"arguments": list2cmdline(arguments)})

    try:
        output = collector.run(through, script)
    except TransportError as error:
        raise InputError(f"{through.name}: {error}") from None
    text = output.stdout.decode("utf-8", "replace").replace("\r", "")
    if not text.endswith("\nend\n"):
        said = " ".join(output.stderr.decode("utf-8", "replace").split())[:400] or "it did not finish in time"
        raise InputError(f"{tool} on {through.name} could not {task}: {said}")
    return text.removesuffix("end\n")
