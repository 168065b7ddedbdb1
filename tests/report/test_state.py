"""The state folder: private, bounded, and never harmed."""

import gzip
import json
import shutil
import stat
from pathlib import Path

import pytest

from condorlint.model.gaps import Gap, GapKind
from condorlint.storage import read_snapshot
from tests.report.site import DAY, Site, in_process
from tests.rig.tools import condor_bin

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "state-format-1"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_only_the_extra_metrics_file_is_public(site):
    site.run("--metrics", site.folder / "pool.prom")
    assert {mode(path) for path in site.files()} == {0o600}
    assert (mode(site.state), mode(site.folder / "pool.prom")) == (0o700, 0o644)
    assert (site.folder / "pool.prom").read_text() == (site.state / "condorlint.prom").read_text()
    assert f"condorlint_last_run_timestamp_seconds {site.now}\n" in (site.folder / "pool.prom").read_text()


def test_silent_runs_add_nothing(site):
    sizes = {path: len(data) for path, data in site.files().items() if path.suffix != ".html"}
    for _ in range(5):
        site.run()
    assert {path: len(data) for path, data in site.files().items() if path.suffix != ".html"} == sizes


def test_retention_bounds_snapshots_history_and_trend(site):
    for day in range(10):
        site.knobs["ep1"]["UID_DOMAIN"] = "example.org" if day % 2 else "other.org"
        site.run("--keep", "4d", "--keep-snapshots", 2, after=DAY)
    snapshots = sorted(site.state.glob("runs/*.snapshot"))
    assert [read_snapshot(path).hosts[1].config["UID_DOMAIN"].value for path in snapshots] == [
        "other.org",
        "example.org",
    ]
    assert len(list(site.state.glob("runs/*.changes"))) == 5
    assert len(json.loads((site.state / "state.json").read_text())["content"]["trend"]) == 5
    assert site.news("--keep", "4d", after=100 * DAY) == (0, {})
    assert list(site.state.glob("runs/*")) == snapshots[-1:]


def test_leftovers_go_and_the_users_files_stay(site):
    left = [
        site.state / name for name in (".condorlint-a1_b.tmp", "runs/.condorlint-x.tmp", "runs/00000002.held")
    ]
    theirs = [site.state / name for name in ("notes.txt", "runs/before-upgrade.snapshot")]
    for path in (*left, *theirs):
        path.write_text("x")
    assert site.news() == (0, {})
    assert [path for path in (*left, *theirs) if path.exists()] == theirs


def edited(**changes):
    def edit(text):
        data = json.loads(text)
        return json.dumps(data | {"content": data["content"] | changes})

    return edit


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:100], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"findings"', '"other"'), "damaged"),
        (lambda text: text.replace('"format":2', '"format":3'), "a newer condorlint"),
        (edited(snapshots=[{"number": "../../pool", "time": 0}]), "damaged"),
        (edited(snapshots=[{"number": -1, "time": 0}]), "damaged"),
        (edited(last_run=1e18), "damaged"),
    ],
)
def test_a_damaged_or_newer_state_is_left_alone(site, edit, message):
    file = site.state / "state.json"
    file.write_text(edit(file.read_text()))
    before = site.files()
    for result in (site.run(), in_process("history", "--state", site.state, "*")):
        assert (result.code, result.out) == (2, "")
        assert message in result.err and "state.json" in result.err
    assert site.files() == before


@pytest.mark.parametrize("name", ["runs/00000001.snapshot", "digest.key"])
def test_other_damaged_files_are_left_alone(site, name):
    (site.state / name).write_bytes((site.state / name).read_bytes()[:20])
    before = site.files()
    result = site.run()
    assert (result.code, "damaged" in result.err, site.files()) == (2, True, before)


@pytest.mark.parametrize("name", ["latest.html", "state.json"])
def test_a_foreign_folder_is_left_alone(tmp_path, name):
    site = Site(tmp_path)
    site.state.mkdir()
    site.state.chmod(0o755)
    (site.state / name).write_text("{}")
    assert site.run().code == 2
    assert (site.files(), mode(site.state)) == ({site.state / name: b"{}"}, 0o755)


def test_a_changed_secret_is_noticed_and_stored_nowhere(tmp_path):
    inventory, config, state = tmp_path / "inventory.yml", tmp_path / "condor_config", tmp_path / "state"
    host = {"connection": "files", "root_config": str(config), "condor_bin": str(condor_bin())}
    inventory.write_text(json.dumps({"hosts": {"ep1": host}}))

    def run(secret):
        config.write_text(f"DAEMON_LIST = MASTER\nDATABASE_PASSWORD = {secret}\n")
        return in_process("report", inventory, "--state", state, "--select", "config-parse-error").out

    assert "First report" in run("first-secret")
    assert run("first-secret") == ""
    (state / "digest.key").unlink()
    assert run("first-secret") == ""
    notice = run("second-secret")
    assert "DATABASE_PASSWORD  ep1" in notice and "-secret" not in notice
    key = (state / "digest.key").read_bytes().strip()
    for path in (*state.glob("latest.*"), state / "state.json", *state.glob("runs/*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".snapshot" else path.read_bytes()
        assert key not in data and b"first-secret" not in data and b"second-secret" not in data


def test_a_state_of_format_1_goes_on(tmp_path):
    """It is synthetic. When it was made, ep1 had another UID_DOMAIN and had gone silent."""
    site = Site(tmp_path)
    shutil.copytree(FORMAT_1, site.state)
    assert "+ other.org" in in_process("history", "--state", site.state, "UID_DOMAIN").out
    site.knobs["ep2"]["MAX_JOBS_RUNNING"] = "7"
    assert site.news(after=DAY) == (
        0,
        {
            "back": ["ep1"],
            "resolved": [("uid-domain-mismatch", "ep1")],
            "changes": [("UID_DOMAIN", "example.org", "ep1")],
        },
    )


def test_gaps_that_format_1_announced_are_not_announced_again(tmp_path):
    """The state is synthetic. In it, ep2's startd was first silent and then gave no ads."""
    site = Site(tmp_path)
    shutil.copytree(FORMAT_1.with_name("state-format-1-gaps"), site.state)
    site.gaps = {
        "ap": [Gap(GapKind.QUEUE, "in other words", "SCHEDD")],
        "ep1": [Gap(GapKind.UNREADABLE_SOURCE, "in other words", "/etc/condor/config.d/90-private.conf")],
        "ep2": [Gap(kind, "in other words", "STARTD") for kind in (GapKind.SILENT_DAEMON, GapKind.ADS)],
    }
    assert site.news(after=DAY) == (0, {})
    site.gaps["ap"].append(Gap(GapKind.ADS, "a new gap", "SCHEDD"))
    assert site.news() == (3, {"incomplete": ["ap"]})
