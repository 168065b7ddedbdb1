"""Configurations that hang, print without end or leave processes, and hosts with other shells and tools."""

import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from condorlint.collect.live.host_reader import HostReader
from condorlint.collect.live.reply import BadReply, Reply
from condorlint.collect.live.script import Probe
from condorlint.collect.options import CollectOptions
from condorlint.model.inventory import Target
from condorlint.transport.base import Dialect, Limits, Output, TransportError
from condorlint.transport.local import LocalTransport
from condorlint.transport.memory import MemoryLimit
from tests.rig.local_host import collect_local, collect_one, write_config
from tests.rig.tools import condor_bin, unavailable
from tests.rig.winrm import WinRmServer

CYCLES = """DAEMON_LIST = MASTER STARTD
if $(IsStartd)
  A = $(B)
  B = $(A)
endif
C = $CHOICE(0,D)
D = $(C)
E = $SUBSTR(E,1)
"""


@pytest.fixture(params=["sh", "powershell"])
def collect(request):
    if request.param == "sh":
        yield collect_local
        return
    with WinRmServer() as server:
        yield lambda root, **options: collect_one(
            server.target("here", condor_bin=str(condor_bin()), root_config=str(root)), **options
        )


def with_program(folder, body, more=""):
    return write_config(folder, f"include command : {folder}/program\n{more}", program=f"#!/bin/sh\n{body}\n")


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def unexpanded(view):
    return {setting.name for setting in view if setting.expanded is None}


def test_cycles_in_a_branch_or_a_function_cost_only_those_values(collect, tmp_path):
    host = collect(write_config(tmp_path, CYCLES), timeout=48)
    assert (host.failure, host.gaps) == (None, ())
    assert unexpanded(host.config) == {"C", "D", "E"}
    assert unexpanded(host.seen_by("STARTD")) == {"A", "B", "C", "D", "E"}


def test_a_child_that_a_program_leaves_is_not_waited_for_and_is_ended(tmp_path):
    host = collect_local(
        with_program(tmp_path, f"sleep 600 >/dev/null &\necho $! >>{tmp_path}/pids\necho K=v")
    )
    assert (host.gaps, host.config["K"].value) == ((), "v")
    assert not any(map(is_running, (tmp_path / "pids").read_text().split()))


@pytest.mark.parametrize("body", ["yes >&2", "yes K=v", "yes | tr -d '\\n'"])
def test_a_program_that_prints_without_end_is_a_gap(collect, body, tmp_path):
    host = collect(with_program(tmp_path, body), timeout=24)
    assert (host.failure, host.config_error) == (None, None)
    assert "the configuration did not load" in host.gaps[0].reason


def test_slow_calls_together_fit_the_deadline(collect, tmp_path):
    root = with_program(
        tmp_path, "sleep 2; echo K=v", "DAEMON_LIST = MASTER STARTD SCHEDD COLLECTOR NEGOTIATOR\n"
    )
    host = collect(root, timeout=24)
    assert host.failure is None
    assert "in time" in host.gaps[0].reason
    assert "include command" in host.sources[0].text


@pytest.mark.parametrize(
    ("shell", "awk"),
    [("bash", "gawk"), ("dash", "mawk"), ("dash", "original-awk"), ("busybox", "busybox")],
)
@pytest.mark.awks
def test_other_shells_and_awks_without_timeout_ps_or_ip(shell, awk, tmp_path):
    if not (shutil.which(shell) and shutil.which(awk)):
        unavailable(f"{shell} or {awk} is not installed: run scripts/test")
    tools = tmp_path / "tools"
    tools.mkdir()
    plain = "date uname id tail tr env sed head stat cat sleep df ls grep sha256sum setsid".split()
    for name, program in {"sh": shell, "awk": awk, **{name: name for name in plain}}.items():
        (tools / name).symlink_to(shutil.which(program))
    folder = tmp_path / "caf\udce9 a"
    folder.mkdir()
    (folder / "root").write_text(
        "DAEMON_LIST = MASTER STARTD\nA = $(B)\nB = $(A)\nI = $INT(S)\nS = x\nLOG = /nowhere\n"
    )
    probe = Probe(CollectOptions(), str(condor_bin()), str(folder / "root"), watch_stdin=False)
    script = probe.script(Dialect.POSIX).replace(b":/usr/bin:/bin:/usr/local/bin:/usr/sbin:/sbin", b"")
    done = subprocess.run([tools / "sh"], input=script, env={"PATH": tools}, capture_output=True, timeout=200)
    host = HostReader().read(Target("here"), probe, Output(done.stdout, done.stderr, 0, Dialect.POSIX, 0, 0))
    assert (host.failure, host.gaps, done.stderr) == (None, (), b"")
    assert unexpanded(host.seen_by("STARTD")) == {"A", "B", "I"}
    assert host.files[str(folder / "root")].size == len(host.sources[0].text)


@pytest.mark.parametrize(
    ("start", "piece", "count", "cause"),
    [
        (b"", b"\nN x \n", 30_000, "parts"),
        (b"", b"\nN daemon A\n", 1000, "daemons"),
        (b"N access \n", b"r a\n", 1_100_000, "lines"),
        (b"N queue S\n", b"a = 1\n\n", 300_000, "ads"),
    ],
)
def test_a_reply_of_very_many_small_things_is_refused(start, piece, count, cause):
    with pytest.raises(BadReply, match=f"limit of [0-9,]+ {cause}"):
        Reply(start + piece * count + b"\nN end \n", "N", Dialect.POSIX)


def test_the_limit_counts_what_came_before_the_script():
    with pytest.raises(TransportError, match="more than the limit"):
        LocalTransport().run(
            Target("here", "local"), lambda _: b"exec head -c 995 /dev/zero\n", Limits(60, 1000)
        )


def test_a_large_reply_waits_while_the_allowance_is_used_up():
    def must_not_wait():
        raise AssertionError

    allowance, waits = MemoryLimit(total=100, small=10), threading.Event()
    allowance.hold("largest", 500, must_not_wait)
    allowance.hold("small", 10, must_not_wait)
    second = threading.Thread(target=allowance.hold, args=("second", 50, waits.set), daemon=True)
    second.start()
    assert waits.wait(30)
    assert second.is_alive()
    allowance.release("largest")
    second.join(30)
    assert not second.is_alive()
