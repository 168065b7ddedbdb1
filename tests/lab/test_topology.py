"""Topology and slot faults on live daemons, through the command."""

from condorlint.condor.slots import slot_layout
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.collect import collect
from tests.rig.cli import alarms, report_of

EP1, EP2 = "ep1.pool.test", "ep2.pool.test"
RULES = (
    "collector-host-mismatch,daemon-list-invalid,daemon-not-advertised,negotiator-count,ad-lifetime-too-short,"
    "shared-port-conflict,network-identity-invalid,daemons-collide,host-not-in-inventory,slots-overcommitted,"
    "execute-directory-invalid"
)


def check(inventory, *options):
    return report_of("check", inventory, "--select", RULES, *options)[1]


def test_faults_that_a_reconfig_hides_are_found_and_then_gone(pool):
    with (
        pool.staged(EP1, "CONDOR_HOST = cn.pool.test\n"),
        pool.staged(EP2, "SLOT_TYPE_1 = cpus=4000\nNUM_SLOTS_TYPE_1 = 2\n"),
    ):
        report = check(pool.inventory())
    found = [(each["rule"], each["affected"], each["knobs"][0]) for each in report["findings"]]
    assert found == [
        ("collector-host-mismatch", [EP1], "CONDOR_HOST"),
        ("slots-overcommitted", [EP2], "SLOT_TYPE_1"),
    ]
    assert check(pool.inventory())["findings"] == []


def test_slot_layout_is_the_startds(pool):
    machine = (
        "NUM_CPUS = 12\nMEMORY = 9000\nRESERVED_MEMORY = 1000\nNUM_SLOTS_TYPE_1 = 2\nNUM_SLOTS_TYPE_2 = 1\n"
    )
    fits = "SLOT_TYPE_1 = c=2, ram=25%\nSLOT_TYPE_2 = 1/2\nSLOT_TYPE_2_PARTITIONABLE = true\n"
    no_disk_left = "SLOT_TYPE_1 = cpus=1, disk=50%\nSLOT_TYPE_2 = cpus=1\n"
    with (
        pool.staged(EP1, f"{machine}{fits}SLOT_TYPE_1_PARTITIONABLE = false\n", reconfig=False),
        pool.staged(EP2, machine + no_disk_left, reconfig=False),
    ):
        pool.restart(EP1)
        refusal = pool.run(
            EP2, "_CONDOR_STARTD_ADDRESS_FILE= timeout 60 condor_startd -f -t 2>&1", check=False
        )
        snapshot = collect(pool.inventory(), limit=f"{EP1},{EP2}")
    assert "Ran out of system resources" in refusal.stdout
    report = judge(snapshot, JudgeOptions(["slots-overcommitted"]))
    assert [(each.affected, each.subject) for each in report.findings] == [((EP2,), "disk")]

    host = snapshot.hosts[0]
    layout = slot_layout(host.seen_by("STARTD"), host.version)
    ads = [ad for ad in host.daemons["STARTD"].ads if ad.kind == "machine"]
    assert (layout.cpus, layout.memory) == (ads[0].number("TotalCpus"), ads[0].number("TotalMemory"))

    def size(slot_type, resource):
        share = slot_type.shares.of(resource)
        return share.amount or share.fraction * layout.total(resource)

    predicted = [
        (size(each, "cpus"), size(each, "memory"), each.partitionable)
        for each in layout.types
        for _ in range(each.count)
    ]
    made = [
        (ad.number("TotalSlotCpus"), ad.number("TotalSlotMemory"), ad.is_true("PartitionableSlot"))
        for ad in ads
    ]
    assert predicted == sorted(made) == [(2, 2000, False), (2, 2000, False), (6, 4000, True)]


def test_stopped_daemons_are_one_finding_and_need_no_reconfig(pool, tmp_path):
    try:
        pool.run("ep1", "condor_off -fast -master")
        pool.wait_until(lambda: not pool.daemons("ep1"))
        report = check(pool.inventory())
        (tmp_path / "new").write_text("RANK = 7\n")
        change = ("--on", "ep*", "--put", tmp_path / "new", "/etc/condor/config.d/70-rank.conf")
        plan = report_of("plan", pool.inventory(), *change)[1]
    finally:
        pool.reset("ep1")
    assert [step["hosts"] for step in plan["steps"]] == [[EP2]]
    assert [note["hosts"] for note in plan["notes"] if "not running" in note["text"]] == [[EP1]]
    assert [alarm[:2] for alarm in alarms(report)] == [("daemon-not-advertised", [EP1])]
    assert check(pool.inventory())["findings"] == []


def test_daemons_that_were_turned_off(pool):
    def turned_off():
        found = report_of("check", pool.inventory(), "--select", "daemon-turned-off")[1]["findings"]
        return {host.partition(".")[0]: each["severity"] for each in found for host in each["affected"]}

    def switch(command, host, daemon):
        pool.run(host, f"{command} -daemon {daemon}")
        pool.wait_until(lambda: (daemon in " ".join(pool.daemons(host)).lower()) == (command == "condor_on"))

    daemons = {"ep1": "startd", "ep2": "startd", "ap": "schedd", "cm": "negotiator"}
    try:
        switch("condor_off -fast", "ep1", "startd")
        assert turned_off() == {"ep1": "info"}
        for host in ("ep2", "ap", "cm"):
            switch("condor_off -fast", host, daemons[host])
        assert turned_off() == dict.fromkeys(daemons, "warning")
    finally:
        for host, daemon in daemons.items():
            switch("condor_on", host, daemon)
    assert turned_off() == {}


def test_a_plain_condor_off_is_told_from_a_crash(pool):
    def times_logged(text):
        return pool.run("ep1", "cat /var/log/condor/MasterLog").stdout.count(text)

    def found_after(command, logged):
        earlier = times_logged(logged)
        pool.run("ep1", command)
        pool.wait_until(lambda: times_logged(logged) > earlier)
        _, report = report_of(
            "check", pool.inventory(), "--select", "daemon-turned-off,daemon-not-advertised"
        )
        return [(each["rule"], each["severity"]) for each in report["findings"]]

    # The master must not restart the startd while a slow machine is still checking.
    with pool.staged("ep1", "MASTER_BACKOFF_CONSTANT = 600\n"):
        assert found_after("condor_off -fast", "All daemons are gone") == [("daemon-turned-off", "info")]
        pool.run("ep1", "condor_on")
        crash = f"kill -KILL {pool.wait_until(lambda: pool.daemons('ep1').get('startd'))}"
        assert found_after(crash, "restarting") == [("daemon-not-advertised", "error")]


def test_host_missing_from_the_inventory_is_told_from_one_left_out(pool):
    inventory = pool.inventory()
    assert check(inventory, "--limit", "cm.pool.test")["findings"] == []
    inventory.write_text("".join(line for line in inventory.read_text().splitlines(True) if EP1 not in line))
    [finding] = check(inventory)["findings"]
    assert finding["rule"] == "host-not-in-inventory"
    assert EP1 in str(finding)
