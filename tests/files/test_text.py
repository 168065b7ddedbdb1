import pytest

from condorlint.files.text import decode_text, read_bytes
from condorlint.model.errors import InputError

TEXT = "hosts:\n  - zürich\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_every_way_of_saving_gives_the_same_text(encoding):
    assert decode_text(TEXT.encode(encoding), "f") == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [(TEXT.encode("latin-1"), "f:2: not valid UTF-8"), (TEXT.encode("utf-16")[:-1], "not valid UTF-16")],
)
def test_undecodable_text_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        decode_text(data, "f")


def test_an_unreadable_file_names_the_cause(tmp_path):
    (tmp_path / "large").write_bytes(b"x" * 101)
    for name, cause in {"absent": "no such file", ".": "folder", "large": "limit of 100 bytes"}.items():
        with pytest.raises(InputError, match=cause):
            read_bytes(tmp_path / name, 100)
