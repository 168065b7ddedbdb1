"""What ssh_config forbids is not used, whichever backend connects."""

import subprocess

import pytest

from condorlint.transport.ssh import reasons
from tests.rig.calls import failure, send
from tests.rig.keys import public_key
from tests.rig.sshd import Sshd

NARROW = "Ciphers aes128-ctr,aes256-ctr\nMACs hmac-sha2-256,hmac-sha2-512\nKexAlgorithms ecdh-sha2-nistp256"


@pytest.fixture(scope="module")
def server():
    with Sshd(config=f"{NARROW}\nLogLevel DEBUG1") as server:
        yield server


@pytest.fixture(scope="module")
def rsa_key(tmp_path_factory):
    path = tmp_path_factory.mktemp("rsa") / "id"
    subprocess.run(["ssh-keygen", "-qt", "rsa", "-b", "2048", "-N", "", "-f", path], check=True)
    return path


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "config").write_text(text + "\n")
        return tmp_path / "config"

    return write


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Ciphers aes256-gcm@openssh.com", "no algorithm"),
        ("Ciphers chacha20-poly1305@openssh.com", "no algorithm"),
        ("MACs -hmac-sha2-256,hmac-sha2-512", "no algorithm"),
        ("KexAlgorithms -ecdh-*", "no algorithm"),
        ("HostKeyAlgorithms rsa-sha2-512", "no algorithm"),
        ("PubkeyAcceptedAlgorithms -ssh-ed25519", reasons.KEY_REJECTED),
    ],
)
def test_a_forbidden_algorithm_is_not_used(ssh, server, backend, config, line, reason):
    assert reason in failure(ssh, server.target(ssh_config=config(line), ssh_backend=backend))


def test_the_allowed_algorithms_are_negotiated(ssh, server, backend, config):
    before = len(server.log.read_text())
    send(ssh, server.target(ssh_config=config("Ciphers aes256-ctr\nMACs hmac-sha2-512"), ssh_backend=backend))
    assert "cipher: aes256-ctr MAC: hmac-sha2-512" in server.log.read_text()[before:]


def test_an_rsa_login_key(ssh, backend, config, rsa_key):
    with Sshd(config="LogLevel DEBUG2") as server:
        server.authorized_keys.write_text(public_key(rsa_key))
        target = server.target(
            key_file=rsa_key, ssh_config=config("RequiredRSASize 3072"), ssh_backend=backend
        )
        assert failure(ssh, target) == reasons.KEY_REJECTED
        config("RequiredRSASize 2048\nPubkeyAcceptedAlgorithms rsa-sha2-256")
        assert send(type(ssh)(), target).stdout == b"hello\n"
        assert "pkalg rsa-sha2-256" in server.log.read_text()


def test_a_short_rsa_host_key_is_refused(ssh, backend, config, rsa_key):
    with Sshd(config=f"HostKey {rsa_key}\nHostKeyAlgorithms rsa-sha2-512") as server:
        server.known_hosts.write_text(f"[{server.address}]:{server.port} {public_key(rsa_key)}")
        target = server.target(ssh_config=config("RequiredRSASize 3072"), ssh_backend=backend)
        assert failure(ssh, target) == reasons.SHORT_HOST_KEY


def test_a_list_of_revoked_host_keys_is_never_ignored(ssh, server, config):
    revoking = config(f"RevokedHostKeys {server.host_key}.pub")
    assert failure(ssh, server.target(ssh_config=revoking)) == reasons.REVOKED_HOST_KEY
    assert "RevokedHostKeys" in failure(ssh, server.target(ssh_config=revoking, ssh_backend="paramiko"))
