"""Asking a collector which hosts its pool has."""

from __future__ import annotations

import shlex
from subprocess import list2cmdline

from condorlint.collect.fanout import Collector
from condorlint.condor.ad_text import parse_ads
from condorlint.condor.queries import POOL_CONSTRAINT
from condorlint.model.ads import Ad
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.transport.base import Dialect, TransportError
from condorlint.transport.powershell import with_parameters

_QUERY = (
    "-any",
    "-long",
    "-attributes",
    "MyType,Machine,OpSys,CondorPlatform",
    "-constraint",
    POOL_CONSTRAINT,
)

# An account without credentials may still read anonymously.
_SH = """{{
set -- {arguments}
PATH={folder}$PATH:/usr/bin:/usr/local/bin
command -v condor_status >/dev/null || {{
  echo 'it is not on the PATH; give its folder with --condor-bin, or a host of the pool with --ssh' >&2
  exit
}}
command -v timeout >/dev/null && limit='timeout {seconds}' || limit=
answer=$($limit condor_status "$@" </dev/null) || answer=$(
  export _CONDOR_SEC_CLIENT_AUTHENTICATION=OPTIONAL _CONDOR_SEC_CLIENT_ENCRYPTION=OPTIONAL
  _CONDOR_SEC_CLIENT_INTEGRITY=OPTIONAL $limit condor_status "$@" </dev/null 2>/dev/null
) || exit
printf '%s\\n\\nend\\n' "$answer"
exit
}}
"""
_POWERSHELL = """
$start = New-Object Diagnostics.ProcessStartInfo
$start.FileName = [IO.Path]::Combine($P.folder, 'condor_status')
$start.Arguments = $P.arguments
$start.UseShellExecute = $false
$process = [Diagnostics.Process]::Start($start)
if (-not $process.WaitForExit(1000 * [int]$P.seconds)) { $process.Kill() }
elseif ($process.ExitCode -eq 0) { [Console]::Out.Write("`n`nend`n") }
"""


def pool_ads(collector: Collector, through: Target, pool: str | None) -> list[Ad]:
    arguments = [*(("-pool", pool) if pool else ()), *_QUERY]
    seconds = collector.options.tool_seconds

    def script(dialect: Dialect) -> bytes:
        if dialect is Dialect.POSIX:
            folder = shlex.quote(f"{through.condor_bin}:") if through.condor_bin else ""
            return _SH.format(arguments=shlex.join(arguments), folder=folder, seconds=seconds).encode()
        given = {"folder": through.condor_bin or "", "arguments": list2cmdline(arguments)}
        return with_parameters(_POWERSHELL, given | {"seconds": str(seconds)})

    try:
        output = collector.run(through, script)
    except TransportError as error:
        raise InputError(f"{through.name}: {error}") from None
    text = output.stdout.decode("utf-8", "replace").replace("\r", "")
    if not text.endswith("\nend\n"):
        said = " ".join(output.stderr.decode("utf-8", "replace").split())[:400] or "it did not finish in time"
        raise InputError(f"condor_status on {through.name} could not list the pool: {said}")
    return list(map(Ad, parse_ads(text)))
