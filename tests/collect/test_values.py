"""What the probe brings back equals what the real tool answers by name."""

import os
import subprocess

import pytest

from condorlint.collect.fanout import Collector
from condorlint.collect.live.host_reader import HostReader
from condorlint.collect.live.script import Probe
from condorlint.collect.options import CollectOptions
from condorlint.condor.dump import VerboseDump
from condorlint.model.inventory import Target
from tests.condor.source.corpus import ACCEPTED, INCLUDED, UNEXPANDABLE
from tests.rig.local_host import collect_local, write_config
from tests.rig.tools import CONDOR_VERSIONS, condor_bin

SPOOF = (
    b"ZZ_A @=x\na\nZZ_FAKE = b\n$(NO) # at: /fake, line 1\n$(NO) # expanded: c\n@x\nZZ_B = pre $(ZZ_A) post\n"
)
TRAPS = {name: text for name, text in ACCEPTED.items() if name not in UNEXPANDABLE} | {
    "spoofed-record": SPOOF
}


def by_name(root, version, name, *options):
    done = subprocess.run(
        [condor_bin(version) / "condor_config_val", *options, name],
        env={"CONDOR_CONFIG": str(root), "PATH": os.defpath},
        cwd=root.parent,
        capture_output=True,
        timeout=60,
    )
    return done.stdout.decode("utf-8", "surrogateescape").removesuffix("\n")


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_trap_files_give_the_values_that_the_tool_gives_by_name(version, tmp_path):
    for name, text in INCLUDED.items():
        (tmp_path / name).write_bytes(text)
    collector, compared = Collector(CollectOptions()), 0
    for trap, text in TRAPS.items():
        root = tmp_path / trap
        root.write_bytes(text)
        probe = Probe(collector.options, str(condor_bin(version)), str(root), str(tmp_path), live=False)
        host = collector.probe(Target("here", "local"), probe)
        assert (host.failure, host.gaps) == (None, ()), trap
        assert "ZZ_FAKE" not in host.config, trap
        for key, setting in host.config.configured.items():
            if setting.is_site_written and key.startswith("ZZ") and "$RANDOM" not in setting.raw:
                assert setting.expanded.rstrip("\n") == by_name(root, version, key).rstrip("\n"), (trap, key)
                compared += 1
    assert compared > 50


def test_each_daemon_has_its_own_view(tmp_path):
    root = write_config(
        tmp_path,
        "DAEMON_LIST = MASTER, STARTD, SCHEDD, SECOND\nSECOND = $(SCHEDD)\n"
        "K = plain\nSTARTD.K = startd\nSECOND.K = second\nSUBMIT.K = submit\nR = $(K)\n"
        "if $(IsStarter)\nONLY = starter\nendif\nUPDATE_INTERVAL = 300\n",
    )
    host = collect_local(root)
    views = ("TOOL", "STARTD", "SCHEDD", "SECOND", "SUBMIT", "STARTER")
    assert [host.seen_by(view)["r"].value for view in views] == [
        "plain",
        "startd",
        "plain",
        "second",
        "submit",
        "plain",
    ]
    assert [view for view in views if host.seen_by(view)["ONLY"]] == ["STARTER"]
    assert (host.daemons["SECOND"].subsystem, host.daemons["SECOND"].local_name) == ("SCHEDD", "SECOND")
    interval = host.seen_by("STARTD")["UPDATE_INTERVAL"]
    assert (interval.default, interval.origin.source, interval.origin.line) == ("300", str(root), 12)


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_a_cycle_or_a_bad_function_costs_only_those_values(version, tmp_path):
    text = "A = x$(B)\nB = y$(A)\nUSER = $(A)\nS = abc\nI = $INT(S)\nJ = $RANDOM_INTEGER(9,1)\nFINE = $(S)d\n"
    host = collect_local(write_config(tmp_path, text), version)
    assert host.gaps == ()
    assert set(host.aborts) == {"I", "J"}
    assert "does not evaluate to an integer" in host.aborts["I"]
    for view in (host.config, host.seen_by("MASTER")):
        assert {key for key, setting in view.configured.items() if setting.expanded is None} == {
            "A",
            "B",
            "USER",
            "I",
            "J",
        }
        assert (view["B"].raw, view["B"].origin.line, view["FINE"].value) == ("y$(A)", 3, "abcd")


def test_a_program_that_hangs_is_ended_and_named(tmp_path):
    program = f"#!/bin/sh\necho $$ >{tmp_path}/pid\nexec sleep 600\n"
    host = collect_local(
        write_config(tmp_path, f"include command : {tmp_path}/slow\n", slow=program), timeout=12
    )
    assert "did not load in time" in host.gaps[0].reason
    assert "include command" in host.sources[0].text
    stat = f"/proc/{(tmp_path / 'pid').read_text().strip()}/stat"
    assert not os.path.exists(stat) or ") Z " in open(stat).read()  # noqa: SIM115


def test_the_logins_own_variables_do_not_colour_the_values(tmp_path, monkeypatch):
    monkeypatch.setenv("_CONDOR_UID_DOMAIN", "from-the-login")
    host = collect_local(write_config(tmp_path, "UID_DOMAIN = example.org\n"))
    assert host.config["UID_DOMAIN"].value == "example.org"


def test_paths_are_data_and_never_part_of_a_command(tmp_path):
    folder = tmp_path / "it's $(touch hit) `touch hit`; a"
    folder.mkdir()
    (folder / "root").write_text(
        f"K = v\nEXECUTE = $(DOLLAR)(touch {tmp_path}/hit)\nDAEMON_LIST = MASTER STARTD ;id\n"
    )
    host = collect_local(folder / "root")
    assert host.config["K"].value == "v"
    assert host.sources[0].text.startswith("K = v")
    assert set(host.daemons) == {"MASTER", "STARTD"}
    assert not list(tmp_path.rglob("hit"))


def test_a_view_sent_as_a_difference_equals_its_whole_dump(tmp_path):
    root = write_config(
        tmp_path,
        "DAEMON_LIST = MASTER STARTD\nK = 1\nSTARTD.K = 2\nif $(IsTool)\nTOOL_ONLY = 1\nelse\nOTHERS = $(K)\nendif\n",
    )
    probe = Probe(CollectOptions(), str(condor_bin()), str(root), live=False)
    output = Collector(probe.options).run(Target("here", "local"), probe.script)
    assert f"{probe.nonce} lacks STARTD".encode() in output.stdout
    whole = subprocess.run(
        [
            condor_bin() / "condor_config_val",
            "-subsystem",
            "STARTD",
            "-dump",
            "-verbose",
            "-stats:keep_defaults",
        ],
        env=os.environ | {"CONDOR_CONFIG": str(root)},
        capture_output=True,
        text=True,
    )
    view = HostReader().read(Target("here"), probe, output).seen_by("STARTD")
    differing = set(view) ^ set(VerboseDump(whole.stdout).settings().values())
    assert {setting.name for setting in differing} <= {"PERIODIC_CHECKPOINT"}
    assert ("TOOL_ONLY" in view, view["OTHERS"].value) == (False, "2")
