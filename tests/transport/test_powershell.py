import base64
import re
import subprocess

import pytest

from condorlint.transport.powershell import BOOTSTRAP, COMMAND, encode_script, error_text, with_parameters
from tests.rig.powershell51 import assert_powershell_51, problems_in
from tests.rig.tools import pwsh
from tests.rig.winrm import powershell_environment

ONLY_IN_7 = [
    "$a = $b ? 1 : 2",
    '"$($b ? 1 : 2)"',
    "$a = $b ?? 1",
    "$a ??= 1",
    "${a}?.Length",
    "${a}?[0]",
    "dir && dir",
    "dir || dir",
    "dir &",
    "dir\n  | sort",
    '"`e[0m"',
    '"`u{41}"',
    "0b101",
    "function f { clean { 1 } }",
    'if ($IsWindows) { "x" }',
    "1 | ForEach-Object -Parallel { $_ }",
    "Get-Content x -AsByteStream",
    "Set-Content x -Encoding utf8NoBOM",
    "Join-Path a b c",
    "$info.ArgumentList.Add('x')",
    "$process.Kill($true)",
    "[Convert]::ToHexString($bytes)",
    "if ($a) {",
]
IN_BOTH = [
    "dir | ? { $_ } |\n  sort",
    "'a ?? b && c `e' # $IsWindows",
    '"``e `r`n"',
    "Join-Path (Join-Path a b) c",
    "$process.Kill(); & $block; 0xb1",
    "Start-Process x -ArgumentList y",
]


def test_the_51_check_catches_seeded_cases_and_only_those():
    scripts = ONLY_IN_7 + IN_BOTH
    assert [script for script, found in zip(scripts, problems_in(scripts), strict=True) if found] == ONLY_IN_7
    with pytest.raises(AssertionError, match=r"2: \?\?"):
        assert_powershell_51("1\n$a ?? 2")
    with pytest.raises(AssertionError, match="ANSI"):
        assert_powershell_51("'é'")


def test_the_command_suits_every_windows_shell():
    assert re.fullmatch(r"[A-Za-z0-9+/= -]{1,2000}", COMMAND)
    assert_powershell_51(BOOTSTRAP)


def test_constrained_language_mode_is_named():
    constrain = "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'\n"
    encoded = base64.b64encode((constrain + BOOTSTRAP).encode("utf-16-le")).decode()
    done = subprocess.run(
        [pwsh(), *COMMAND.split()[1:-1], encoded],
        input=encode_script(b"'ran'"),
        capture_output=True,
        env=powershell_environment(),
        timeout=120,
    )
    assert (done.returncode, done.stdout) == (1, b"")
    assert "PowerShell is in ConstrainedLanguage mode" in error_text(done.stderr)


def test_parameters_reach_the_program_and_are_no_part_of_its_text():
    program = "$P.file -eq \"it's`n`0$([char]0xe9)\"; $P.empty -eq ''; $MyInvocation.MyCommand.ScriptBlock.ToString()"
    done = subprocess.run(
        [pwsh(), *COMMAND.split()[1:]],
        input=encode_script(with_parameters(program, {"file": "it's\n\0\u00e9", "empty": ""})),
        capture_output=True,
        env=powershell_environment(),
        timeout=120,
    )
    assert done.stdout.decode().splitlines() == ["True", "True", program]


# Synthetic, in the shape that Windows PowerShell writes.
@pytest.mark.parametrize(
    ("stderr", "text"),
    [
        (b"plain\r\n", "plain"),
        (b'#< CLIXML\r\n<Objs><Obj S="progress"><AV>Preparing</AV></Obj></Objs>', ""),
        (
            b'before\r\n#< CLIXML\r\n<Objs Version="1.1"><S S="Error">a &lt; b_x000D__x000A_</S>'
            b'<S S="Error">At line:4 char:1_x000D__x000A_</S><S S="Error">+ throw $m_x000D__x000A_</S>'
            b'<S S="warning">no</S></Objs>between<Objs><S S="Error">_xD83D__xDE00_ _x005F_x0041_</S></Objs>',
            "before\na < b\nbetween\n\U0001f600 _x0041_",
        ),
        (b'#< CLIXML\r\n<Objs><S S="Error">cut sho', "cut sho"),
        (b"caf\xe9", "caf\ufffd"),
    ],
)
def test_error_text(stderr, text):
    assert error_text(stderr) == text
