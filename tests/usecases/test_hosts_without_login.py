"""Hosts that are known only by their ads. The ads are synthetic."""

import json
from dataclasses import replace

import pytest

from condorlint.collect.live.advertised import hosts_from_ads
from condorlint.inventory import load_inventory
from condorlint.model.ads import Ad
from condorlint.model.inventory import DeclaredJob, Expectation, Policy, Target
from condorlint.model.pool import Snapshot
from condorlint.model.report import Obstacle, Severity
from condorlint.storage import read_snapshot, write_snapshot
from condorlint.usecases.check import judge
from condorlint.usecases.diff import diff_hosts, diff_snapshots
from tests.report.site import digest, in_process
from tests.rig.example_pool import example_snapshot, full_name
from tests.rig.synthetic import KEY

SLOT = {
    "MyType": '"Machine"',
    "CondorVersion": '"$CondorVersion: 25.0.1 $"',
    "OpSys": '"LINUX"',
    "Arch": '"X86_64"',
    "UidDomain": '"example.org"',
    "Start": "true",
    "Rank": "0.0",
    "TotalSlotDisk": 50_000_000,
    "PartitionableSlot": "true",
    "NumDynamicSlots": 0,
    **dict.fromkeys(("SlotID", "SlotTypeID", "TotalSlots"), 1),
    **dict.fromkeys(("TotalCpus", "TotalSlotCpus", "DetectedCpus"), 8),
    **dict.fromkeys(("TotalMemory", "TotalSlotMemory", "DetectedMemory"), 16000),
}
WINDOWS = {"OpSys": '"WINDOWS"', "LocalCredd": '"cm.example.org"'}


def slot(name, **changes):
    own = dict.fromkeys(("Machine", "FileSystemDomain"), json.dumps(full_name(name)))
    return Ad({key.lower(): str(value) for key, value in (SLOT | own | changes).items()})


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    hosts = {"cm": "", "ap": "CREDD_HOST = cm.example.org\n"}
    return example_snapshot({"hosts": hosts, "live": True}, tmp_path_factory.mktemp("trees")).hosts


def pool_with(servers, policy=None, **hosts):
    ads = [slot(name, **changes) for name, changes in hosts.items()]
    return Snapshot((*servers, *hosts_from_ads(map(Target, hosts), ads, KEY)), policy or Policy())


def alarms(snapshot):
    report = judge(snapshot)
    assert not report.crashes and not report.incomplete
    return [(each.rule, *each.affected) for each in report.findings if each.severity > Severity.INFO]


def test_healthy_hosts_are_quiet_and_what_they_lack_does_not_apply(servers):
    larger = dict.fromkeys(("TotalMemory", "TotalSlotMemory"), 64000) | {"DetectedMemory": 65000}
    draining = {"Draining": "true", "Start": "false"}
    snapshot = pool_with(servers, ep1={}, ep2={}, ep3={}, ep4=larger, ep5=draining)
    assert alarms(snapshot) == []
    lacks = judge(snapshot).not_evaluated
    assert {each.obstacle for each in lacks if "ep1" in each.hosts} == {Obstacle.DOES_NOT_APPLY}
    assert not [each for each in lacks if each.rule.startswith("uid-domain-un")]
    assert not diff_snapshots(pool_with(servers, ep1={}), pool_with(servers, ep1=draining)).has_differences


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"UidDomain": '"example.ogr"'}, "uid-domain-mismatch"),
        ({"CondorVersion": '"$CondorVersion: 10.0.9 $"'}, "version-span"),
        ({"LocalCredd": '"CM.example.org"'}, "credd-host-mismatch"),
        ({"Start": "KeyboardIdle > 600 && KeyboardIdle < 60"}, "expression-never-true"),
        ({"Start": 'Owner == "alice"'}, "peer-drift"),
    ],
)
def test_a_fault_is_found_on_its_host(servers, changes, rule):
    snapshot = pool_with(servers, ep1={}, ep2={}, ep3={}, ep4=changes)
    if "LocalCredd" in changes:
        windows = [replace(host, os="windows") if host.runs("SCHEDD") else host for host in servers]
        snapshot = pool_with(windows, ep1=WINDOWS, ep2=WINDOWS, ep4=WINDOWS | changes)
    assert [each for each in alarms(snapshot) if each[1].startswith("ep")] == [(rule, "ep4")]


def test_expectations_hold_only_for_what_is_advertised(servers):
    entries = (Expectation(knob, "equals", ("x",), hosts="ep1") for knob in ("UID_DOMAIN", "PREEMPT"))
    report = judge(pool_with(servers, Policy(tuple(entries)), ep1={}))
    assert [each.knobs for each in report.findings if each.rule == "expectation-unmet"] == [("UID_DOMAIN",)]
    (lack,) = (each for each in report.not_evaluated if each.rule == "expectation-unmet")
    assert (lack.obstacle, "PREEMPT" in lack.reason) == (Obstacle.DOES_NOT_APPLY, True)


