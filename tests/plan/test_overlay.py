"""A forecast must equal what the real condor_config_val says once the change is really made."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from condorlint.collect.fanout import Collector
from condorlint.collect.live.script import Probe, extension
from condorlint.collect.options import CollectOptions
from condorlint.collect.proposal import Forecaster, scripts
from condorlint.model.inventory import Target
from condorlint.model.plan import Edit
from condorlint.transport.base import Dialect, TransportError
from tests.rig.local_host import collect_one, local_entry
from tests.rig.planning import essence, forecast, write_files
from tests.rig.powershell51 import assert_powershell_51, program_in
from tests.rig.synthetic import KEY
from tests.rig.tools import CONDOR_VERSIONS, condor_bin
from tests.rig.winrm import WinRmServer

ROOT = """\
LOCAL_DIR = $(CONFIG_ROOT)
DAEMON_LIST = MASTER STARTD
LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/config.d
LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/$(KIND).local
include : $(CONFIG_ROOT)/parts/outer
WHERE = $(LOCAL_CONFIG_DIR)
"""
TREE = {
    "condor_config": ROOT,
    "parts/outer": "A = outer\ninclude : \\\n  parts/inner\nAFTER = $(A)\ninclude ifexist : parts/maybe\n",
    "parts/inner": "B = inner\n",
    "parts/linked": "L = 1\n",
    "config.d/10-a": "KIND = worker\nC = $(A) $(B)\n",
    "config.d/20-link": Path("../parts/linked"),
    "config.d/9-b": "C = $(C) last\n",
    "config.d/9-b~": "not configuration\n",
    "worker.local": "D = local\n",
    "other.d/1": "E = 1\n",
    "gen": '#!/bin/sh\necho "MADE = $1"\necho >>"${0%/*}/ran-$1"\n',
}
BROKEN = {"config.d/50-x": "no operator\n"}
CHANGES = {
    "add": {"config.d/50-x": "A = new\nSTARTD.B = mine\n"},
    "replace": {"config.d/10-a": "KIND = worker\n\n\nC = other\n"},
    "delete": {"config.d/9-b": None, "config.d/9-b~": None},
    "local file": {
        "worker.local": "D = 2\nLOCAL_CONFIG_FILE = $(LOCAL_CONFIG_FILE), extra\n",
        "extra": "X = 1\n",
    },
    "another local file": {"config.d/50-x": "KIND = boss\n", "boss.local": "D = boss\n"},
    "included file": {"parts/inner": "\nB = 2\n", "parts/maybe": "M = 1"},
    "root file": {"condor_config": ROOT + "A = root\nNAME = $(HOSTNAME)\n"},
    "target of a link": {"parts/linked": "L = 2\n"},
    "link itself": {"config.d/20-link": "L = 3\n"},
    "existing folder": {"config.d/50-x": "LOCAL_CONFIG_DIR = $(LOCAL_CONFIG_DIR), $(CONFIG_ROOT)/other.d\n"},
    "new folder": {"worker.local": "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/new.d/\n", "new.d/a": "N = 1\n"},
    "names in an include": {"config.d/50-x": "if defined HOSTNAME\ninclude : other.d/1\nendif\n"},
    "include for one daemon": {"config.d/50-x": "if $(IsStartd)\ninclude : other.d/1\nendif\n"},
    "exclusion": {"condor_config": ROOT + "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP = ^9\n"},
    "odd bytes": {"config.d/50 x": b"Q = '$(A)' \"`id`\" %s \\0101 \\c \xe9\xc2\xa0\r\nN = a\0b\nZ = 1\n"},
    "optional local file": {"worker.local": None, "config.d/50-x": "REQUIRE_LOCAL_CONFIG_FILE = false\n"},
    "cycle": {"config.d/50-x": "P = $(Q)\nQ = $(P)\n"},
    "no operator": {"config.d/50-x": "A = 1\nno operator\n"},
    "byte-order mark": {"config.d/50-x": b"\xef\xbb\xbfinclude : parts/inner\n"},
    "UTF-16": {"config.d/50-x": "A = 1\n".encode("utf-16")},
    "fault in an included file": {"parts/inner": "B = 1\nA-B = 2\n"},
    "missing include": {"parts/inner": None},
    "missing local file": {"worker.local": None},
}


@pytest.fixture
def tree(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    write_files(tmp_path / "etc", TREE)
    yield tmp_path / "etc"
    assert not list((tmp_path / "temp").glob("condorlint-plan-*"))


def here(tree, version=CONDOR_VERSIONS[-1]):
    return Target("here", **local_entry(tree / "condor_config", version))


def assert_comes_true(target, tree, change, **options):
    before = {
        path: path.read_bytes() for path in tree.rglob("*") if path.is_file() and "ran-" not in path.name
    }
    result = forecast(target, tree, change, **options)
    assert result.unproven == ()
    assert before == {path: path.read_bytes() for path in before}
    assert "condorlint-plan" not in repr(
        (result.future.files, result.future.config_error, result.future.gaps)
    )
    write_files(tree, change)
    assert essence(result.future) == essence(collect_one(target, key=KEY))
    return result


@pytest.mark.parametrize("name", CHANGES)
def test_the_forecast_comes_true(tree, name):
    assert_comes_true(here(tree), tree, CHANGES[name])


@pytest.mark.parametrize("version", CONDOR_VERSIONS[:-1])
def test_with_older_releases(tree, version):
    # 10.1.0 has no CONFIG_ROOT of its own.
    write_files(tree, {"condor_config": ROOT.replace("$(CONFIG_ROOT)", str(tree))})
    change = (
        CHANGES["included file"]
        | CHANGES["delete"]
        | {"worker.local": f"LOCAL_CONFIG_DIR = {tree}/other.d\n"}
    )
    assert assert_comes_true(here(tree, version), tree, change).future.config["E"].value == "1"


def test_with_a_config_tree(tree):
    target = Target("ep.example.org", **local_entry(tree / "condor_config") | {"connection": "files"})
    assert_comes_true(target, tree, CHANGES["root file"] | CHANGES["included file"] | CHANGES["add"])


@pytest.mark.parametrize("name", ["odd bytes", "byte-order mark"])
def test_through_winrm_and_powershell(tree, name):
    write_files(tree, {"parts/outer": "include : $(CONFIG_ROOT)/parts/inner\n"})
    with WinRmServer() as server:
        target = server.target("here", condor_bin=str(condor_bin()), root_config=str(tree / "condor_config"))
        assert_comes_true(target, tree, CHANGES[name] | CHANGES["delete"] | {"parts/inner": "B = 2\n"})


@pytest.mark.parametrize("name", ["survey", "overlay"])
def test_the_scripts_keep_to_windows_powershell_51(name):
    script = Probe(CollectOptions()).script(
        Dialect.POWERSHELL, extension(name, Dialect.POWERSHELL, Path(scripts.__file__).parent)
    )
    assert_powershell_51(program_in(script))


def test_a_repair_may_run_the_programs_that_the_host_has_already(tree):
    write_files(tree, BROKEN | {"config.d/60-y": "include command : $(CONFIG_ROOT)/gen $(B)\n"})
    steering = forecast(here(tree), tree, {"config.d/50-x": "B = other\n"})
    assert "--run-programs" in steering.unproven[0]
    assert not (tree / "ran-other").exists()
    assert not assert_comes_true(here(tree), tree, {"config.d/50-x": "FINE = 1\n"}).live.views


@pytest.mark.parametrize(
    "text",
    [
        "include command : $(CONFIG_ROOT)/gen new\n",
        "P = $(CONFIG_ROOT)/gen new |\ninclude : $(P)\n",
        "LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/gen new |\n",
        "ARGUMENT = new\n",
    ],
)
def test_a_new_program_runs_only_when_allowed(tree, text):
    write_files(tree, {"config.d/60-y": "include command : $(CONFIG_ROOT)/gen $(ARGUMENT:old)\n"})
    refused = forecast(here(tree), tree, {"config.d/50-x": text})
    assert refused.future is None
    assert "--run-programs" in refused.unproven[0]
    assert not (tree / "ran-new").exists()
    assert_comes_true(here(tree), tree, {"config.d/50-x": text}, run_programs=True)


def test_a_repair_may_not_steer_a_program_through_a_template(tree):
    guarded = "if defined STARTD_CRON_JOBLIST\ninclude command : $(CONFIG_ROOT)/gen new\nendif\n"
    write_files(tree, BROKEN | {"config.d/60-y": guarded})
    result = forecast(here(tree), tree, {"config.d/50-x": "use FEATURE : StartdCronOneShot(a, /bin/true)\n"})
    assert "--run-programs" in result.unproven[0]
    assert not (tree / "ran-new").exists()


def test_a_cache_is_not_written_into_the_live_tree(tree):
    text = "include command into $(CONFIG_ROOT)/cache : $(CONFIG_ROOT)/gen new\n"
    result = forecast(here(tree), tree, {"config.d/50-x": text}, run_programs=True)
    assert result.future.config["MADE"][1:3] == ("new", "new")
    assert result.future.config["MADE"].origin.source == str(tree / "cache")
    assert not (tree / "cache").exists()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"elsewhere/50-x": "A = 1\n"}, "would not read"),
        ({"config.d/50-x.rpmnew": "A = 1\n"}, "EXCLUDE_REGEXP"),
        ({"config.d/50-x": "if false\ninclude : new\nendif\n", "new": "A = 1\n"}, "would not read"),
        ({"gen": None}, "cannot be judged"),
        ({"condor_config": None}, "no root config file"),
        ({"config.d/50-x": "include ifexist : $(SUBSYSTEM).conf\n"}, "different config files"),
        ({"parts/inner": "include : parts/inner\n"}, "too deeply"),
        (
            {"config.d/50-x": "include command : /bin/echo include : parts/inner\n", "parts/inner": ""},
            "the live",
        ),
    ],
)
def test_what_cannot_be_proved_is_said(tree, change, reason):
    (unproven,) = forecast(here(tree), tree, change, run_programs=True).unproven
    assert reason in unproven


def test_a_configuration_of_many_files_and_includes(tree):
    write_files(
        tree, {f"config.d/7{n:02}": f"include : $(CONFIG_ROOT)/parts/inner\nN = {n}\n" for n in range(30)}
    )
    assert_comes_true(here(tree), tree, CHANGES["included file"])


def test_files_that_are_in_place_already_are_no_change(tree):
    result = forecast(here(tree), tree, {"config.d/10-a": TREE["config.d/10-a"], "config.d/gone": None})
    assert (result.future, result.unproven) == (None, ())
    assert "nothing to delete" in result.notes[0]


@pytest.mark.parametrize("ending", ["interrupt", "time-out"])
def test_the_private_folder_is_removed(tree, ending):
    slow = '#!/bin/sh\nls -ld "$CONDORLINT_OVERLAY" >"${0%/*}/started"\nexec sleep 60\n'
    write_files(tree, {"slow": slow, "new": "include command : $(CONFIG_ROOT)/slow\n"})
    inventory = tree / "inventory.yml"
    inventory.write_text(f"hosts:\n  here: {local_entry(tree / 'condor_config')}\n")
    command = [
        sys.executable,
        "-m",
        "condorlint",
        "plan",
        inventory,
        "--put",
        tree / "new",
        tree / "config.d/50",
    ]
    limit = "120" if ending == "interrupt" else "8"
    with subprocess.Popen(
        [*command, "--run-programs", "--timeout", limit], stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not ((tree / "started").exists() and (tree / "started").read_text()):
            time.sleep(0.05)
        if ending == "interrupt":
            os.kill(process.pid, signal.SIGTERM)
        assert process.wait(60) == (130 if ending == "interrupt" else 3)
    assert ending == "time-out" or (tree / "started").read_text().startswith("drwx------")


@pytest.mark.parametrize("connection", ["local", "winrm"])
def test_the_folder_of_a_killed_script_is_removed_by_another(tree, connection):
    temp, left = tree.parent / "temp", []

    class Killing(Collector):
        """Synthetic: the script loses its own tidying, and then its connection."""

        def run(self, target, script):
            def untidy(dialect):
                return script(dialect).replace(b"trap leave EXIT", b":").replace(b"{ Complete-Run }", b"{}")

            output = super().run(target, untidy)
            left.extend(temp.glob("condorlint-plan-*"))
            if left:
                raise TransportError("the connection was lost")
            return output

    with WinRmServer({"TMPDIR": temp}) as server:
        remote = server.target("here", condor_bin=str(condor_bin()), root_config=str(tree / "condor_config"))
        target = here(tree) if connection == "local" else remote
        edits = {"here": [Edit(str(tree / "config.d/50-x"), b"A = 1\n")]}
        (result,) = Forecaster(Killing(CollectOptions())).forecasts([target], edits)
    assert "connection was lost" in result.unproven[0]
    assert [folder.exists() for folder in left] == [False]
