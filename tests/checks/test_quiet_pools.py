"""Healthy pools raise no warning and no error under any rule. Live facts and Windows hosts are synthetic."""

from dataclasses import replace

import pytest

from condorlint.model.report import Severity
from condorlint.usecases.check import judge
from tests.rig.example_pool import example_snapshot
from tests.rig.synthetic import bring_to_life
from tests.rig.tools import CONDOR_VERSIONS

ROLES = {"cm": "CentralManager", "ap": "Submit", "ep": "Execute"}
INSTALLER_ROLES = {"cm": "central_manager", "ap": "submit", "ep": "execute"}

SHARED = """\
CENTRAL_MANAGER1 = cm1.example.org
CENTRAL_MANAGER2 = cm2.example.org
CONDOR_HOST = $(CENTRAL_MANAGER1), $(CENTRAL_MANAGER2)
CREDD_HOST = ap-credd.example.org
"""
MANAGER = """\
HAD_CONTROLLEE = NEGOTIATOR
HAD_USE_PRIMARY = TRUE
HAD_USE_REPLICATION = TRUE
MASTER_NEGOTIATOR_CONTROLLER = HAD
MASTER_HAD_BACKOFF_CONSTANT = 360
DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, HAD, REPLICATION
STATE_FILE = $(SPOOL)/Accountantnew.log
"""
ON_THE_SHARED_PORT = """\
HAD_USE_SHARED_PORT = TRUE
HAD_LIST = \\
  $(CENTRAL_MANAGER1):$(SHARED_PORT_PORT), \\
  $(CENTRAL_MANAGER2):$(SHARED_PORT_PORT)
REPLICATION_USE_SHARED_PORT = TRUE
REPLICATION_LIST = $(CENTRAL_MANAGER1):$(SHARED_PORT_PORT), $(CENTRAL_MANAGER2):$(SHARED_PORT_PORT)
"""
ON_FIXED_PORTS = """\
HAD_PORT = 51450
HAD_ARGS = -f -p $(HAD_PORT)
HAD_LIST = $(CENTRAL_MANAGER1):$(HAD_PORT), $(CENTRAL_MANAGER2):$(HAD_PORT)
HAD_CONNECTION_TIMEOUT = 2
HAD_UPDATE_INTERVAL = 300
REPLICATION_PORT = 41450
REPLICATION_ARGS = -p $(REPLICATION_PORT)
REPLICATION_LIST = $(CENTRAL_MANAGER1):$(REPLICATION_PORT), $(CENTRAL_MANAGER2):$(REPLICATION_PORT)
REPLICATION_INTERVAL = 300
MAX_TRANSFER_LIFETIME = 300
"""
EXECUTE = """\
use FEATURE : PartitionableSlot
use POLICY : Hold_If_Memory_Exceeded
RESERVED_MEMORY = 1024
START = TARGET.RequestMemory <= 64000
"""
GPU = "use FEATURE : GPUs\nSTART = $(START) && TARGET.RequestGPUs > 0\n"
RUN_AS_OWNER = "STARTER_ALLOW_RUNAS_OWNER = True\nCREDD_CACHE_LOCALLY = True\n"


def alarms(snapshot):
    report = judge(snapshot)
    assert not report.incomplete
    return [
        (each.rule, each.pool, each.affected, each.message)
        for each in report.findings
        if each.severity is not Severity.INFO
    ]


def alive(snapshot, **facts):
    """With daemons and ads that agree with the files, and each host on other hardware."""
    sizes = ({"DETECTED_CPUS": 4 << n % 4, "DETECTED_MEMORY": 16000 + 7919 * n} for n in range(99))
    hosts = ((host, {"detected": size, **facts}) for host, size in zip(snapshot.hosts, sizes, strict=False))
    return replace(snapshot, hosts=tuple(bring_to_life(hosts)))


