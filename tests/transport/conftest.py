import pytest

from condorlint.transport.ssh import SshTransport
from tests.rig.sshd import Sshd


@pytest.fixture
def ssh(monkeypatch):
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    return SshTransport()


@pytest.fixture(params=["paramiko", "openssh"])
def backend(request):
    return request.param


@pytest.fixture(scope="module")
def sshd():
    with Sshd(hosts=20) as server:
        yield server
