"""`connection: files`, with the real condor_config_val."""

import json
import socket

import pytest

from condorlint.collect.options import CollectOptions
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.collect import collect
from tests.rig.tools import condor_bin


def tree(folder, files, run_programs=False, **keys):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        (folder / name).chmod(0o755 if text.startswith("#!") else 0o644)
    host = {"connection": "files", "root_config": "condor_config", "condor_bin": str(condor_bin()), **keys}
    (folder / "inventory.yml").write_text(json.dumps({"hosts": {"ep1.example.org": host}}))
    return collect(folder / "inventory.yml", options=CollectOptions(run_programs=run_programs))


def report_on(snapshot):
    return judge(snapshot, JudgeOptions(["sources"]))


RUN = "include command : $(CONFIG_ROOT)/run\n"
PROGRAMS = {
    "command": {"condor_config": RUN},
    "bar": {"condor_config": "include : $(CONFIG_ROOT)/run |\n"},
    "cached": {"condor_config": "include command into $(CONFIG_ROOT)/cache : $(CONFIG_ROOT)/run\n"},
    "local file": {"condor_config": "LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/run |\n"},
    "bar in a macro": {"condor_config": "P = $(CONFIG_ROOT)/run |\nLOCAL_CONFIG_FILE = $(P)\n"},
    "one daemon": {"condor_config": f"DAEMON_LIST = MASTER STARTD\nif $(IsStartd)\n{RUN}endif\n"},
    "folder": {"condor_config": "D = $(CONFIG_ROOT)\nD = $(D)/d\nLOCAL_CONFIG_DIR = $(D)\n", "d/10": RUN},
    "per host": {"condor_config": "LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/$(HOSTNAME).local\n", "ep1.local": RUN},
    "detected name": {"condor_config": "include : $(CONFIG_ROOT)/$(OPSYS).conf\n", "LINUX.conf": RUN},
    "usual folder": {"condor_config": "LOCAL_CONFIG_DIR = /etc/condor/d\n", "d/10": RUN},
    "relative": {"condor_config": "include : a\n", "a": "include : b\n", "b": RUN},
    "computed name": {"condor_config": "N = FILE\nLOCAL_CONFIG_$(N) = $(CONFIG_ROOT)/a\n", "a": RUN},
}


@pytest.mark.parametrize("files", PROGRAMS.values(), ids=PROGRAMS)
def test_a_program_runs_only_when_allowed(files, tmp_path):
    files = {**files, "run": f"#!/bin/sh\ntouch {tmp_path}/ran\necho NUM_CPUS = 2\n"}
    report = report_on(tree(tmp_path, files))
    assert not (tmp_path / "ran").exists()
    assert "runs a program; --run-programs" in report.incomplete[0].reason
    assert [finding.rule for finding in report.findings] == ["config-from-program"]

    report = report_on(tree(tmp_path, files, run_programs=True))
    assert (tmp_path / "ran").exists()
    assert not report.incomplete
    assert "config-from-program" in [finding.rule for finding in report.findings]


def test_a_path_that_cannot_be_worked_out_is_not_followed(tmp_path):
    (host,) = tree(tmp_path, {"condor_config": "include : $ENV(SITE_CONFIG)\n"}).hosts
    assert not host.views
    assert "condor_config:1 cannot be worked out" in host.gaps[0].reason


@pytest.mark.parametrize("folder", ["plain", "my pool, new"])
def test_per_host_files_resolve_and_no_host_is_contacted(folder, tmp_path):
    files = {
        "condor_config": "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/d\nLOCAL_CONFIG_FILE = $(CONFIG_ROOT)/$(HOSTNAME).local\n",
        "ep1.local": "NUM_CPUS = 3\n",
        "ep2.local": RUN,
    }
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        files["d/10"] = f"DAEMON_LIST = MASTER COLLECTOR\nCOLLECTOR_HOST = 127.0.0.1:{port}\n"
        (host,) = tree(tmp_path / folder, files, address="127.0.0.1", port=port).hosts
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert not host.gaps
    assert host.runs("COLLECTOR")
    assert str(host.config["NUM_CPUS"].origin) == f"{tmp_path / folder}/ep1.local:1"
    assert host.source_text(f"{tmp_path / folder}/ep1.local") == "NUM_CPUS = 3\n"


def test_a_controller_without_htcondor_is_told_so(tmp_path):
    (host,) = tree(tmp_path, {"condor_config": ""}, condor_bin=str(tmp_path)).hosts
    assert "no condor_config_val" in host.failure
    assert "needs it on this machine" in host.failure


def test_a_missing_local_file_is_reported_once(tmp_path):
    report = report_on(tree(tmp_path, {"condor_config": "LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/gone\n"}))
    assert [finding.rule for finding in report.findings] == ["config-source-broken"]


def test_check_honours_ignore_comments(tmp_path):
    text = "NUM_CPUS = 4\n# condorlint: ignore shadowed-setting -- a trial\nNUM_CPUS = 2\n"
    report = report_on(tree(tmp_path, {"condor_config": text}))
    assert not report.findings
    assert [(each.finding.rule, each.waiver.reason) for each in report.waived] == [
        ("shadowed-setting", "a trial")
    ]


@pytest.mark.parametrize("folder", ["/etc/condor/config.d", "$(ETC)/config.d"])
def test_a_copy_of_the_usual_folder_reads_its_own_files(folder, tmp_path):
    root = f"ETC = /etc/condor\nLOCAL_CONFIG_DIR = {folder}\n"
    (host,) = tree(tmp_path, {"condor_config": root, "config.d/50-site.conf": "NUM_CPUS = 3\n"}).hosts
    assert host.config["NUM_CPUS"].origin.source == f"{tmp_path}/config.d/50-site.conf"


def test_an_include_below_the_usual_folder_is_the_trees_own_file(tmp_path):
    files = {
        "etc/condor_config": "LOCAL_CONFIG_DIR = /etc/condor/config.d\ninclude : $(CONFIG_ROOT)/../common\n",
        "etc/config.d/50-site.conf": "include : /etc/condor/hosts/$(HOSTNAME)\n",
        "etc/hosts/ep1": "NUM_CPUS = 3\ninclude ifexist : /etc/condor/more\n",
        "etc/more": "MEMORY = 4000\n",
        "common": "UID_DOMAIN = example.org\n",
    }
    snapshot = tree(tmp_path, files, root_config="etc/condor_config")
    (host,) = snapshot.hosts
    assert host.config["NUM_CPUS"].origin.source == f"{tmp_path}/etc/hosts/ep1"
    assert (host.config["MEMORY"].value, host.config["UID_DOMAIN"].value) == ("4000", "example.org")
    assert host.source_text(f"{tmp_path}/etc/hosts/ep1") == files["etc/hosts/ep1"]
    assert {name: (tmp_path / name).read_text() for name in files} == files
    report = report_on(snapshot)
    assert (report.findings, report.incomplete) == ((), ())


def test_a_tree_is_not_judged_by_this_machines_network(tmp_path):
    root = "DAEMON_LIST = MASTER STARTD\nNETWORK_INTERFACE = 203.0.113.*\nENABLE_IPV4 = True\n"
    (host,) = tree(tmp_path, {"condor_config": root}).hosts
    assert not host.gaps
    for view in ("TOOL", "MASTER", "STARTD"):
        assert host.seen_by(view)["NETWORK_INTERFACE"].value == "203.0.113.*"
        assert host.seen_by(view)["ENABLE_IPV4"].value == "True"
