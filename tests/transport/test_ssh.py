"""Both backends against real sshd and against hosts that misbehave."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from condorlint.transport.base import Dialect
from condorlint.transport.ssh import reasons
from tests.rig import bad_hosts
from tests.rig.bad_hosts import BadHost
from tests.rig.calls import appears, failure, send, waits_for_end_of_input
from tests.rig.keys import public_key
from tests.rig.sshd import Sshd


def test_returns_both_streams_and_the_status(ssh, sshd, backend):
    output = send(ssh, sshd.target(ssh_backend=backend), r"printf 'a\377'; echo b >&2; exit 7")
    assert (output.stdout, output.stderr, output.status) == (b"a\xff", b"b\n", 7)
    assert output.dialect is Dialect.POSIX


def test_the_hosts_clock_is_read_between_the_two_times(ssh, sshd, backend):
    output = send(ssh, sshd.target(ssh_backend=backend), "date +%s.%N")
    assert output.sent_at <= float(output.stdout) <= output.answered_at


def test_streams_larger_than_the_window_do_not_deadlock(ssh, sshd, backend):
    body = "#" * 3_000_000 + "\nhead -c 3000000 /dev/zero >&2; head -c 3000000 /dev/zero"
    output = send(ssh, sshd.target(ssh_backend=backend), body)
    assert len(output.stdout) == len(output.stderr) == 3_000_000


def test_many_hosts_at_once_get_their_own_answers(ssh, sshd):
    def address(index):
        return send(ssh, sshd.target(index), "echo $SSH_CONNECTION").stdout.split()[2].decode()

    with ThreadPoolExecutor(20) as threads:
        assert list(threads.map(address, range(20))) == sshd.addresses


@pytest.mark.parametrize("shell", ["bash", "csh", "fish"])
def test_login_shells_and_their_noise(ssh, backend, shell):
    with Sshd(shell=shell, noise=bad_hosts.SHELL_NOISE, config="Banner {folder}/known_hosts") as server:
        assert send(ssh, server.target(ssh_backend=backend)).stdout == b"hello\n"


def test_a_time_out_ends_the_scripts_input(ssh, sshd, backend, tmp_path):
    reason = failure(ssh, sshd.target(ssh_backend=backend), waits_for_end_of_input(tmp_path), seconds=5)
    assert reason.startswith("timed out after 5 s: the host began to answer")
    assert appears(tmp_path / "stopped")


def test_abort_ends_calls_and_refuses_new_ones(ssh, sshd, backend, tmp_path):
    target = sshd.target(ssh_backend=backend)
    with ThreadPoolExecutor() as threads, BadHost(bad_hosts.silent) as bad:
        stuck = threads.submit(
            failure, ssh, sshd.target(address=bad.address, port=bad.port, ssh_backend=backend)
        )
        running = threads.submit(failure, ssh, target, waits_for_end_of_input(tmp_path))
        assert appears(tmp_path / "started")
        ssh.abort()
        assert stuck.result() == running.result() == failure(ssh, target) == "interrupted"
    assert appears(tmp_path / "stopped")


@pytest.mark.parametrize(
    ("behaviour", "seconds", "expected"),
    [
        (None, 60, reasons.REFUSED),
        (bad_hosts.closes_at_once, 60, reasons.CLOSED_BEFORE_LOGIN),
        (bad_hosts.closes_after_banner, 60, reasons.CLOSED_BEFORE_LOGIN),
        (bad_hosts.floods, 60, reasons.NOT_SSH),
        (bad_hosts.silent, 4, "sent no SSH banner"),
        (bad_hosts.stalls_after_banner, 2, "timed out after 2 s: the login did not finish"),
        (bad_hosts.drips, 2, "timed out after 2 s: the login did not finish"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_each_bad_host_has_its_reason(ssh, sshd, backend, behaviour, seconds, expected, capfd, caplog):
    with BadHost(behaviour) as bad:
        target = sshd.target(address=bad.address, port=bad.port, ssh_backend=backend)
        assert expected in failure(ssh, target, seconds=seconds)
    assert not capfd.readouterr().err
    assert not caplog.records


def test_a_web_server_is_named_as_no_ssh_server(ssh, sshd):
    with BadHost(bad_hosts.speaks_http) as bad:
        assert failure(ssh, sshd.target(address=bad.address, port=bad.port)) == reasons.NOT_SSH


def test_a_connection_cut_half_way_is_no_reply(ssh, sshd, backend, tmp_path):
    with BadHost(bad_hosts.relay(sshd.address, sshd.port, after=100_000)) as bad:
        known = tmp_path / "known_hosts"
        known.write_text(f"[{bad.address}]:{bad.port} {public_key(sshd.host_key)}\n")
        target = sshd.target(address=bad.address, port=bad.port, known_hosts=known, ssh_backend=backend)
        assert failure(ssh, target, "head -c 1000000 /dev/zero") == reasons.CLOSED_EARLY


def test_a_killed_script_is_no_reply(ssh, sshd, backend):
    assert failure(ssh, sshd.target(ssh_backend=backend), "echo half; kill -9 $$") == reasons.CLOSED_EARLY


@pytest.mark.parametrize(
    ("noise", "expected"),
    [
        (bad_hosts.PRINTS_ENDLESSLY, "more than the limit of 1,000,000 bytes"),
        (bad_hosts.NO_LOGIN_SHELL, "could not start sh (This account is currently not available.)"),
        (r"printf '\033[2Jgone'; exit 1", "(?[2Jgone)"),
    ],
)
def test_faults_after_the_login(ssh, backend, noise, expected):
    with Sshd(noise=noise) as server:
        assert expected in failure(ssh, server.target(ssh_backend=backend), max_bytes=1_000_000)


def test_a_name_that_does_not_resolve(ssh, sshd, backend):
    # The label is too long for DNS, so no query leaves the machine.
    assert (
        failure(ssh, sshd.target(address="x" * 70 + ".invalid", ssh_backend=backend)) == reasons.NO_SUCH_NAME
    )


def test_the_deadline_covers_name_look_up(ssh, sshd, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: released.wait() and [])
    reason = failure(ssh, sshd.target(), seconds=2)
    released.set()
    assert reason.endswith(reasons.NO_NAME_SERVICE)


@pytest.mark.parametrize("key", ["address", "user"])
@pytest.mark.parametrize("value", ["-oProxyCommand=false", "a;b", "$(id)", "a\nb"])
def test_no_name_becomes_an_option_or_a_command(ssh, sshd, backend, key, value):
    assert " is not a " in failure(ssh, sshd.target(ssh_backend=backend, **{key: value}))


@pytest.mark.parametrize("declared", ["windows", None])
@pytest.mark.powershell
def test_a_windows_host_gets_powershell(ssh, backend, declared):
    with Sshd(windows=True) as server:
        output = send(ssh, server.target(os=declared, ssh_backend=backend), "6 * 7")
    assert (output.stdout.strip(), output.dialect) == (b"42", Dialect.POWERSHELL)


@pytest.mark.powershell
def test_the_banner_of_windows_outranks_an_installed_sh(ssh):
    with Sshd(
        windows=True, config="VersionAddendum OpenSSH_for_Windows_9.5", noise="PATH=$PATH:/bin"
    ) as server:
        assert send(ssh, server.target(), "6 * 7").dialect is Dialect.POWERSHELL


def test_every_lack_of_descriptors_is_the_controllers_fault(sshd, backend):
    program = f"""
import resource
from pathlib import PosixPath
from condorlint.model.inventory import Target
from condorlint.transport.base import ControllerBusy, Limits
from condorlint.transport.ssh import SshTransport
transport = SshTransport()
hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
def attempt(limit):
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    try:
        transport.run({sshd.target(ssh_backend=backend)!r}, lambda _: b"exit\\n", Limits(60, 1000))
    except ControllerBusy:
        return False
    return True
for warm in (False, True):
    print(next(limit for limit in range(3, 30) if attempt(limit)) > 3)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True\nTrue\n"
