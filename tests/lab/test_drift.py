"""Edits that live daemons have not applied, found through the command line."""

import pytest

from tests.rig.cli import condorlint, report_of
from tests.rig.pool import CONFIG_DIR

EP = "ep1.pool.test"
SCRIPT = "/etc/condor/limit.sh"


def drift(pool, *options, rules="reconfig-needed,restart-needed,collector-ad-stale"):
    """Each finding as (rule, severity, hosts at fault, knobs)."""
    _, report = report_of("check", pool.inventory(), "--select", rules, "--no-queue", *options)
    assert not report["incomplete"]
    return [(each["rule"], each["severity"], each["affected"], each["knobs"]) for each in report["findings"]]


def test_healthy_pool_has_no_drift(pool):
    assert drift(pool, rules="drift") == []


@pytest.mark.parametrize(
    ("text", "severity", "knobs"),
    [
        ("START = Cpus > 0\n", "warning", ["START"]),
        ("UID_DOMAIN = other.test\n", "error", ["UID_DOMAIN"]),
        ("STARTD_DEBUG = D_FULLDEBUG\n", "info", []),
        ("DAEMON_LIST = $(DAEMON_LIST) SCHEDD\n", "warning", ["DAEMON_LIST"]),
    ],
    ids=["policy", "agreement", "not-asked", "daemon-list"],
)
def test_edit_needs_a_reconfig_and_no_more(pool, text, severity, knobs):
    with pool.staged(EP, text, reconfig=False) as path:
        if severity == "info":
            # File times are in whole seconds.
            pool.run(EP, f"sleep 1; touch {path}")
        assert drift(pool) == [("reconfig-needed", severity, [EP], knobs)]
        pool.reconfig(EP)
        if "DAEMON_LIST" in text:
            pool.wait_until(lambda: not pool.run(EP, "condor_q -allusers", check=False).returncode)
        assert drift(pool) == []


def test_new_script_output_is_blamed_on_its_macro(pool):
    try:
        pool.write(EP, SCRIPT, "#!/bin/sh\necho LIMIT = 100\n", mode=0o755)
        with pool.staged(EP, f"include command : {SCRIPT}\nSTART = RequestMemory < $(LIMIT)\n"):
            pool.write(EP, SCRIPT, "#!/bin/sh\necho LIMIT = 200\n", mode=0o755)
            assert drift(pool) == [("reconfig-needed", "warning", [EP], ["LIMIT"])]
            pool.reconfig(EP)
            assert drift(pool) == []
    finally:
        pool.remove(EP, SCRIPT)
        pool.reset(EP)


@pytest.mark.parametrize(
    ("text", "knob"),
    [
        ("NUM_CPUS = 37\n", "NUM_CPUS"),
        ("MEMORY = 777\n", "MEMORY"),
        ("SLOT_TYPE_1 = cpus=1, memory=256\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1_PARTITIONABLE = false\n", None),
        ("NETWORK_INTERFACE = {spare}\n", "NETWORK_INTERFACE"),
    ],
    ids=["cpus", "memory", "slot-type", "interface"],
)
def test_a_reconfig_does_not_hide_a_pending_restart(pool, text, knob):
    spare = f"{pool.address(EP).rpartition('.')[0]}.99"
    knobs = [knob] if knob else ["SLOT_TYPE_1_PARTITIONABLE", "NUM_SLOTS_TYPE_1"]
    with pool.staged(EP, text.format(spare=spare), reconfig=False):
        assert drift(pool) == [("restart-needed", "warning", [EP], knobs)]
        pool.reconfig(EP)
        assert drift(pool) == [("restart-needed", "warning", [EP], knobs)]
        pool.restart(EP)
        assert drift(pool) == []


def test_show_diff_and_since_see_an_edit(pool, tmp_path):
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    assert condorlint("collect", pool.inventory(), "-o", before).returncode == 0
    with pool.staged(EP, "START = False\n", reconfig=False):
        assert condorlint("collect", pool.inventory(), "-o", after).returncode == 0
        since = drift(pool, "--since", before, rules="changed-since")
    assert since == [("changed-since", "warning", [EP], ["START"])]

    code, difference = report_of("diff", before, after)
    roots = [(each["knob"], each["hosts"], each["new"]) for each in difference["changes"] if not each["via"]]
    assert (code, roots) == (1, [("START", [EP], "False")])

    _, listing = report_of("show", after, "start", "--limit", EP)
    disk, running = listing["knobs"][0]["values"]
    assert (disk["value"], disk["origin"]) == ("False", f"{CONFIG_DIR}/50-fault.conf:1")
    assert (running["value"], running["views"], running["differs_from_disk"]) == ("True", ["STARTD"], True)
