"""Passwords, sudo and login shells, on real accounts."""

import os
import re
from pathlib import Path

import pytest

from condorlint.model.inventory import Target
from condorlint.transport.ssh import reasons
from tests.rig.calls import failure, send
from tests.rig.keys import make_key


@pytest.fixture
def login(pool, backend):
    def target(user, **changes):
        ours = {"key_file": pool.key_file, "known_hosts": pool.known_hosts, "ssh_config": Path(os.devnull)}
        options = {"address": pool.address("ap"), "port": pool.port, "ssh_backend": backend, **ours}
        return Target("ap", user=user, **(options | changes))

    return target


@pytest.mark.parametrize("user", ["alice", "cshuser", "fishuser"])
def test_login_shells(ssh, login, user):
    assert send(ssh, login(user), "id -un").stdout == f"{user}\n".encode()
    assert "sudo wants a password" in failure(ssh, login(user, become=True))


def test_a_login_password(ssh, pool, login, tmp_path):
    stranger = make_key(tmp_path / "id")
    assert send(ssh, login("carol", key_file=stranger, password=pool.password), "id -un").stdout == b"carol\n"


@pytest.mark.parametrize("takes_plain_passwords", ["yes", "no"])
def test_a_wrong_password_is_tried_once(ssh, pool, login, takes_plain_passwords, tmp_path):
    options = [
        f"ListenAddress={pool.address('ap')}:2223",
        f"PasswordAuthentication={takes_plain_passwords}",
        *("KbdInteractiveAuthentication=yes", "UsePAM=yes", "PidFile=/run/once.pid", "LogLevel=VERBOSE"),
    ]
    pool.run(
        "ap",
        "/usr/sbin/sshd -f /dev/null -h /etc/ssh/lab_host_key -E /run/once.log -o " + " -o ".join(options),
    )

    def log():
        return pool.run("ap", "cat /run/once.log").stdout

    try:
        pool.wait_until(lambda: "listening" in log())
        second = {"port": 2223, "verify_host_key": False, "key_file": make_key(tmp_path / "id")}
        assert failure(ssh, login("carol", password="guess", **second)) == reasons.WRONG_PASSWORD
        assert send(ssh, login("carol", password=pool.password, **second)).stdout == b"hello\n"
        assert len(re.findall("Failed (password|keyboard)", log())) == 1
    finally:
        pool.run("ap", "kill $(cat /run/once.pid); rm /run/once.log")


def test_sudo_with_and_without_a_password(ssh, pool, login):
    for target in (login("bob", become=True), login("carol", become=True, become_password=pool.password)):
        output = send(ssh, target, "id -un")
        assert (output.stdout, output.stderr.strip()) == (b"root\n", b"")


def test_a_password_that_sudo_does_not_ask_for_is_never_sent(ssh, login):
    output = send(ssh, login("bob", become=True, become_password="echo leaked"), "timeout 0.5 cat; id -un")
    assert (output.stdout, output.stderr) == (b"root\n", b"")


def test_sudos_refusals(ssh, pool, login):
    assert "sudo wants a password" in failure(ssh, login("carol", become=True))
    assert "wrong sudo password" in failure(ssh, login("carol", become=True, become_password="guess"))
    with_password = login("carol", become=True, become_password=pool.password)
    for path, expected in (
        ("/etc/sudoers.d/lab", "not in sudoers"),
        ("/usr/bin/sudo", "sudo is not installed"),
    ):
        pool.run("ap", f"mv {path} /root/hidden")
        try:
            assert expected in failure(ssh, with_password)
        finally:
            pool.run("ap", f"mv /root/hidden {path}")
