import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from condorlint.cli.commands.lint import command
from condorlint.files.atomic import rewrite
from condorlint.model.errors import InputError
from tests.rig.tools import CONDOR_VERSIONS, condor_bin

UNSAFE = {
    "UID_DOMIAN = example.org\n": "UID_DOMAIN = example.org\n",
    "  NUM_CPUS = 4  # four\r\nMEMORY = 4096\r\n": "  # four\r\n  NUM_CPUS = 4\r\nMEMORY = 4096\r\n",
    "FLOCK_TO = a.org, \\\n  b.org # two": "# two\nFLOCK_TO = a.org, \\\n  b.org",
    "CONDOR_HOST = cm.example.org // ours\n": "# ours\nCONDOR_HOST = cm.example.org\n",
    "# \udce9t\udce9\nUSE_SHARED_PORT = yes\n": "# \udce9t\udce9\nUSE_SHARED_PORT = True\n",
    "USE_SHARED_PORT = off # why\n": "# why\nUSE_SHARED_PORT = False\n",
    "START = Owner == \u201ca\u2013b\u201d\u00a0&& Cpus > \u22121\n": 'START = Owner == "a\u2013b" && Cpus > -1\n',
    "NUM_CPUS\u00a0= 4\n": "NUM_CPUS = 4\n",
    "UID_DOMIAN = \u201cexample.org\u201d # ours\n": "# ours\nUID_DOMAIN = example.org\n",
    'D = example.org\nUID_DOMAIN = "$(D)"\n': "D = example.org\nUID_DOMAIN = $(D)\n",
    'START = Cpus > 1 && "SlotID == 1 || SlotID == 2"\n': "START = Cpus > 1 && (SlotID == 1 || SlotID == 2)\n",
    "FLOCK_TO = [u'a.edu', 'b.edu']\n": "FLOCK_TO = a.edu, b.edu\n",
    "HOSTDENY_WRITE = a.org\n": "DENY_WRITE = a.org\n",
    "A = 1\nB = 2\nSTARTD_ATTRS = A\nSTARTD_EXPRS = B\n": (
        "A = 1\nB = 2\nSTARTD_ATTRS = A\nSTARTD_ATTRS = $(STARTD_ATTRS) B\n"
    ),
    "DENY_READ = a.org\nDENY_READ = b.org\n": "DENY_READ = a.org\nDENY_READ = $(DENY_READ) b.org\n",
    "A = SlotID == 1 || SlotID == 2\nSTART = $(A) && Cpus > 1\n": (
        "A = SlotID == 1 || SlotID == 2\nSTART = ($(A)) && Cpus > 1\n"
    ),
}
SAFE = {
    "NUM_CPUS : 4\n": "NUM_CPUS = 4\n",
    "CONDOR_HOST:cm.example.org:9618\n": "CONDOR_HOST=cm.example.org:9618\n",
    "MEMORY = 4096\nRANK = 0\nMEMORY = 8192\n": "# MEMORY = 4096\nRANK = 0\nMEMORY = 8192\n",
}
LEFT_ALONE = [
    # The right name would not be given a number.
    "MAX_JOBS_RUNING = many\n",
    "UID_DOMAIN = a.org\nUID_DOMIAN = b.org\n",
    "# condorlint: ignore unknown-knob\nUID_DOMIAN = example.org\n",
    "STARTER_JOB_ENVIRONMEN = API_TOKEN=hunter2hunter2\n",
    "HOSTALLOW_ADMINISTRATOR = *\n",
    # The line would end in a backslash.
    "EXECUTE = C:\\execute\\ # here\n\n",
    # The first value is used before the second is read.
    "A = 1\nSTARTD.A = $(A)\nA = 2\n",
    "A = X\n$(A)_B = 1\nA = Y\n",
]


def as_bytes(text):
    return text.encode("utf-8", "surrogateescape")


def run(*arguments):
    return CliRunner().invoke(
        command, list(map(str, arguments)), standalone_mode=False, catch_exceptions=False
    )


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "50-site.conf"


@pytest.mark.parametrize(("before", "after"), UNSAFE.items())
def test_an_unsafe_edit_is_made_only_when_asked_for(file, before, after):
    file.write_bytes(as_bytes(before))
    run("--fix", file)
    assert file.read_bytes() == as_bytes(before)
    assert run("--fix", "--unsafe-fixes", file).return_value == 0
    assert file.read_bytes() == as_bytes(after)


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_htcondor_reads_the_same_values_after_safe_edits(file, version):
    def values():
        tool, environment = condor_bin(version) / "condor_config_val", {"CONDOR_CONFIG": str(file)}
        names = ["NUM_CPUS", "CONDOR_HOST", "MEMORY", "RANK"]
        return subprocess.run([tool, *names], env=environment, capture_output=True, check=True).stdout

    file.write_text("".join(SAFE))
    before = values()
    assert run("--fix", "--condor-version", version, file).return_value == 0
    assert (file.read_text(), values()) == ("".join(SAFE.values()), before)


def test_a_removed_knob_is_renamed_only_for_a_release_that_lacks_it(file):
    file.write_text("STARTD.THINPOOL_HIDE_MOUNT = True\n")
    for options, name in (([], "THINPOOL"), (["--condor-version", "25.0"], "LVM")):
        run("--unsafe-fixes", *options, file)
        assert file.read_text() == f"STARTD.{name}_HIDE_MOUNT = True\n"


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_an_edit_in_doubt_is_not_made(file, text):
    file.write_text(text)
    run("--unsafe-fixes", file)
    assert file.read_text() == text


