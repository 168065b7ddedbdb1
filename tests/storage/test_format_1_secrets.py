"""Synthetic files of format 1, which hold secrets that it did not know."""

import gzip
from dataclasses import replace

import pytest

from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.changes import Change, Difference
from condorlint.model.facts import Daemon, Source
from condorlint.model.host import Host
from condorlint.model.notices import OpenFinding
from condorlint.model.pool import Snapshot
from condorlint.model.report import Fact, Finding, Location, Severity
from condorlint.model.settings import Config, Origin, Setting
from condorlint.storage import read_snapshot
from condorlint.storage.snapshot_file import encode_snapshot
from condorlint.storage.state import BLANK, encode_record, read_record
from condorlint.usecases.diff import diff_snapshots
from tests.rig.synthetic import KEY

VALUES = {"ES_API_KEY": "Sw0rd # prod", "A_ENV": '"A=1 AWS_SECRET_ACCESS_KEY=/Sw0rd"', "SORT_KEY": "Memory"}


def as_format_1(data):
    return data.replace(b'"format":2', b'"format":1', 1)


def old_mark(text):
    return KEY.mark(text).replace("-", ":")


def host_with(values, redact=False):
    own = {name: Setting(name, value, value, None, Origin("/site", 1)) for name, value in values.items()}
    texts = {"/site": "".join(f"{name} = {value}\n" for name, value in values.items()), "/key": "Sw0rd\n"}
    own = Redactor(KEY, [own], texts).table(own) if redact else own
    sources = tuple(Source(*each) for each in texts.items())
    return Host("a", synthetic=True, sources=sources, views={"TOOL": Config({}, own, {})})


@pytest.fixture
def stored(tmp_path):
    host = host_with(VALUES | {"SORT_KEY": old_mark("Memory"), "DB_PASSWORD": old_mark("one")})
    data = as_format_1(gzip.decompress(encode_snapshot(Snapshot((host,)))))
    (tmp_path / "old").write_bytes(gzip.compress(data))
    return read_snapshot(tmp_path / "old")


def test_a_snapshot_is_redacted_again(stored):
    assert b"Sw0rd" not in gzip.decompress(encode_snapshot(stored))
    assert stored.hosts[0].config["A_ENV"].raw.startswith('"A=1 AWS_SECRET_ACCESS_KEY=<redacted')


@pytest.mark.parametrize(
    ("edits", "changed"),
    [
        ({}, []),
        ({"DB_PASSWORD": "two"}, ["DB_PASSWORD"]),
        ({"A_ENV": '"A=2 AWS_SECRET_ACCESS_KEY=/Sw0rd"'}, ["A_ENV"]),
    ],
)
def test_only_a_real_change_differs_from_it(edits, changed, stored):
    now = Snapshot((host_with(VALUES | {"DB_PASSWORD": "one"} | edits, redact=True),))
    assert [change.knob for change in diff_snapshots(stored, now).changes] == changed


def reread(record, folder):
    (folder / "record").write_bytes(as_format_1(encode_record(record)))
    return read_record(folder / "record", type(record))


def test_recorded_changes_are_redacted_again(tmp_path):
    changes = (
        Change(name, ("a",), None, value, "", "output of gen -pSw0rd", new_raw=value)
        for name, value in VALUES.items()
    )
    difference = reread(Difference(tuple(changes)), tmp_path)
    assert "Sw0rd" not in repr(difference)
    assert difference.changes[-1].new == "Memory"


def test_open_findings_are_redacted_again(tmp_path):
    program = Finding(
        *("config-from-program", Severity.INFO, ("a",), ("a",), (), "The program `gen -pSw0rd` prints.", ""),
        facts=(Fact(("a",), "ES_API_KEY", "Sw0rd # prod", "output of gen -pSw0rd"),),
        locations=(Location("/site", 1, host="a", text="include command : gen -pSw0rd"),),
        subject="gen -pSw0rd",
    )
    key_file = replace(
        program,
        rule="config-parse-error",
        message="'Sw0rd' is not a setting",
        locations=(Location("/key", 1, host="a", text="Sw0rd"),),
        subject="/key",
    )
    state = reread(
        replace(BLANK, findings=tuple(OpenFinding(each, {}) for each in (program, key_file))), tmp_path
    )
    assert "Sw0rd" not in repr(state)
    assert [each.finding.subject for each in state.findings] == ["gen -p<redacted>", "/key"]


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("J", '{"password": "<redacted>"Sw0rd", "x": 1}', '{"password": "<redacted>", "x": 1}'),
        ("J", '{"password": "<redacted>","x": "y"}', '{"password": "<redacted>","x": "y"}'),
        ("export", "Sw0rd", "<redacted>"),
    ],
)
def test_what_a_record_left_of_a_secret_is_hidden(name, value, shown, tmp_path):
    difference = reread(Difference((Change(name, ("a",), None, value, new_raw=value),)), tmp_path)
    assert (difference.changes[0].new, difference.changes[0].new_raw) == (shown, shown)


def test_a_queue_that_was_cut_short_becomes_a_gap(tmp_path):
    host = replace(host_with({}), daemons={"SCHEDD": Daemon("SCHEDD", "SCHEDD", jobs_truncated=True)})
    data = as_format_1(gzip.decompress(encode_snapshot(Snapshot((host,)))))
    (tmp_path / "old").write_bytes(gzip.compress(data))
    assert [gap.key for gap in read_snapshot(tmp_path / "old").hosts[0].gaps] == ["queue:SCHEDD"]
