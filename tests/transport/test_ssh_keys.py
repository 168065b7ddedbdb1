"""Keys, host keys and ssh_config: where `ssh HOST` works without a prompt, so must condorlint."""

import shutil
import subprocess

import pytest

from condorlint.transport.ssh import SshTransport, reasons
from condorlint.transport.ssh.keys import load_key
from tests.rig.calls import appears, failure, send
from tests.rig.keys import make_key, public_key
from tests.rig.sshd import Sshd, tethered


def works(transport, target):
    return send(transport, target).stdout == b"hello\n"


def write(path, text):
    path.write_text(text + "\n")
    return path


def authorized(server, key):
    with server.authorized_keys.open("a") as file:
        file.write(public_key(key) + "\n")
    return key


@pytest.fixture
def spied(ssh, tmp_path, monkeypatch):
    """A transport, and a function that lists the first argument of each run of the system's ssh."""
    log = write(tmp_path / "runs", "")
    write(tmp_path / "ssh", f'#!/bin/sh\necho "$1" >>{log}\nexec {shutil.which("ssh")} "$@"').chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    return SshTransport(), lambda: log.read_text().split()


@pytest.mark.parametrize("kind", ["rsa", "ecdsa"])
def test_kinds_of_key_in_awkward_paths(ssh, sshd, backend, kind, tmp_path):
    folder = tmp_path / "100% my keys"
    folder.mkdir()
    known = folder / "known hosts"
    shutil.copy(sshd.known_hosts, known)
    key = authorized(sshd, make_key(folder / "id", kind))
    assert works(ssh, sshd.target(key_file=key, known_hosts=known, ssh_backend=backend))


@pytest.mark.sshd
@pytest.mark.parametrize("kind", ["ed25519", "ecdsa"])
@pytest.mark.parametrize("comment_length", range(8))
def test_a_key_loads_whatever_its_padding(kind, comment_length, tmp_path):
    key = tmp_path / "id"
    subprocess.run(["ssh-keygen", "-qt", kind, "-N", "", "-C", "x" * comment_length, "-f", key], check=True)
    assert [each.get_base64() for each in load_key(key).keys] == [public_key(key).split()[1]]


@pytest.mark.parametrize("backend", ["auto", "paramiko", "openssh"])
def test_keys_that_cannot_log_in(ssh, sshd, backend, tmp_path):
    def reason(key):
        return failure(ssh, sshd.target(key_file=key, ssh_backend=backend))

    assert reason(make_key(tmp_path / "stranger")) == reasons.KEY_REJECTED
    assert "needs a passphrase" in reason(
        authorized(sshd, make_key(tmp_path / "locked", passphrase="sesame"))
    )
    write(tmp_path / "text", "no key").chmod(0o600)
    assert "not an Ed25519" in reason(tmp_path / "text")
    assert "No such file" in reason(tmp_path / "missing")


@pytest.mark.parametrize("names_the_key", [False, True])
def test_an_agent_holds_the_key(ssh, sshd, backend, names_the_key, tmp_path, monkeypatch):
    key = authorized(sshd, make_key(tmp_path / "id"))
    config = write(tmp_path / "config", f"IdentityFile {tmp_path}/none")
    socket = sshd.folder / "agent"
    agent = tethered("ssh-agent", "-D", "-a", socket, stdout=subprocess.DEVNULL)
    try:
        assert appears(socket)
        monkeypatch.setenv("SSH_AUTH_SOCK", str(socket))
        subprocess.run(["ssh-add", "-q", key], check=True)
        subprocess.run(["ssh-keygen", "-q", "-p", "-P", "", "-N", "sesame", "-f", key], check=True)
        target = sshd.target(key_file=key if names_the_key else None, ssh_config=config, ssh_backend=backend)
        assert works(ssh, target)
    finally:
        agent.communicate()


def test_a_user_certificate(ssh, backend, tmp_path):
    authority, key = make_key(tmp_path / "ca"), make_key(tmp_path / "id")
    with Sshd(config=f"TrustedUserCAKeys {authority}.pub") as server:
        subprocess.run(
            ["ssh-keygen", "-qs", authority, "-I", "x", "-n", server.user, f"{key}.pub"], check=True
        )
        assert works(ssh, server.target(key_file=key, ssh_backend=backend))


@pytest.mark.parametrize("backend", ["auto", "paramiko", "openssh"])
def test_host_keys_are_strict(ssh, sshd, backend, tmp_path):
    name, other = f"[{sshd.address}]:{sshd.port}", public_key(make_key(tmp_path / "other"))
    true = public_key(sshd.host_key)
    lax = write(tmp_path / "config", "StrictHostKeyChecking no")
    cases = {
        "": reasons.UNKNOWN_HOST_KEY,
        f"{name} {other}": reasons.CHANGED_HOST_KEY,
        f"{name} {true}\n@revoked * {true}": reasons.REVOKED_HOST_KEY,
    }
    for number, (text, expected) in enumerate(cases.items()):
        known = write(tmp_path / f"known{number}", text)
        options = {"known_hosts": known, "ssh_config": lax, "ssh_backend": backend}
        assert failure(ssh, sshd.target(**options)) == expected
        assert works(ssh, sshd.target(verify_host_key=False, **options))
        assert known.read_text() == text + "\n"


