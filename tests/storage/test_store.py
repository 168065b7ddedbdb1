import gzip
import json
from dataclasses import asdict, replace

import jsonschema
import pytest

from condorlint.files.packaged import schema_file
from condorlint.model.errors import InputError
from condorlint.model.host import Host
from condorlint.model.pool import Snapshot
from condorlint.storage import merge, read_snapshot, write_snapshot
from condorlint.storage.snapshot_file import encode_snapshot
from tests.rig.example_pool import example_snapshot

EXAMPLE = {
    "hosts": {
        # No other test has these trees, so they are evaluated in one run and share their defaults.
        "cm": "STORED = 1\n",
        "ap": {"config": "STORED = 1\n", "live": {"SCHEDD": {"jobs": [{}]}}},
        "ep": {"config": "A = caf\xe9\nSTARTD.B = 1\n", "encoding": "latin-1"},
    },
    "inventory": {
        "expect": [{"knob": "A", "one_of": ["24.10", "b"]}],
        "rules": {"config-parse-error": "info"},
        "waivers": [{"rule": "config-parse-error", "reason": "r", "expires": "2030-01-02"}],
    },
}


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return example_snapshot(EXAMPLE, tmp_path_factory.mktemp("pool"))


def comparable(host):
    return asdict(replace(host, views={})), {
        name: (view.subsystem, set(view)) for name, view in host.views.items()
    }


def test_everything_comes_back(snapshot, tmp_path):
    write_snapshot(tmp_path / "file", snapshot)
    again = read_snapshot(tmp_path / "file")
    assert list(map(comparable, again.hosts)) == list(map(comparable, snapshot.hosts))
    assert again.policy == snapshot.policy
    assert again.hosts[2].config["A"].raw == "caf\udce9"
    assert again.hosts[0].config.defaults is again.hosts[1].config.defaults
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_each_line_fits_the_published_schema(snapshot):
    validator = jsonschema.Draft202012Validator(json.loads(schema_file("snapshot").read_text()))
    lines = gzip.decompress(encode_snapshot(snapshot)).splitlines()
    assert [validator.is_valid(json.loads(line)) for line in lines] == [True] * 4
    assert not validator.is_valid({"host": {"name": 1}})


def edited(change):
    return lambda data: gzip.compress(change(gzip.decompress(data)))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-20], "cut off"),
        (lambda data: b"hosts: [a]", "not a condorlint snapshot; `condorlint collect`"),
        (lambda data: gzip.compress(b"something else"), "not a condorlint snapshot"),
        (edited(lambda text: text.replace(b'"format":2', b'"format":3')), "newer condorlint"),
        (edited(lambda text: text[: text.rindex(b"\n", 0, -1) + 1]), "should hold 3 hosts and holds 2"),
        (edited(lambda text: text.replace(b'"os":"linux"', b'"os":7')), "damaged"),
        (edited(lambda text: text.replace(b'"sources":[0', b'"sources":[999')), "damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(snapshot, tmp_path, damage, cause):
    (tmp_path / "file").write_bytes(damage(encode_snapshot(snapshot)))
    with pytest.raises(InputError, match=cause):
        read_snapshot(tmp_path / "file")


def test_merging_prefers_a_host_that_was_read_and_then_the_newer_one():
    first = Snapshot(
        (Host("a", collected_at=1), Host("b", collected_at=1)), omitted={"c": "default", "d": "default"}
    )
    second = Snapshot((Host("a", collected_at=2, failure="refused"), Host("b", collected_at=2), Host("c")))
    for order in ([first, second], [second, first]):
        merged = merge(order)
        assert [(host.name, host.collected_at) for host in merged.hosts] == [("a", 1), ("b", 2), ("c", 0)]
        assert merged.omitted == {"d": "default"}
