"""What newcomers get wrong is refused with its cause, and costs them no file."""

import shutil
from pathlib import Path

import pytest

from tests.rig.cli import condorlint

DEMO = Path(__file__).parents[2] / "inventories" / "demo.yml"
CONFIG = "it looks like HTCondor configuration, for `condorlint lint`"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("slips")
    for name in ("demo.yml", "demo.snapshot"):
        shutil.copy(DEMO.with_name(name), path)
    (path / "site").mkdir()
    (path / "site" / "50-site.conf").write_text("# Ours\nNUM_CPUS=4\n")
    (path / "role").write_text("use ROLE : Execute\n")
    (path / "changes.yml").write_text("changes: [{dest: /etc/condor/a, state: absent}]\n")
    (path / "unconnected.yml").write_text("hosts: {a: {snapshot: demo.snapshot}}\n")
    for format in ("json", "html", "sarif"):
        condorlint("check", "demo.yml", "--format", format, "-o", f"report.{format}", cwd=path)
    condorlint("check", "demo.yml", "--write-baseline", "known.json", cwd=path)
    return path


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check site", CONFIG),
        ("check site/50-site.conf", CONFIG),
        ("check role", CONFIG),
        ("lint demo.yml", "looks like an inventory, for `condorlint check`"),
        ("check report.json", "looks like a report"),
        ("check report.sarif", "looks like a SARIF report"),
        ("check report.html", "looks like a web page"),
        ("check known.json", "looks like a baseline"),
        ("plan changes.yml --changes changes.yml", "looks like a change file"),
        ("check demo.yml --since report.json", "not a condorlint snapshot"),
        ("check demo.yml --baseline demo.snapshot", "compressed, as a snapshot is"),
        ("--format json check demo.yml", "give the command first, and --format after it"),
        ("show UID_DOMAIN demo.yml", "give the source first"),
        ("check demo.yml --limit EPP1", "did you mean 'ep1'?"),
        ("plan demo.yml --on epp1 --delete /a", "did you mean 'ep1'?"),
        ("explain UID_DOMAIN", "`condorlint rules` lists them"),
        ("check unconnected.yml --limit nobody", "snapshot: needs `connection: recorded`"),
        ("collect demo.yml -o -", "give -o a name"),
        ("check demo.yml -o ./demo.yml", "would overwrite"),
        ("check demo.yml --baseline known.json -o known.json", "would overwrite"),
        ("show demo.snapshot START -o demo.snapshot", "would overwrite"),
        ("lint role -o role", "would overwrite"),
        ("plan demo.yml --put role /a -o role", "would overwrite"),
        ("report demo.yml --state state --metrics demo.yml", "would overwrite"),
    ],
)
def test_a_slip_is_named_and_changes_no_file(folder, line, cause):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    result = condorlint(*line.split(), cwd=folder)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert contents() == before


@pytest.mark.skipif(
    bool(shutil.which("condor_status", path="/usr/bin:/usr/local/bin:/bin")), reason="HTCondor is installed"
)
def test_init_without_htcondor_says_what_to_do():
    result = condorlint("init", env={"PATH": "/usr/bin:/bin"})
    assert (result.returncode, "a host of the pool with --ssh" in result.stderr) == (2, True)


def test_a_choice_that_leaves_no_rule_is_pointed_out():
    assert "leave no rule to run" in condorlint("check", DEMO, "--ignore", "*").stderr
    assert condorlint("check", DEMO, "--ignore", "peer-*").stderr == ""


def test_an_unproved_change_is_not_called_an_unread_host(make_pool, tmp_path):
    (tmp_path / "new").write_text("A = b\n")
    change = ("--on", "a", "--put", tmp_path / "new", tmp_path / "never-read")
    shown = condorlint("plan", make_pool({"a": "A = a\n"}), *change).stdout
    assert ("not proved on 1 host" in shown, "could not be read" in shown) == (True, False)
    shown = condorlint("plan", make_pool({"a": "A = a\n", "b": None}), *change).stdout
    assert "1 host could not be read" in shown


@pytest.mark.parametrize(
    "command", [("init", "-o"), ("check", DEMO, "-o"), ("check", DEMO, "--write-baseline")]
)
def test_a_destination_that_cannot_be_looked_at_is_bad_input(command, tmp_path):
    # No folder is closed to root, but a name that is too long fails in the same calls.
    result = condorlint(*command, tmp_path / ("x" * 300) / "file")
    assert (result.returncode, "cannot write" in result.stderr) == (2, True)