@pytest.mark.parametrize(
    ("changes", "request_memory", "rules"),
    [
        ({}, 8000, []),
        ({}, 32000, ["declared-job-cannot-run"]),
        ({"Start": "false"}, 8000, ["declared-job-cannot-run", "jobs-cannot-run"]),
        ({"Start": "NodeIsHealthy =?= true"}, 8000, []),
        # Slots of another type may take the job.
        ({"TotalSlots": 3}, 32000, []),
    ],
)
def test_jobs_are_rehearsed_on_the_advertised_slots(servers, changes, request_memory, rules):
    policy = Policy(jobs=(DeclaredJob("big", f"request_memory = {request_memory}"),))
    found = alarms(pool_with(servers, policy, ep1=changes))
    assert bool(found) == bool(rules)
    assert {each[0] for each in found} <= set(rules)


@pytest.mark.parametrize(("kilobytes", "is_too_much"), [(60_000_000, False), (70_000_000, True)])
def test_the_largest_disk_counts(servers, kilobytes, is_too_much):
    policy = Policy(jobs=(DeclaredJob("wide", f"request_disk = {kilobytes}"),))
    assert bool(alarms(pool_with(servers, policy, ep1={}, ep2={"TotalSlotDisk": 65_000_000}))) == is_too_much


@pytest.mark.parametrize(
    ("ads", "reason"),
    [
        ([slot("ep2")], "has no ad"),
        ([slot("ep1", Absent="true")], "has no ad"),
        ([slot("ep1.a.org"), slot("ep1.b.org")], "several hosts"),
    ],
)
def test_a_host_without_its_own_ad_is_unread(ads, reason):
    (host,) = hosts_from_ads([Target("ep1")], ads, KEY)
    assert reason in host.failure


def test_no_text_that_may_be_a_secret_is_stored(servers, tmp_path):
    start = 'TARGET.Owner == "alice" && TARGET.Pass == "sesame" && regexp("a\\"sesame", Cmd) && Key =?= Mine'
    write_snapshot(tmp_path / "pool.gz", pool_with(servers, ep1={"Start": start, "Mine": '"sesame"'}))
    host = read_snapshot(tmp_path / "pool.gz").hosts[-1]
    assert '"alice"' in host.config["START"].value
    assert "sesame" not in repr((list(host.config), host.daemons))


def test_a_host_with_a_login_is_compared_only_in_what_is_advertised(tmp_path):
    (own,) = example_snapshot({"hosts": {"ep1": "PREEMPT = true\n"}}, tmp_path).hosts
    (other,) = hosts_from_ads([Target("ep2")], [slot("ep2", UidDomain='"other.org"')], KEY)
    assert [each.knob for each in diff_hosts(own, other).changes] == ["UID_DOMAIN"]


def test_report_follows_a_fault_until_it_is_resolved(servers, tmp_path):
    def news(**changes):
        write_snapshot(tmp_path / "pool.gz", pool_with(servers, ep1={}, ep2=changes))
        options = ("--state", tmp_path / "state", "--format", "json", "--select", "uid-domain-mismatch")
        return digest(in_process("report", tmp_path / "pool.gz", *options).out)

    fault = [("uid-domain-mismatch", "ep2")]
    assert news() == {"first": True}
    assert news(UidDomain='"b.org"') == {"findings": fault, "changes": [("UID_DOMAIN", "b.org", "ep2")]}
    assert news() == {"resolved": fault, "changes": [("UID_DOMAIN", "example.org", "ep2")]}


def test_thousands_of_pilots_give_a_few_infos(servers):
    old = '"$CondorVersion: 9.0.1 $"'
    pilots = tuple(
        slot(f"n{n}.grid.net", UidDomain=f'"site{n % 900}.net"', CondorVersion=old) for n in range(5000)
    )
    submit, manager = servers
    collector = manager.daemons["COLLECTOR"]
    collector = replace(collector, pool_ads=(*collector.pool_ads, *pilots))
    manager = replace(manager, daemons={**manager.daemons, "COLLECTOR": collector})
    known = judge(pool_with(servers, ep1={})).findings
    found = [each for each in judge(pool_with((submit, manager), ep1={})).findings if each not in known]
    assert [(each.rule, each.severity) for each in found] == [
        (rule, Severity.INFO) for rule in ("host-not-in-inventory", "uid-domain-mismatch", "version-span")
    ]
    assert all("5,000 hosts" in each.message and len(each.facts) <= 5 for each in found)


@pytest.mark.ansible
def test_an_ansible_inventory_names_the_connection(tmp_path):
    (tmp_path / "hosts.ini").write_text("cm\nep1 condorlint_connection=collector ansible_connection=docker\n")
    assert [each.connection for each in load_inventory(tmp_path / "hosts.ini").targets] == [
        "ssh",
        "collector",
    ]
