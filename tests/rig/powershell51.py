"""Check, with PowerShell 7's parser, that a script keeps to what Windows PowerShell 5.1 has."""

import subprocess
import tempfile
from pathlib import Path

from tests.rig.tools import pwsh
from tests.rig.winrm import powershell_environment


def problems_in(scripts):
    """For each script, its lines of `line: offending text`. One PowerShell process serves them all."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, str(index)) for index in range(len(scripts))]
        for file, script in zip(files, scripts, strict=True):
            file.write_text(script, encoding="utf-8")
        command = [pwsh(), "-NoProfile", "-NonInteractive", "-File", Path(__file__).with_name("check51.ps1")]
        done = subprocess.run(
            [*command, *files],
            capture_output=True,
            encoding="utf-8",
            env=powershell_environment(),
            timeout=300,
        )
    assert not done.stderr, done.stderr
    assert done.returncode == bool(done.stdout), done.stdout
    problems = [[] for _ in scripts]
    for line in done.stdout.splitlines():
        index, _, problem = line.partition(":")
        problems[int(index)].append(problem)
    return problems


def assert_powershell_51(script_text):
    assert script_text.isascii(), "Windows PowerShell reads a script without a byte order mark as ANSI"
    (problems,) = problems_in([script_text])
    assert not problems, "not in Windows PowerShell 5.1:\n" + "\n".join(problems)


def program_in(script):
    """The part of a script that PowerShell compiles."""
    return script.rpartition(b"\0")[2].decode()