def stock_pools(version):
    """For each pool, each host's whole configuration."""
    names = "CONDOR_HOST = cm.{pool}.example.org\n"
    site = f"{names}UID_DOMAIN = example.org\nTRUST_DOMAIN = example.org\n"
    packaged = f"use SECURITY : recommended{'_v9_0' if version < '24' else ''}\n"
    everyone = "ALLOW_WRITE = *.example.org\nALLOW_DAEMON = *.example.org\n"
    security = {
        "packaged": packaged,
        "hardened": f"{packaged}use SECURITY : Strong, FIPS, With_Authentication\n",
        "hostbased": f"use SECURITY : Host_Based\n{everyone}",
    }
    pools = {
        pool: {host: f"{site}{text}use ROLE : {role}\n" for host, role in ROLES.items()}
        for pool, text in security.items()
    }
    pools["installer"] = {
        host: f"{names}use ROLE : get_htcondor_{role}\n" for host, role in INSTALLER_ROLES.items()
    }
    pools["userbased"] = {"desk": "use ROLE : Personal\nuse SECURITY : User_Based\n"}
    pools["personal"] = {"desk": f"{packaged}use ROLE : Personal\n"}
    return pools


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_stock_templates(version, tmp_path):
    hosts = {
        f"{host}.{pool}.example.org": {
            "bare": True,
            "version": version,
            "pool": pool,
            "config": text.format(pool=pool),
        }
        for pool, members in stock_pools(version).items()
        for host, text in members.items()
    }
    assert alarms(example_snapshot({"hosts": hosts}, tmp_path)) == []


def member(config, version="25.7.2", **more):
    return {"config": config, "files": {"config.d/10-pool.conf": SHARED}, "version": version, **more}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    hosts = {
        "cm1": member(MANAGER + ON_THE_SHARED_PORT),
        "cm2": member(MANAGER + ON_THE_SHARED_PORT),
        "ap-credd": member("DAEMON_LIST = $(DAEMON_LIST), CREDD\n", os="windows"),
        "ap1": member("MAX_JOBS_RUNNING = 5000\n"),
        "ap-win": member("CREDD_CACHE_LOCALLY = True\n", os="windows"),
        "ep1": member(EXECUTE),
        "ep2": member(EXECUTE + "NUM_CPUS = 4\nMEMORY = 8000\n"),
        "ep3": member(EXECUTE, "24.0.10"),
        "gpu1": member(EXECUTE + GPU, groups=["gpu"]),
        "win1": member(RUN_AS_OWNER, os="windows"),
        "win2": member(RUN_AS_OWNER, "24.0.10", os="windows"),
    }
    return example_snapshot({"hosts": hosts}, tmp_path_factory.mktemp("mixed"))


@pytest.mark.parametrize("state", [lambda trees: trees, alive], ids=["trees", "live"])
def test_mixed_pool(mixed, state):
    assert alarms(state(mixed)) == []


@pytest.mark.parametrize(
    "listed", ["cm1", "ep", "ap", "cm2 ap1 ep1", "ap-win win", "ap-credd win1", "ap ep gpu"]
)
@pytest.mark.parametrize("is_live", [False, True], ids=["trees", "live"])
def test_inventory_of_only_some_hosts(mixed, listed, is_live):
    whole = alive(mixed) if is_live else mixed
    some = tuple(host for host in whole.hosts if host.name.startswith(tuple(listed.split())))
    assert alarms(replace(whole, hosts=some)) == []


def test_central_managers_on_fixed_ports(tmp_path):
    hosts = dict.fromkeys(("cm1", "cm2"), member(MANAGER + ON_FIXED_PORTS)) | {"ep": member("")}
    trees = example_snapshot({"hosts": hosts}, tmp_path)
    assert alarms(trees) == alarms(alive(trees)) == []


@pytest.mark.parametrize("on_the_manager", ["condor.example.org", "$(FULL_HOSTNAME)"])
def test_central_manager_under_an_alias(on_the_manager, tmp_path):
    hosts = dict.fromkeys(("ap", "ep"), "CONDOR_HOST = condor.example.org\n")
    trees = example_snapshot({"hosts": hosts | {"cm": f"CONDOR_HOST = {on_the_manager}\n"}}, tmp_path)
    assert alarms(trees) == alarms(alive(trees)) == []


def test_personal_pool(tmp_path):
    text = "use ROLE : Personal\nuse SECURITY : User_Based\nNETWORK_INTERFACE = 127.0.0.1\n"
    trees = example_snapshot({"hosts": {"desk": {"bare": True, "config": text}}}, tmp_path)
    assert alarms(trees) == alarms(alive(trees, address="127.0.0.1")) == []
