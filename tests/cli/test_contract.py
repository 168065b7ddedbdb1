"""Exit codes, output and the small commands."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from condorlint import __version__, cli
from condorlint.files.packaged import schema_file
from tests.rig.cli import condorlint, report_of

DEMO = Path(__file__).parents[2] / "inventories" / "demo.yml"
COMMAND = [sys.executable, "-m", "condorlint"]


def on_a_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    env = (
        {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        | {"TERM": "xterm"}
        | variables
    )
    with (
        subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=theirs, stderr=theirs, env=env),
        open(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        try:
            while chunk := screen.read(65536):
                shown += chunk
        except OSError:
            pass
    return shown.decode()


def test_the_demo_shows_the_headline_faults_and_nothing_else():
    code, report = report_of("check", DEMO)
    assert (
        code,
        {(each["rule"], *each["affected"]) for each in report["findings"] if each["severity"] != "info"},
    ) == (
        1,
        {
            ("localcredd-drift", "ep1.pool.test"),
            ("config-from-program", "ep1.pool.test"),
            ("uid-domain-mismatch", "ep2.pool.test"),
            ("queued-jobs-stranded", "ep1.pool.test", "ep2.pool.test"),
            (
                "encrypt-execute-without-runas-owner",
                "win01.example.org",
                "win02.example.org",
                "win03.example.org",
            ),
        },
    )
    jsonschema.validate(report, json.loads(schema_file("report").read_text()))
    assert report == report_of("check", DEMO, env={"PYTHONHASHSEED": "7"})[1]


def test_text_folds_hosts_and_marks_synthetic_ones():
    result = condorlint("check", DEMO)
    assert "encrypt-execute-without-runas-owner  win[01-03].example.org (3 of 9)" in result.stdout
    assert "/etc/condor/config.d/50-site.conf:2" in result.stdout
    assert "Synthetic data" in result.stdout
    assert ("\x1b" in result.stdout, result.stderr) == (False, "")


def test_a_terminal_gets_colour_and_progress_unless_no_color_is_set():
    shown = on_a_terminal("check", DEMO)
    assert "\x1b[31m" in shown
    assert "Reading hosts" in shown
    assert "\x1b[31m" not in on_a_terminal("check", DEMO, NO_COLOR="1")


def test_output_goes_to_a_file_and_the_format_does_not_change_the_exit_code(tmp_path):
    result = condorlint("check", DEMO, "--format", "json", "--output", tmp_path / "out")
    assert (result.returncode, result.stdout) == (1, "")
    assert json.loads((tmp_path / "out").read_text())["schema"] == 1


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, "check", DEMO], stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chek"], "did you mean 'check'"),
        (["check"], "SOURCE"),
        (["check", "absent.yml"], "absent.yml"),
        (["check", DEMO, "--limit", "nobody"], "matches no host"),
        (["check", DEMO, "--allow-incomplete", "some"], "--allow-incomplete"),
        (["check", DEMO, "--target-version", "next"], "not an HTCondor version"),
        (["check", DEMO, "--output", "absent/report"], "cannot write"),
        (["collect", DEMO, "-o", DEMO], "is the inventory"),
        (["explain", "uid-domain-mismach"], "did you mean 'uid-domain-mismatch'"),
    ],
)
def test_bad_usage_is_exit_2_with_its_cause(arguments, cause, tmp_path):
    result = condorlint(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_bug_is_exit_4(monkeypatch, capsys):
    monkeypatch.setattr("condorlint.cli.commands.check.judge", lambda *_: 1 / 0)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert cli.main(["check", str(DEMO)]) == 4
    assert "a bug in condorlint" in capsys.readouterr().err


def test_a_value_cannot_steer_the_terminal(make_pool):
    result = condorlint(
        "check", make_pool({"a": "DAEMON_LIST = MASTER STARTD\nSTART = (\x1b[2J\x9b\u202e\n"})
    )
    assert "\\x1b[2J\\x9b\\u202e" in result.stdout
    assert not set("\x1b\x9b\u202e") & set(result.stdout)


@pytest.mark.parametrize("name", cli.cli.list_commands(None))
def test_each_command_loads_in_a_new_interpreter(name):
    assert condorlint(name, "--help", env={}).stdout.startswith(f"Usage: condorlint {name}")


def test_version_rules_and_explain():
    assert condorlint("--version").stdout == f"condorlint {__version__}\n"
    listed = json.loads(condorlint("rules", "--format", "json").stdout)
    assert len(listed) >= 100
    assert condorlint("rules").stdout.count("\n") == len(listed) + 2
    explained = condorlint("explain", "UID-DOMAIN-MISMATCH").stdout
    assert all(word in explained for word in ("Fix:", "Fires:", "Quiet:", "UID_DOMAIN"))


def test_bash_completes_commands_and_rules(tmp_path):
    (tmp_path / "completion").write_text(condorlint("completion", "bash").stdout)
    script = (
        f"source {tmp_path}/completion; COMP_WORDS=(condorlint $1 $2); COMP_CWORD=$#; "
        '_condorlint_completion condorlint; echo "${COMPREPLY[@]}"'
    )
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def completed(*words):
        return subprocess.run(
            ["bash", "-c", script, "bash", *words], capture_output=True, text=True, env=env
        ).stdout.split()

    assert completed("expl") == ["explain"]
    assert completed("explain", "uid-domain-mi") == ["uid-domain-mismatch"]
