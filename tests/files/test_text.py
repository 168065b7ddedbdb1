import pytest

from condorlint.files.text import read_text
from condorlint.model.errors import InputError

TEXT = "hosts:\n  - zürich\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_every_way_of_saving_gives_the_same_text(tmp_path, encoding, newline):
    (tmp_path / "f").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "f") == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TEXT.encode("latin-1"), "f:2: not valid UTF-8"),
        (TEXT.encode("utf-16")[:-1], "not valid UTF-16"),
        (b"abcdefgh\0", "not a text file"),
        (b"x" * 101, "limit of 100 bytes"),
    ],
)
def test_unreadable_text_names_the_cause(tmp_path, data, cause):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "f", limit=100)


def test_no_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_text(tmp_path / "f")
    with pytest.raises(InputError, match="folder"):
        read_text(tmp_path)
