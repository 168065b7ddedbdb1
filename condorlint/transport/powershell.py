"""How a script reaches PowerShell, over WinRM and SSH alike, and how its errors come back."""

from __future__ import annotations

import base64
import html
import re
from collections.abc import Mapping

# Constrained Language Mode allows none of the method calls in the last lines, nor any in the probe.
BOOTSTRAP = """\
$ProgressPreference='SilentlyContinue';$ErrorActionPreference='Stop'
$m=$ExecutionContext.SessionState.LanguageMode
if($m -ne 'FullLanguage'){
throw "PowerShell is in $m mode (AppLocker or WDAC), and condorlint needs FullLanguage"}
$t=(@($input) -join '') -replace '[^A-Za-z0-9+/=]',''
$u=[Text.Encoding]::UTF8;$P=@{}
$t=$u.GetString([Convert]::FromBase64String($t)).Split([char]0)
for($i=0;$i -lt $t.Count-2;$i+=2){$P[$t[$i]]=$u.GetString([Convert]::FromBase64String($t[$i+1]))}
& ([ScriptBlock]::Create($t[$i]))
"""

# Nothing in it needs quoting, so it means the same to cmd.exe, PowerShell and bash.
COMMAND = "powershell -NoProfile -NonInteractive -EncodedCommand " + base64.b64encode(
    BOOTSTRAP.encode("utf-16-le")
).decode("ascii")

_CLIXML_BLOCK = re.compile(r"<Objs\b.*?(?:</Objs>|\Z)", re.DOTALL)
_ERROR_NODE = re.compile(r'<S S="Error">([^<]*)', re.IGNORECASE)
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# PowerShell follows a message with a picture of the source line and the error's categories.
_DECORATION = re.compile(r"At line:\d+ char:\d+$|\+ |Line \|$|\d+ \||\|\s+~+$")


def with_parameters(program: str, parameters: Mapping[str, str]) -> bytes:
    """Return a script that finds the parameters in the table `$P`."""
    # They are never compiled, since PowerShell may write what it compiles to the event log. They come
    # first, so that a program never runs with only some of them.
    parts: list[bytes] = []
    for name, value in parameters.items():
        parts += name.encode("ascii"), base64.b64encode(value.encode("utf-8", "surrogateescape"))
    return b"\0".join((*parts, program.encode("utf-8")))


def encode_script(script: bytes) -> bytes:
    """Return the stdin of COMMAND for a UTF-8 script, as base64, which survives every code page."""
    return base64.encodebytes(script)


def error_text(stderr: bytes) -> str:
    """Return the messages in PowerShell's stderr, which may mix plain text with serialised records."""
    text = stderr.decode("utf-8-sig", errors="replace").replace("#< CLIXML", "")
    text = _COLOUR.sub("", _CLIXML_BLOCK.sub(_errors_in, text))
    lines = (line.strip() for line in text.splitlines())
    return "\n".join(line.removeprefix("| ") for line in lines if line and not _DECORATION.match(line))


def _errors_in(block: re.Match[str]) -> str:
    text = html.unescape("".join(_ERROR_NODE.findall(block.group())))
    return "\n" + _ESCAPES.sub(_unescape, text) + "\n"


def _unescape(escapes: re.Match[str]) -> str:
    code_units = escapes.group().replace("_x", "").replace("_", "")
    return bytes.fromhex(code_units).decode("utf-16-be", errors="replace")