def test_a_dropped_edit_does_not_hold_back_the_others(file):
    file.write_text("NUM_CPUS = 4 # four\nMAX_JOBS_RUNING = many\nUID_DOMIAN = a.org\n")
    assert run("--unsafe-fixes", file).return_value == 1
    assert file.read_text() == "# four\nNUM_CPUS = 4\nMAX_JOBS_RUNING = many\nUID_DOMAIN = a.org\n"


def test_only_selected_rules_are_mended(file):
    file.write_text("NUM_CPUS : 4\nUID_DOMIAN = a.org\n")
    run("--unsafe-fixes", "--select", "unknown-knob", file)
    assert file.read_text() == "NUM_CPUS : 4\nUID_DOMAIN = a.org\n"


def test_the_diff_writes_nothing_shows_no_secret_and_fits_patch(file):
    text = b"DB_PASSWORD = hunter2hunter2\r\nUID_DOMIAN = a.org\r\nNUM_CPUS = 4 # four"
    file.write_bytes(text)
    result = run("--diff", "--unsafe-fixes", file.name)
    assert (result.return_value, file.read_bytes()) == (1, text)
    assert "hunter2" not in result.output
    subprocess.run(["git", "apply", "-p0", "--unidiff-zero"], input=result.stdout_bytes, check=True)
    assert file.read_bytes().endswith(b"UID_DOMAIN = a.org\r\n# four\r\nNUM_CPUS = 4")


def test_the_diff_fits_a_latin_1_file_behind_a_link(file):
    file.write_bytes(b"NUM_CPUS = 4 # caf\xe9\n")
    file.with_name("link.conf").symlink_to(file.name)
    result = run("--diff", "--unsafe-fixes", "link.conf")
    subprocess.run(["git", "apply", "-p0", "--unidiff-zero"], input=result.stdout_bytes, check=True)
    assert file.read_bytes() == b"# caf\xe9\nNUM_CPUS = 4\n"


def test_json_has_the_edits_but_none_on_a_line_with_a_secret(file):
    file.write_text("UID_DOMIAN = a.org\nSTARTER_JOB_ENVIRONMEN = API_TOKEN=hunter2hunter2\n")
    first, second = json.loads(run("--format", "json", file.name).stdout)["findings"]
    edit = {
        "file": file.name,
        "line": 1,
        "column": 1,
        "old": "UID_DOMIAN",
        "new": "UID_DOMAIN",
        "safe": False,
    }
    assert (first["edits"], second["edits"]) == ([edit], [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("site.conf.j2", "{% if x %}\nUID_DOMIAN = {{ domain }}\n{% endif %}\nNUM_CPUS = {{ n }} # tuned\n"),
        (
            "condor.sh",
            "#!/bin/sh\ncat > /etc/condor/config.d/50-a <<END\nUID_DOMIAN = $D\nNUM_CPUS = 4 # x\nEND\n",
        ),
        ("map.yml", "kind: ConfigMap\ndata:\n  condor_config: |\n    UID_DOMIAN = a\n    NUM_CPUS = 4 # x\n"),
    ],
)
def test_only_words_are_replaced_in_a_carrier(file, name, text):
    carrier = file.with_name(name)
    carrier.write_text(text)
    run("--unsafe-fixes", name)
    assert carrier.read_text() == text.replace("UID_DOMIAN", "UID_DOMAIN")


def test_mode_owner_and_link_stay(file):
    file.write_text("NUM_CPUS : 4\n")
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
    file.chmod(0o640)
    (link := file.with_name("link.conf")).symlink_to(file.name)
    before = file.stat()
    run("--fix", link)
    after = file.stat()
    assert (link.is_symlink(), file.read_text()) == (True, "NUM_CPUS = 4\n")
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)
    assert sorted(os.listdir()) == [file.name, link.name]


@pytest.mark.parametrize(
    ("link", "target", "given"),
    [
        ("repo/50-site.conf", "../common/50-site.conf", "repo"),
        ("repo/config.d", "../common", "repo"),
        ("repo/site.inc", "../common/50-site.conf", "repo/main.conf"),
    ],
)
def test_no_link_leads_an_edit_out_of_the_given_paths(file, link, target, given):
    for folder in ("repo", "common"):
        os.mkdir(folder)
    (outside := file.parent / "common" / file.name).write_text("NUM_CPUS : 4\n")
    (inside := file.parent / "repo/main.conf").write_text("NUM_SLOTS : 2\ninclude ifexist : site.inc\n")
    os.symlink(target, link)
    result = run("--fix", given)
    assert (result.return_value, outside.read_text()) == (1, "NUM_CPUS : 4\n")
    assert f"{outside} lies outside" in result.stderr
    assert inside.read_text().startswith("NUM_SLOTS = 2")
    run("--fix", given, "common")
    assert outside.read_text() == "NUM_CPUS = 4\n"


def test_a_file_with_hard_links_stays_and_keeps_its_finding(file):
    file.write_text("NUM_CPUS : 4\n")
    os.link(file, "other")
    result = run("--fix", file)
    assert (result.return_value, file.read_text()) == (1, "NUM_CPUS : 4\n")
    assert "hard links" in result.stderr


def test_a_read_only_file_stays_even_for_root(file):
    file.write_text("NUM_CPUS : 4\n")
    file.chmod(0o444)
    result = run("--fix", file)
    assert (result.return_value, file.read_text()) == (1, "NUM_CPUS : 4\n")
    assert "read-only" in result.stderr


def test_a_file_that_changed_meanwhile_stays(file):
    file.write_bytes(b"theirs")
    with pytest.raises(InputError, match="changed"):
        rewrite(file, b"old", b"new")
    assert file.read_bytes() == b"theirs"


@pytest.mark.parametrize("arguments", [("--fix", "-"), ("--diff", "--format", "json", "x")])
def test_options_that_cannot_work_are_refused(arguments):
    with pytest.raises(InputError):
        run(*arguments)
