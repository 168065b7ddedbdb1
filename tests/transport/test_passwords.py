import pytest

from condorlint.model.inventory import Target
from condorlint.transport.base import TransportError
from condorlint.transport.passwords import become_password, login_password


def test_sources(monkeypatch):
    monkeypatch.setenv("LOGIN", " one ")
    target = Target("h", password_env="LOGIN", become_password="two")
    assert (login_password(target), become_password(target)) == (" one ", "two")
    assert login_password(Target("h")) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_loses_its_line_end_and_keeps_its_spaces(tmp_path, encoding):
    (tmp_path / "p").write_bytes("pä ss \r\n".encode(encoding))
    assert login_password(Target("h", password_file=tmp_path / "p")) == "pä ss "


def test_an_unset_variable_is_named(monkeypatch):
    monkeypatch.delenv("SUDO_SECRET", raising=False)
    with pytest.raises(TransportError, match=r"SUDO_SECRET \(become_password_env\) is not set"):
        become_password(Target("h", become_password_env="SUDO_SECRET"))


@pytest.mark.parametrize(("data", "cause"), [(None, "no such file"), (b"\n", "empty"), (b"a\nb", "several")])
def test_a_bad_file_is_named(tmp_path, data, cause):
    if data:
        (tmp_path / "secret").write_bytes(data)
    with pytest.raises(TransportError, match=f"password_file .*secret: .*{cause}"):
        login_password(Target("h", password_file=tmp_path / "secret"))