def test_a_changed_host_key_is_not_tried_again(spied, sshd, tmp_path):
    transport, runs = spied
    known = write(tmp_path / "known", f"[{sshd.address}]:{sshd.port} {public_key(make_key(tmp_path / 'k'))}")
    assert failure(transport, sshd.target(known_hosts=known)) == reasons.CHANGED_HOST_KEY
    assert set(runs()) == {"-G"}


def test_a_hashed_entry_for_the_servers_second_key(ssh, backend, tmp_path):
    second = make_key(tmp_path / "rsa", "rsa")
    with Sshd(config=f"HostKey {second}") as server:
        known = write(tmp_path / "known", f"[{server.address}]:{server.port} {public_key(second)}")
        subprocess.run(["ssh-keygen", "-qHf", known], check=True, capture_output=True)
        assert works(ssh, server.target(known_hosts=known, ssh_backend=backend))


def test_a_host_certificate_outranks_a_stale_entry(ssh, tmp_path):
    authority = make_key(tmp_path / "ca")
    server = Sshd(config="HostCertificate {folder}/host_key-cert.pub")
    subprocess.run(["ssh-keygen", "-qhs", authority, "-I", "x", f"{server.host_key}.pub"], check=True)
    stale = f"[{server.address}]:{server.port} {public_key(authority)}"
    known = write(tmp_path / "known", f"{stale}\n@cert-authority [127.*]:2222 {public_key(authority)}")
    with server:
        assert works(ssh, server.target(known_hosts=known))


def test_a_wildcard_in_known_hosts(ssh, sshd, tmp_path):
    known = write(tmp_path / "known", f"[127.*]:2222 {public_key(sshd.host_key)}")
    assert works(ssh, sshd.target(known_hosts=known))


def test_a_stock_ssh_config_costs_no_ssh_for_each_host(spied, sshd, tmp_path):
    transport, runs = spied
    write(tmp_path / "50-redhat.conf", "Match final all\n GSSAPIAuthentication yes\n ForwardX11Trusted yes")
    stock = f"Include {tmp_path}/*.conf\nHost *\n SendEnv LANG LC_*\n HashKnownHosts yes"
    config = write(tmp_path / "config", f"{stock}\nHost elsewhere\n ProxyCommand false")
    assert all(works(transport, sshd.target(index, ssh_config=config)) for index in range(5))
    assert runs() == ["-G", "-G"]


@pytest.mark.parametrize("header", ["Host {}", "Match originalhost {}"])
def test_included_aliases_reach_their_own_hosts(ssh, sshd, backend, header, tmp_path):
    aliases = {"one": sshd.addresses[1], "two": sshd.addresses[2]}
    hosts = "".join(f"{header.format(name)}\n HostName {address}\n" for name, address in aliases.items())
    common = f"Port {sshd.port}\nIdentityFile {sshd.key_file}\nUserKnownHostsFile {sshd.known_hosts}"
    config = write(tmp_path / "config", f"{common}\nInclude {write(tmp_path / 'hosts', hosts)}")
    unset = dict.fromkeys(["port", "user", "key_file", "known_hosts"])
    for name, address in aliases.items():
        target = sshd.target(address=name, ssh_config=config, ssh_backend=backend, **unset)
        assert send(ssh, target, "echo $SSH_CONNECTION").stdout.split()[2].decode() == address


def test_a_jump_host(ssh, sshd, tmp_path):
    with Sshd() as jump:
        config = write(
            tmp_path / "config",
            f"Host {sshd.addresses[1]}\n ProxyJump jump\n"
            f"Host jump\n HostName {jump.address}\n Port {jump.port}\n"
            f" IdentityFile {jump.key_file}\n UserKnownHostsFile {jump.known_hosts}",
        )
        assert works(ssh, sshd.target(0, ssh_config=config))
        assert "Accepted publickey" not in jump.log.read_text()
        assert works(ssh, sshd.target(1, ssh_config=config))
        assert "Accepted publickey" in jump.log.read_text()
        assert "system's ssh" in failure(ssh, sshd.target(1, ssh_config=config, ssh_backend="paramiko"))
        assert "jump host" in failure(ssh, sshd.target(1, ssh_config=config, port=2223))


def test_a_server_that_paramiko_cannot_talk_to(ssh):
    with Sshd(config="Ciphers chacha20-poly1305@openssh.com") as server:
        assert failure(ssh, server.target(ssh_backend="paramiko")) == reasons.NO_COMMON_ALGORITHM
        assert works(ssh, server.target())


def test_ssh_args_reach_the_systems_ssh(ssh, sshd, tmp_path):
    args = ("-o", f"UserKnownHostsFile={sshd.known_hosts}")
    assert works(ssh, sshd.target(known_hosts=tmp_path / "none", ssh_args=args))


def test_a_broken_ssh_config_is_named(ssh, sshd, backend, tmp_path):
    config = write(tmp_path / "config", "Prot 22")
    assert "line 1" in failure(ssh, sshd.target(ssh_config=config, ssh_backend=backend))


def test_paramiko_needs_no_ssh(sshd, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert works(SshTransport(), sshd.target(ssh_config=None))
