import signal
import time

import pytest

from tests.rig.interrupting import hanging_config, interrupted_check, is_alive
from tests.rig.ssh_pool import host_entries
from tests.rig.sshd import Sshd
from tests.rig.winrm import WinRmServer


def survivors(pids):
    """The probe's own time limit would end them only after 30 s."""
    deadline = time.monotonic() + 15
    while (alive := list(filter(is_alive, pids))) and time.monotonic() < deadline:
        time.sleep(0.1)
    return alive


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_stays_on_the_hosts(tmp_path, number):
    config = hanging_config(tmp_path)
    with Sshd(hosts=3) as sshd:
        by_paramiko, by_openssh, local = host_entries(sshd, tmp_path, 3, lambda _: config).values()
        hosts = {
            "a": by_paramiko | {"ssh_backend": "paramiko"},
            "b": by_openssh | {"ssh_backend": "openssh"},
            "c": {
                "connection": "local",
                "root_config": local["root_config"],
                "condor_bin": local["condor_bin"],
            },
        }
        result, _, pids = interrupted_check(tmp_path, hosts, number)
        assert survivors(pids) == []
    if number != signal.SIGKILL:
        assert (result.returncode, result.stdout, result.stderr.strip()) == (
            130,
            "",
            "condorlint: interrupted",
        )


def test_no_winrm_shell_stays(tmp_path):
    config = hanging_config(tmp_path)
    with Sshd() as sshd, WinRmServer() as server:
        (entry,) = host_entries(sshd, tmp_path, 1, lambda _: config).values()
        paths = {key: entry[key] for key in ("root_config", "condor_bin")}
        result, _, pids = interrupted_check(tmp_path, {"win": server.inventory_entry() | paths})
        assert (result.returncode, bool(server.open_shells), survivors(pids)) == (130, False, [])
