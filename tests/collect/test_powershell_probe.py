"""The PowerShell probe, in real PowerShell 7 on Linux behind the WinRM test server. None of it ran on Windows."""

import base64
import json
from collections import Counter
from dataclasses import replace

import pytest

from condorlint.collect.fanout import Collector
from condorlint.collect.live.job_shapes import with_job_shapes
from condorlint.collect.live.script import Probe
from condorlint.collect.options import CollectOptions
from condorlint.condor.schedd_queries import SMALL_QUEUE
from condorlint.model.facts import DaemonState
from condorlint.transport.base import Dialect
from tests.rig.cli import findings, report_of
from tests.rig.jobs import submitted
from tests.rig.local_host import collect_local, collect_one, write_config
from tests.rig.powershell51 import assert_powershell_51, program_in
from tests.rig.synthetic import KEY
from tests.rig.tools import condor_bin
from tests.rig.winrm import WinRmServer


@pytest.fixture
def server():
    with WinRmServer() as running:
        yield running
        assert not running.open_shells


def through(server, root):
    return collect_one(server.target("here", condor_bin=str(condor_bin()), root_config=str(root)), key=KEY)


def test_the_program_is_constant_and_keeps_to_windows_powershell_51():
    probes = Probe(CollectOptions(), "C:\\Fran\u00e7ais\\bin"), Probe(CollectOptions(queue=False))
    (program,) = {program_in(probe.script(Dialect.POWERSHELL)) for probe in probes}
    assert_powershell_51(program)


def test_machine_wide_variables_stay_and_the_logins_own_go(server, tmp_path):
    """Linux has no machine-wide variables, so a function stands in for the registry."""
    machine = """
$env:_CONDOR_LOGINS = 'login'; $env:_CONDOR_BOTH = 'login'; $env:_CONDOR_MACHINES = 'machine'
function Get-MachineVariables { return @{ _CONDOR_BOTH = 'machine'; _CONDOR_MACHINES = 'machine' } }
"""
    probe = Probe(CollectOptions(), str(condor_bin()), str(write_config(tmp_path, "DAEMON_LIST = MASTER\n")))
    collector, target = Collector(probe.options), server.target()
    host = collector.reader.read(
        target, probe, collector.run(target, lambda each: probe.script(each, machine))
    )
    assert [host.config[name].value for name in ("LOGINS", "BOTH", "MACHINES")] == ["", "machine", "machine"]


def test_it_brings_back_what_the_sh_probe_does(server, tmp_path):
    for folder in ("config.d", "tokens", "keys", "execute"):
        (tmp_path / folder).mkdir()
    claims = (
        base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")
        for part in ({"kid": "POOL"}, {"iss": "x"})
    )
    (tmp_path / "tokens/pool").write_text(".".join(claims) + ".signature\n")
    (tmp_path / "keys/POOL").write_bytes(b"\x00\xffkey")
    (tmp_path / "config.d/10 a").write_bytes("NOTE = caf\u00e9\r\nKeys = $(Count)\r\nCount = 1\r\n".encode())
    root = write_config(
        tmp_path,
        "DAEMON_LIST = MASTER STARTD SCHEDD SECOND\nSECOND = $(SCHEDD)\nSECOND.K = 2\nK = 1\n"
        "LOCAL_CONFIG_DIR = $(LOCAL_DIR)/config.d\nSEC_TOKEN_SYSTEM_DIRECTORY = $(LOCAL_DIR)/tokens\n"
        "SEC_PASSWORD_DIRECTORY = $(LOCAL_DIR)/keys\nA = $(B)\nB = $(A)\nS = abc\nI = $INT(S)\n"
        "BLOCK @=x\none\n$(NOPE) two\n@x\ninclude command into $(LOCAL_DIR)/cache : $(LOCAL_DIR)/make\n",
        make="#!/bin/sh\necho MADE = 1\n",
        cache="MADE = 1\n",
    )
    by_sh, by_powershell = collect_local(root, key=KEY), through(server, root)

    def settings(host):
        return {
            name: {setting for setting in view if setting.name != "PERIODIC_CHECKPOINT"}
            for name, view in host.views.items()
        }

    def portable(host):
        return {
            path: replace(fact, mode=None, uid=None, owner=None, group=None, size=None, interpreter=None)
            for path, fact in host.files.items()
            # Other tests change the folders above this one.
            if not tmp_path.parent.is_relative_to(path)
        }

    assert (by_powershell.failure, by_powershell.gaps) == (None, ())
    assert settings(by_powershell) == settings(by_sh)
    assert portable(by_powershell) == portable(by_sh)
    assert by_powershell.files.keys() == by_sh.files.keys()
    assert by_sh.files[str(tmp_path / "keys/POOL")].digest
    assert str(tmp_path / "make") in by_sh.files
    for part in ("version", "platform", "sources", "aborts", "daemons"):
        assert getattr(by_powershell, part) == getattr(by_sh, part), part
    assert by_powershell.system.tokens == by_sh.system.tokens != ()
    assert by_powershell.system.execute_disk_mb == by_sh.system.execute_disk_mb
    assert by_powershell.system.utc_offset == by_sh.system.utc_offset


def test_a_config_that_does_not_load_keeps_its_text(server, tmp_path):
    host = through(server, write_config(tmp_path, "A = 1\nno operator\n"))
    assert (host.config_error.file, host.config_error.line) == (str(tmp_path / "condor_config"), 3)
    assert "no operator" in host.source_text(host.config_error.file)


