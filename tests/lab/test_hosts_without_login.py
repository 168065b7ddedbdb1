"""Execute hosts that are known only by their ads in a real collector."""

import gzip
import json

from condorlint.collect.fanout import Collector
from condorlint.collect.live.advertised import with_advertised
from condorlint.collect.options import CollectOptions
from condorlint.model.inventory import Target
from tests.rig.cli import alarms, condorlint, findings, report_of
from tests.rig.jobs import submitted, wait_for_end
from tests.rig.local_host import write_config
from tests.rig.pool import CONFIG_DIR
from tests.rig.tools import condor_bin
from tests.rig.winrm import WinRmServer

AP, CM, EP1, EP2 = "ap.pool.test", "cm.pool.test", "ep1.pool.test", "ep2.pool.test"
FAULTS = """\
UID_DOMAIN = pool.tset
SITE_TOKEN = "open-sesame-42"
STARTD_ATTRS = $(STARTD_ATTRS) SITE_TOKEN
START = TARGET.Ticket =!= $(SITE_TOKEN) && TARGET.Ticket =!= SITE_TOKEN
"""


def inventory(pool, *without_login):
    """The central manager and the submit host with their logins, and these hosts without."""
    path = pool.inventory()
    kept = [line for line in path.read_text().splitlines() if not line.startswith("  ep")]
    path.write_text(
        "\n".join((*kept, *(f"  {name}: {{connection: collector}}" for name in without_login), ""))
    )
    return path


def advertises(pool, host, test):
    query = f"condor_status -af Machine -constraint 'Machine == \"{host}\" && {test}'"
    pool.wait_until(lambda: host in pool.run(CM, query).stdout)


def test_a_healthy_pool_is_quiet_and_a_host_without_an_ad_is_not(pool):
    code, report = report_of("check", inventory(pool, EP1, "ep2"))
    assert (code, alarms(report), report["incomplete"]) == (0, [], [])
    assert not findings(report, "host-not-in-inventory")
    lacks = {each["reason"] for each in report["not_evaluated"] if EP1 in each["hosts"]}
    assert lacks == {"the host has no login, and its ads do not show this"}

    code, report = report_of("check", inventory(pool, EP1, "ep3.pool.test"), "--limit", "ep*")
    assert (code, [each["host"] for each in report["incomplete"]]) == (3, ["ep3.pool.test"])


def test_a_fault_shows_in_every_command_and_no_secret_does(pool, tmp_path):
    listed, before, after = inventory(pool, EP1, EP2), tmp_path / "before.gz", tmp_path / "after.gz"
    assert condorlint("collect", listed, "-o", before).returncode == 0
    with pool.staged("ep2", FAULTS):
        advertises(pool, EP2, 'UidDomain == "pool.tset"')
        assert condorlint("collect", listed, "-o", after).returncode == 0
        code, unlisted = report_of("check", inventory(pool, EP1))
    assert b"sesame" not in gzip.decompress(after.read_bytes())

    (stranger,) = findings(unlisted, "uid-domain-mismatch")
    assert (code, stranger["severity"], "pool.tset" in json.dumps(stranger)) == (0, "info", True)

    code, report = report_of("check", after, "--fail-on", "warning")
    assert (code, [each[:2] for each in alarms(report)]) == (1, [("uid-domain-mismatch", [EP2])])

    changes = report_of("diff", before, after)[1]["changes"]
    assert [(each["knob"], each["hosts"]) for each in changes] == [("START", [EP2]), ("UID_DOMAIN", [EP2])]

    shown = condorlint("show", after, "UID_DOMAIN", "SPOOL").stdout
    assert f"= pool.tset\n      {EP2}\n      advertised to the collector\n" in shown
    assert "not advertised: ep" in shown


def test_jobs_are_rehearsed_on_hosts_that_the_inventory_lacks(pool, tmp_path):
    assert not findings(report_of("check", inventory(pool))[1], "jobs-cannot-run")
    policy = 'START = TARGET.RequestMemory > 99999999\nRANK = TARGET.Ticket =?= "open-sesame-42"\n'
    with pool.staged("ep1", policy), pool.staged("ep2", policy):
        assert condorlint("collect", inventory(pool), "-o", tmp_path / "pool.gz").returncode == 0
    assert b"sesame" not in gzip.decompress((tmp_path / "pool.gz").read_bytes())
    code, report = report_of("check", tmp_path / "pool.gz", "--fail-on", "warning")
    (finding,) = findings(report, "jobs-cannot-run")
    assert (code, finding["severity"], "On 2 hosts" in finding["message"]) == (0, "info", True)


def test_a_black_hole_is_found_until_its_reconfig(pool):
    def black_holes():
        return [
            each["affected"]
            for each in findings(report_of("check", inventory(pool, EP1, EP2))[1], "black-hole")
        ]

    first_on_ep1 = f'requirements = Machine == (ProcId == 0 ? "{EP1}" : "{EP2}")'
    job = f"executable = /bin/true\nshould_transfer_files = yes\n{first_on_ep1}"
    pool.write("ep2", "/usr/local/bin/gone", "#!/bin/sh\nexit 127\n", mode=0o755)
    with pool.staged("ep2", "USER_JOB_WRAPPER = /usr/local/bin/gone\n"):
        with submitted(pool, job, count=4) as cluster:
            wait_for_end(pool, cluster)
        assert black_holes() == [[EP2]]
    assert black_holes() == []


def test_a_plan_rehearses_jobs_on_the_advertised_slots(pool, tmp_path):
    change = tmp_path / "change.conf"
    change.write_text("APPEND_REQUIREMENTS = TARGET.Memory > 99999999\n")
    changes = tmp_path / "changes.yml"
    changes.write_text(
        json.dumps({"changes": [{"hosts": AP, "src": str(change), "dest": f"{CONFIG_DIR}/60.conf"}]})
    )
    code, report = report_of("plan", inventory(pool, EP1, EP2), "--changes", changes)
    assert (code, report["incomplete"]) == (1, [])
    assert findings(report, "change-stops-jobs")


def test_init_writes_an_inventory_that_works(pool, tmp_path):
    output = tmp_path / "inventory.yml"
    login = ("--port", pool.port, "--key-file", pool.key_file, "--known-hosts", pool.known_hosts)
    through = ("--ssh", f"root@{pool.address('cm')}", *login)
    assert condorlint("init", *through, "--no-login", "all", "-o", output).returncode == 0
    code, report = report_of("check", output)
    assert (code, alarms(report), report["incomplete"]) == (0, [], [])


def test_the_collector_is_asked_through_powershell(pool, tmp_path):
    config = write_config(
        tmp_path, f"NETWORK_INTERFACE = {pool.address('ap')}\nCOLLECTOR_HOST = {pool.address('cm')}\n"
    )
    collector, target = Collector(CollectOptions()), Target(EP1, "collector")
    with WinRmServer() as server:
        through = server.target(condor_bin=str(condor_bin()), root_config=str(config))
        (host,) = with_advertised(collector, [through, target], collector.collect([target]))
    assert (host.failure, host.config["UID_DOMAIN"].value) == (None, "pool.test")
