"""Small synthetic files that would unpack to gigabytes."""

import gzip
import json
import subprocess
import sys

import pytest

HEADER = {"kind": "condorlint-snapshot", "format": 1, "hosts": 100_000, "policy": {}, "omitted": {}}
MEGA = 1024 * 1024


def packed(text, times=1):
    """Gzip members follow each other, so a bomb is quick to make."""
    return gzip.compress(text.encode(), 6) * times


def hosts_with(rows, count, **fields):
    lines = (
        json.dumps((rows if n == 0 else {}) | {"host": {"name": f"h{n}", **fields}}) for n in range(count)
    )
    return packed("\n".join(lines) + "\n")


def huge_layer():
    rows = {"settings": [[f"K{n}", None] for n in range(50_000)], "layers": [list(range(50_000))]}
    return hosts_with(rows, 100, views={f"V{n}": [0, 0, 0, "TOOL", None] for n in range(100)})


BOMBS = {
    "one endless line": (lambda: packed(" " * MEGA, 2000), "may unpack to"),
    "empty lists": (lambda: packed("[") + packed("[]," * MEGA, 40), "a host may have"),
    "table rows": (
        lambda: b"".join(
            packed(f'{{"host":{{"name":"h{n}"}},"names":[') + packed("[]," * 100_000, 5) + packed("[]]}\n")
            for n in range(50)
        ),
        "expands to far more",
    ),
    "tiny lines": (lambda: packed("{}\n" * MEGA, 100), "damaged"),
    "tiny hosts": (lambda: hosts_with({}, 100_001), "holds more"),
    "huge layers": (huge_layer, "expands to far more"),
    "deep": (lambda: packed("[" * 500_000 + "\n"), "nested too deeply"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_refused_within_a_gigabyte(bomb, tmp_path):
    make, cause = BOMBS[bomb]
    (tmp_path / "file").write_bytes(packed(json.dumps(HEADER) + "\n") + make())
    command = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "-", sys.executable, "-m", "condorlint"]
    done = subprocess.run([*command, "check", tmp_path / "file"], capture_output=True, text=True, timeout=200)
    assert done.returncode == 2
    assert cause in done.stderr