def test_a_missing_htcondor_is_named(server, tmp_path):
    host = collect_one(server.target(condor_bin=str(tmp_path)))
    assert host.failure.startswith("HTCondor is not installed")


def test_the_encryption_fault_is_found_and_gone_once_fixed(server, tmp_path):
    config = "DAEMON_LIST = MASTER STARTD\nENCRYPT_EXECUTE_DIRECTORY = {}\n"
    root = write_config(tmp_path, config.format(True))
    entry = server.inventory_entry() | {"condor_bin": str(condor_bin()), "root_config": str(root)}
    inventory = tmp_path / "inventory.yml"
    inventory.write_text(json.dumps({"hosts": {"win01.example.org": entry}}))

    code, report = report_of("check", inventory)
    (finding,) = findings(report, "encrypt-execute-without-runas-owner")
    place = finding["locations"][0]
    assert (code, place["host"], place["file"], place["line"]) == (1, "win01.example.org", str(root), 3)

    write_config(tmp_path, config.format(False))
    assert not findings(report_of("check", inventory)[1], "encrypt-execute-without-runas-owner")


def lab_host(server, pool, folder, name, text):
    """The probe runs on this machine, and finds that host's daemons through its address files."""
    files = pool.folder / name / "upper"
    root = write_config(
        folder,
        f"{text}LOG = {files}/var/log/condor\nSPOOL = {files}/var/spool/condor\n"
        f"NETWORK_INTERFACE = {pool.address(name)}\nSEC_CLIENT_AUTHENTICATION = OPTIONAL\n",
    )
    return through(server, root)


def test_it_learns_of_a_schedd_from_the_running_master(server, pool, tmp_path):
    text = "DAEMON_LIST = MASTER\nif $(IsMaster)\ninclude command : /bin/false\nendif\n"
    with submitted(pool, "executable = /bin/true\ntransfer_executable = false\nhold = true", count=2):
        host = lab_host(server, pool, tmp_path, "ap", text)
    assert host.gaps == ()
    assert "SCHEDD" in host.seen_by("MASTER")["DAEMON_LIST"].items
    assert len(host.daemons["SCHEDD"].jobs) == 2


def test_the_second_visit_brings_the_shapes_of_a_large_queue(server, pool, tmp_path):
    text = "DAEMON_LIST = MASTER SCHEDD\nSYSTEM_PERIODIC_HOLD = Project > 5\n"
    job = "executable = /bin/true\ntransfer_executable = false\nrequirements = false\n"
    crowd = SMALL_QUEUE.most + 1
    with (
        submitted(pool, f"{job}+Project = 2\n+DAGManJobId = 7\nhold = true"),
        submitted(pool, f"{job}+Project = 1", count=crowd),
    ):
        host = lab_host(server, pool, tmp_path, "ap", text)
        target = server.target("here", condor_bin=str(condor_bin()), root_config=host.sources[0].name)
        (host,) = with_job_shapes(Collector(CollectOptions(key=KEY)), [target], [host])
    counts = Counter()
    for ad in host.daemons["SCHEDD"].job_shapes:
        counts[ad.number("Project")] += ad.number("JobCount") or 1
    assert (host.gaps, counts) == ((), {1: crowd, 2: 1})
    assert [job.number("DAGManJobId") for job in host.daemons["SCHEDD"].jobs] == [7]


@pytest.mark.parametrize(("name", "daemon"), [("ep1", "STARTD"), ("ap", "SCHEDD"), ("cm", "COLLECTOR")])
def test_it_reads_real_daemons(server, pool, tmp_path, name, daemon):
    host = lab_host(server, pool, tmp_path, name, f"DAEMON_LIST = MASTER {daemon}\n")
    read = host.daemons[daemon]
    assert (host.gaps, read.state) == ((), DaemonState.ANSWERING)
    assert read.settings["UID_DOMAIN"].value == "pool.test"
    if daemon == "STARTD":
        assert read.ads[0].text("UidDomain") == "pool.test"
        assert "memory" in read.attribute_names
        assert read.plain_values.is_true("HasFileTransfer")
        assert "Machine" not in read.plain_values
    elif daemon == "SCHEDD":
        assert read.jobs is not None
    else:
        assert {ad.text("Machine") for ad in read.pool_ads} == set(pool.hosts)


def test_both_probes_bring_the_maps_and_what_they_include(server, tmp_path):
    (tmp_path / "maps.d").mkdir()
    (tmp_path / "maps.d/10 a").write_text("SSL (.*) visitor\n")
    (tmp_path / "main.map").write_text("@include maps.d\nFS (.*) \\1\n")
    (tmp_path / "key").write_text("synthetic-secret\n")
    config = (
        "CERTIFICATE_MAPFILE = $(LOCAL_DIR)/main.map\nSCHEDD.CLASSAD_USER_MAPFILE_Wrong = $(LOCAL_DIR)/key\n"
    )
    root = write_config(tmp_path, f"DAEMON_LIST = MASTER\n{config}")
    for host in (collect_local(root, key=KEY), through(server, root)):
        assert {each.name.removeprefix(f"{tmp_path}/"): each.text for each in host.maps} == {
            "main.map": "@include maps.d\nFS (.*) \\1\n",
            "maps.d/10 a": "SSL (.*) visitor\n",
            "key": None,
        }
        assert host.files[str(tmp_path / "maps.d")].entries == ("10 a",)
