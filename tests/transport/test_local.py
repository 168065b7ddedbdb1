import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

import pytest

from condorlint.model.inventory import Target
from condorlint.transport import process
from condorlint.transport.attempts import Attempt
from condorlint.transport.base import Dialect, Limits
from condorlint.transport.local import LocalTransport
from tests.rig.calls import appears, failure, send, waits_for_end_of_input
from tests.rig.tools import pwsh

HERE = Target("here", connection="local")


def test_returns_both_streams_and_the_status():
    output = send(LocalTransport(), HERE, r"printf 'a\377'; echo b >&2; exit 7")
    assert (output.stdout, output.stderr, output.status) == (b"a\xff", b"b\n", 7)


def test_a_time_out_ends_the_scripts_input(tmp_path):
    assert "timed out after 2 s" in failure(
        LocalTransport(), HERE, waits_for_end_of_input(tmp_path), seconds=2
    )
    assert appears(tmp_path / "stopped")


def test_a_script_that_ignores_end_of_input_is_killed(tmp_path):
    failure(LocalTransport(), HERE, f"echo $$ >{tmp_path}/pid; exec sleep 600", seconds=2)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_child_that_watches_the_input_does_not_hold_the_call():
    assert send(LocalTransport(), HERE, "exec 3<&0; (read -r _ <&3) & echo done").stdout == b"done\n"


def test_a_child_that_holds_the_output_open_does_not_hold_the_call(monkeypatch):
    monkeypatch.setattr(process, "TICK", 0.01)
    child = int(send(LocalTransport(), HERE, "sleep 600 & echo $!").stdout)
    os.kill(child, 9)


def test_output_is_whole_however_late_its_reader_gets_a_turn(monkeypatch):
    """On a busy controller, the program ends long before the thread that reads its pipe runs again."""
    turn, drain = threading.Event(), process.Process._drain
    monkeypatch.setattr(process.Process, "_drain", lambda *arguments: turn.wait() and drain(*arguments))
    monkeypatch.setattr(process, "TICK", 0.001)
    with closing(process.Process(["echo", "whole"], Attempt(Limits(60, 1000), Future()))) as program:
        assert program._ends_within(30)
        early = [program.read() for _ in range(50)]
        turn.set()
        assert None not in early
        assert b"".join(stdout for stdout, _ in iter(program.read, None)) == b"whole\n"


def test_abort_ends_calls_and_refuses_new_ones(tmp_path):
    transport = LocalTransport()
    with ThreadPoolExecutor() as threads:
        reason = threads.submit(failure, transport, HERE, waits_for_end_of_input(tmp_path))
        assert appears(tmp_path / "started")
        transport.abort()
    assert reason.result() == failure(transport, HERE) == "interrupted"
    assert appears(tmp_path / "stopped")


def test_output_is_capped():
    assert "limit of 100,000 bytes" in failure(LocalTransport(), HERE, "yes", max_bytes=100_000)


def test_a_killed_script_is_no_reply():
    assert "killed by signal 9" in failure(LocalTransport(), HERE, "echo half; kill -9 $$")


def test_a_windows_host_gets_powershell(tmp_path, monkeypatch):
    (tmp_path / "powershell").write_text(f'#!/bin/sh\nexec "{pwsh()}" "$@"\n')
    (tmp_path / "powershell").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    output = send(LocalTransport(), Target("here", os="windows"), "6 * 7")
    assert (output.stdout.strip(), output.dialect) == (b"42", Dialect.POWERSHELL)


def test_become_without_sudo(tmp_path, monkeypatch):
    (tmp_path / "env").symlink_to(shutil.which("env"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "sudo is not installed" in failure(LocalTransport(), Target("here", become=True))


def test_a_lack_of_descriptors_is_the_controllers_fault():
    program = """
import resource
from condorlint.model.inventory import Target
from condorlint.transport.base import Limits
from condorlint.transport.local import LocalTransport
resource.setrlimit(resource.RLIMIT_NOFILE, (5, 5))
try:
    LocalTransport().run(Target("here"), lambda _: b"exit\\n", Limits(60, 1000))
except Exception as error:
    print(type(error).__name__)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "ControllerBusy\n"
