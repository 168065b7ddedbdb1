"""One wrong macro on hundreds of synthetic hosts is one finding, whatever derives from it."""

import random
from dataclasses import replace

import pytest

from condorlint.model.report import Severity
from condorlint.usecases.check import judge
from tests.benchmark.large_pool import copy_of, installed
from tests.rig.example_pool import example_snapshot
from tests.rig.synthetic import bring_to_life

SITE = """\
CONDOR_HOST = cm.example.org
DOMAIN = example.org
LIMIT = 3600
use SECURITY : recommended
use ROLE : get_htcondor_{role}
UID_DOMAIN = $(DOMAIN)
FILESYSTEM_DOMAIN = $(DOMAIN)
CCB_ADDRESS = {broker}
ALLOW_NEGOTIATOR = $(ALLOW_NEGOTIATOR) condor@$(CONDOR_HOST)
ALLOW_ADMINISTRATOR = $(ALLOW_ADMINISTRATOR) condor@$(CONDOR_HOST)
MAXJOBRETIREMENTTIME = $(LIMIT)
CLAIM_WORKLIFE = $(LIMIT)
PREEMPT = TotalJobRunTime > $(LIMIT)
"""
FAULTS = {
    "misspelt": "CONDOR_HOST = cn.example.org",
    "no-collector": "CONDOR_HOST = ap.example.org",
    "loopback": "CONDOR_HOST = localhost",
    "empty": "CONDOR_HOST =",
    "domain": "DOMAIN = example.com",
    "limit": "LIMIT = 60",
    "broken-limit": "LIMIT = 1 hour",
}


def tree(role, fault=""):
    text = SITE.format(role=role, broker="$(COLLECTOR_HOST)" if role == "execute" else "")
    return {"bare": True, "files": {"config.d/10-pool.conf": text}, "config": f"{fault}\n"}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    hosts = {"cm": tree("central_manager"), "ap": tree("submit"), "sound-original0": tree("execute")}
    hosts |= {f"{name}-original0": tree("execute", fault) for name, fault in FAULTS.items()}
    return example_snapshot({"hosts": hosts}, folder), folder


def alarms(originals, fault, faulty, total):
    snapshot, folder = originals
    by_name = {
        host.name.partition(".")[0]: installed(host, str(folder / host.name)) for host in snapshot.hosts
    }
    hosts = [by_name["cm"], by_name["ap"]]
    for n in range(total):
        original = by_name[f"{fault if n < faulty else 'sound'}-original0"]
        hosts.append(copy_of(original, f"ep{n}.example.org", f"10.0.{n >> 8}.{n & 255}", random.Random(n)))
    report = judge(replace(snapshot, hosts=tuple(hosts)))
    # The same pool alive, where the collector has no ads from hosts that report elsewhere.
    astray = {
        name: {"collector_ad": "absent"} for name in ("MASTER", "STARTD") if "CONDOR_HOST" in FAULTS[fault]
    }
    specs = (
        (host, {"address": f"10.1.{n >> 8}.{n & 255}", **(astray if 2 <= n < faulty + 2 else {})})
        for n, host in enumerate(hosts)
    )
    live = judge(replace(snapshot, hosts=tuple(bring_to_life(specs))))
    return [[each for each in each.findings if each.severity is not Severity.INFO] for each in (report, live)]


def assert_one_cause(originals, fault, faulty, total):
    root = FAULTS[fault].split()[0]
    for found in alarms(originals, fault, faulty, total):
        assert len(found) == 1, [(each.rule, each.knobs, each.message) for each in found]
        assert root in {fact.name for fact in found[0].facts}
        assert {f"ep{n}.example.org" for n in range(faulty)} == {
            name for name in found[0].affected if name.startswith("ep")
        }


@pytest.mark.parametrize("faulty", [500, 120])
def test_500_hosts_with_a_wrong_central_manager(originals, faulty):
    assert_one_cause(originals, "misspelt", faulty, 500)


@pytest.mark.parametrize("fault", FAULTS)
def test_root_macro_on_some_hosts(originals, fault):
    assert_one_cause(originals, fault, 4, 20)


@pytest.mark.parametrize("fault", [fault for fault in FAULTS if fault != "limit"])
def test_root_macro_on_all_execute_hosts(originals, fault):
    assert_one_cause(originals, fault, 20, 20)


def test_an_upgrade_rule_speaks_for_the_values_that_it_breaks(tmp_path):
    hosts = {
        "ep1": "BIG = 4G\nMEMORY = $(BIG)\nPREEMPT = ImageSize > $(BIG)\n",
        "ep2": "START = $(CPUIdle) && True\n",
    }
    report = judge(example_snapshot({"hosts": hosts}, tmp_path))
    assert [each.rule for each in report.findings] == ["upgrade-desktop-macros", "upgrade-unit-suffix"]


def test_one_line_in_many_config_trees_is_one_row(tmp_path):
    hosts = dict.fromkeys(("ep1", "ep2", "ep3"), "KILL = True\n") | {"ep4": ""}
    [finding] = judge(example_snapshot({"hosts": hosts}, tmp_path)).findings
    rows = [(len(fact.hosts), fact.origin) for fact in finding.facts]
    assert rows == [(3, "$(CONFIG_ROOT)/config.d/50-site.conf:1"), (1, "default")]
