"""Edits that live daemons have not applied, found through the command line."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.rig.cli import condorlint, report_of
from tests.rig.pool import CONFIG_DIR

AP, EP, EP2 = "ap.pool.test", "ep1.pool.test", "ep2.pool.test"
SCRIPT = "/etc/condor/limit.sh"


def drift(pool, *options, rules="reconfig-needed,restart-needed,collector-ad-stale"):
    """Each finding as (rule, severity, hosts at fault, knobs)."""
    _, report = report_of("check", pool.inventory(), "--select", rules, "--no-queue", *options)
    assert not report["incomplete"]
    return [(each["rule"], each["severity"], each["affected"], each["knobs"]) for each in report["findings"]]


def on_each(action, *hosts):
    with ThreadPoolExecutor() as threads:
        list(threads.map(action, hosts))


def test_healthy_pool_has_no_drift(pool):
    assert drift(pool, rules="drift") == []


def test_edits_need_a_reconfig_and_no_more(pool):
    with (
        pool.staged(EP, "START = Cpus > 0\nDAEMON_LIST = $(DAEMON_LIST) SCHEDD\n", reconfig=False),
        pool.staged(AP, "UID_DOMAIN = other.test\n", reconfig=False),
        pool.staged(EP2, "STARTD_DEBUG = D_FULLDEBUG\n", reconfig=False) as not_asked,
    ):
        # File times are in whole seconds.
        pool.run(EP2, f"sleep 1; touch {not_asked}")
        assert drift(pool) == [
            ("reconfig-needed", "error", [AP], ["UID_DOMAIN"]),
            ("reconfig-needed", "warning", [EP], ["START"]),
            ("reconfig-needed", "warning", [EP], ["DAEMON_LIST"]),
            ("reconfig-needed", "info", [EP2], []),
        ]
        on_each(pool.reconfig, EP, AP, EP2)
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


def test_a_reconfig_does_not_hide_a_pending_restart(pool):
    spare = f"{pool.address(EP).rpartition('.')[0]}.99"
    static = "SLOT_TYPE_1 = cpus=1, memory=256\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1_PARTITIONABLE = false\n"
    pending = [
        ("restart-needed", "warning", [EP], ["NUM_CPUS"]),
        ("restart-needed", "warning", [EP], ["MEMORY"]),
        ("restart-needed", "warning", [EP], ["NETWORK_INTERFACE"]),
        ("restart-needed", "warning", [EP2], ["SLOT_TYPE_1_PARTITIONABLE", "NUM_SLOTS_TYPE_1"]),
    ]
    with (
        pool.staged(EP, f"NUM_CPUS = 37\nMEMORY = 777\nNETWORK_INTERFACE = {spare}\n", reconfig=False),
        pool.staged(EP2, static, reconfig=False),
    ):
        assert drift(pool) == pending
        on_each(pool.reconfig, EP, EP2)
        assert drift(pool) == pending
        on_each(pool.restart, EP, EP2)
        assert drift(pool) == []


def test_ad_goes_stale_when_the_collector_drops_its_updates(pool):
    slot = f'MyType == "Machine" && Name == "slot1@{EP}"'
    age = f"condor_status -constraint '{slot}' -af 'time() - LastHeardFrom'"
    with pool.staged("cm", f"COLLECTOR_REQUIREMENTS = ({slot}) =!= true\n"):
        # Two intervals of 5 s, and the rule's minute of grace.
        pool.wait_until(lambda: int(pool.run("cm", age).stdout) > 71 or time.sleep(3), 150)
        assert drift(pool) == [("collector-ad-stale", "warning", [EP], [])]
    pool.wait_until(lambda: int(pool.run("cm", age).stdout) < 20)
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
