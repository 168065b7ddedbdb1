"""Topology and slot faults on live daemons, through the command."""

import pytest

from tests.rig.cli import alarms, findings, report_of

EP1 = "ep1.pool.test"
RULES = (
    "collector-host-mismatch,daemon-list-invalid,daemon-not-advertised,negotiator-count,ad-lifetime-too-short,"
    "shared-port-conflict,network-identity-invalid,daemons-collide,host-not-in-inventory,slots-overcommitted,"
    "execute-directory-invalid"
)


def check(inventory, *options):
    return report_of("check", inventory, "--select", RULES, *options)[1]


@pytest.mark.parametrize(
    ("text", "rule", "knob"),
    [
        ("CONDOR_HOST = cn.pool.test\n", "collector-host-mismatch", "CONDOR_HOST"),
        ("SLOT_TYPE_1 = cpus=4000\nNUM_SLOTS_TYPE_1 = 2\n", "slots-overcommitted", "SLOT_TYPE_1"),
    ],
)
def test_fault_that_a_reconfig_hides_is_found_and_then_gone(pool, text, rule, knob):
    with pool.staged("ep1", text):
        report = check(pool.inventory())
    assert [alarm[:2] for alarm in alarms(report)] == [(rule, [EP1])]
    assert knob in findings(report, rule)[0]["knobs"]
    assert check(pool.inventory())["findings"] == []


def test_stopped_daemons_are_one_finding(pool):
    try:
        pool.run("ep1", "condor_off -fast -master")
        pool.wait_until(lambda: not pool.daemons("ep1"))
        report = check(pool.inventory())
    finally:
        pool.reset("ep1")
    assert [alarm[:2] for alarm in alarms(report)] == [("daemon-not-advertised", [EP1])]
    assert check(pool.inventory())["findings"] == []


def test_host_missing_from_the_inventory_is_told_from_one_left_out(pool):
    inventory = pool.inventory()
    assert check(inventory, "--limit", "cm.pool.test")["findings"] == []
    inventory.write_text("".join(line for line in inventory.read_text().splitlines(True) if EP1 not in line))
    [finding] = check(inventory)["findings"]
    assert finding["rule"] == "host-not-in-inventory"
    assert EP1 in str(finding)
