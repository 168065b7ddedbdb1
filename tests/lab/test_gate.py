"""The Ansible role, with real ansible-playbook on the lab pool."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rig.ansible import CHECKOUT, gated_play, lab_inventory, playbook
from tests.rig.cli import report_of
from tests.rig.jobs import attributes, submitted, wait_for
from tests.rig.pool import CONFIG_DIR

SITE, ROLE_FILE = f"{CONFIG_DIR}/50-site.conf", f"{CONFIG_DIR}/10-pool.conf"
DEPLOY = {
    "copy": {"dest": "{{ item.dest }}", "content": "{{ item.content | default('') }}", "mode": "0644"},
    "loop": "{{ changes | default([]) }}",
}
FAULTS = {
    "invalid-expression": {"dest": SITE, "content": "START = (KeyboardIdle > 60\n"},
    "uid-domain-mismatch": {"dest": SITE, "content": "UID_DOMAIN = other.test\n"},
    "auth-methods-disjoint": {"dest": SITE, "content": "SEC_DEFAULT_AUTHENTICATION_METHODS = KERBEROS\n"},
    "config-parse-error": {"dest": SITE, "content": "START True\n"},
    "role-lost": {"dest": ROLE_FILE, "state": "absent"},
}


def traces(pool):
    """Every byte of /etc/condor, and any folder that a plan left."""
    command = "find /etc/condor -type f -exec sha256sum {} + | sort; ls /tmp | grep condorlint; true"
    return [pool.run(host, command).stdout for host in pool.hosts]


def gate(pool, folder, changes, *arguments, user="root", play=None, **variables):
    inventory = lab_inventory(pool, user)
    for host, own in changes.items():
        inventory["condor"]["hosts"][f"{host}.pool.test"]["changes"] = own
    plays = [
        gated_play("{{ changes | default([]) }}", [DEPLOY], play, save_report="report.json", **variables)
    ]
    result = playbook(folder, inventory, plays, *arguments)
    assert (folder / "report.json").exists(), result.stdout
    return result, json.loads((folder / "report.json").read_text())


@pytest.mark.parametrize("mode", [(), ("--check",)], ids=["run", "check"])
@pytest.mark.parametrize(
    "faults",
    [
        {"ep1": "invalid-expression", "ep2": "uid-domain-mismatch", "ap": "auth-methods-disjoint"},
        {"ep1": "config-parse-error", "ep2": "role-lost"},
    ],
    ids=["values", "files"],
)
def test_bad_changes_are_stopped(pool, tmp_path, faults, mode):
    """The failure names only findings that would stop the play by themselves."""
    before = traces(pool)
    harmless = [{"dest": SITE, "content": "MAX_HISTORY_ROTATIONS = 5\n"}]
    changes = {"cm": harmless} | {host: [FAULTS[rule]] for host, rule in faults.items()}
    result, _ = gate(pool, tmp_path, changes, *mode)
    assert result.returncode == 2, result.stdout
    reasons = result.stdout.partition("condorlint stops this change: ")[2].split("\n")[0]
    for host, rule in faults.items():
        assert f"{rule} on {host}.pool.test" in reasons, result.stdout
    assert traces(pool) == before


def test_a_change_is_compared_with_a_host_that_has_no_login(pool, tmp_path):
    inventory = lab_inventory(pool, "root")
    hosts = inventory["condor"]["hosts"]
    for name in ("ep1.pool.test", "ep2.pool.test"):
        hosts[name] |= {"condorlint_connection": "collector", "ansible_user": "nobody"}
    changes = [FAULTS["uid-domain-mismatch"]]
    plays = [gated_play(changes, play={"hosts": "ap.pool.test"}, save_report="report.json")]
    result = playbook(tmp_path, inventory, plays)
    assert "condorlint stops this change: uid-domain-mismatch" in result.stdout, result.stdout
    assert json.loads((tmp_path / "report.json").read_text())["incomplete"] == []


def test_with_serial_a_fault_in_the_last_batch_stops_the_first(pool, tmp_path):
    before = traces(pool)
    (tmp_path / "site.j2").write_text(
        "MAX_HISTORY_ROTATIONS = 5\n{% if ansible_facts.hostname == 'ep2' %}\nSTART = {{ start }}\n{% endif %}\n"
    )
    changes = [{"dest": SITE, "template": "site.j2"}]
    play = {"serial": 1, "gather_facts": True, "vars": {"start": "("}}
    tasks = [{"template": {"dest": SITE, "src": "site.j2"}}]
    result = playbook(tmp_path, lab_inventory(pool), [gated_play(changes, tasks, play)])
    assert "invalid-expression on ep2.pool.test" in result.stdout, result.stdout
    assert traces(pool) == before


def test_with_limit_the_other_hosts_are_still_compared(pool, tmp_path):
    changes = {"ep1": [FAULTS["uid-domain-mismatch"]], "ep2": [FAULTS["config-parse-error"]]}
    result, report = gate(pool, tmp_path, changes, "--limit", "ep1.pool.test")
    assert "condorlint stops this change: uid-domain-mismatch on ep1.pool.test" in result.stdout
    assert report["changed_hosts"] == ["ep1.pool.test"]


def test_a_repair_passes_in_batches_beside_an_old_fault_and_logs_no_secret(pool, tmp_path):
    repair = {"dest": SITE, "content": "MAX_HISTORY_ROTATIONS = 5\n"}
    secret = "DB_PASSWORD = correct-horse-battery\n"
    with (
        pool.staged("ep1", "START True\n", "50-site.conf", reconfig=False),
        pool.staged("ep2", f"UID_DOMAIN = other.test\n{secret}", reconfig=False),
    ):
        play = {"serial": 2, "become": True}
        result, report = gate(pool, tmp_path, {"ep1": [repair]}, "-vvvv", user="bob", play=play)
        assert result.returncode == 0, report
        assert pool.run("ep1", f"cat {SITE}").stdout == repair["content"]
    assert [each["rule"] for each in report["resolved"]] == ["config-parse-error"]
    assert result.stdout.count("== Resolved by the change") == 1
    assert "correct-horse" not in result.stdout


def test_a_play_on_workers_sees_the_submit_host_and_goes_on_without_a_worker_that_is_down(pool, tmp_path):
    before = traces(pool)
    inventory = lab_inventory(pool)
    down = {"ansible_host": "127.0.0.1", "ansible_port": 1}
    inventory["condor"]["children"]["execute"]["hosts"] = {"down.pool.test": down, "ep1.pool.test": {}}
    inventory["web"] = {"hosts": {"www": down}}
    changes = [{"dest": SITE, "content": "UID_DOMAIN = {{ domain }}\n"}]
    tasks = [{"debug": {"msg": "{{ domain }} on {{ inventory_hostname }}"}}]
    plays = [
        gated_play(changes, tasks, {"hosts": "execute", "vars": {"domain": domain}})
        for domain in ("pool.test", "pool.tset")
    ]
    result = playbook(tmp_path, inventory, plays)
    assert re.findall(r'"msg": "(.* on .*test)"', result.stdout)[:1] == ["pool.test on ep1.pool.test"], (
        result.stdout
    )
    assert "unreachable, and so left unchanged: down.pool.test" in result.stdout
    assert "condorlint stops this change: uid-domain-mismatch on ep1.pool.test" in result.stdout
    assert set(re.findall(r"item=(\w+)", result.stdout)) == {"ap", "cm", "down", "ep1"}
    assert traces(pool) == before


def test_the_example_playbook_evicts_no_job_and_finishes_an_interrupted_run(pool, tmp_path):
    variables = {"cpus": 1, "start_expression": "TotalCpus > 0", "settle_seconds": 1, "poll_seconds": 3}
    # Other tests cover the partners, and reading them takes half of each gate's time.
    variables["condorlint_peers"] = "!all"
    arguments = ("-e", json.dumps(variables), "--limit", "execute")
    # An earlier run installed ep2's file, and was interrupted.
    pool.write("ep2", SITE, "# Managed by Ansible\nSTART = TotalCpus > 0\nNUM_CPUS = 1\n")
    # The job runs until its startd has begun to retire it.
    job = (
        "executable = /bin/sh\ntransfer_executable = false\nleave_in_queue = true\n"
        "arguments = \"-c 'until test -e /etc/job-may-end; do sleep 1; done'\"\n"
        'requirements = Machine == "ep1.pool.test"'
    )
    try:
        with submitted(pool, job) as cluster, ThreadPoolExecutor(1) as thread:
            wait_for(pool, cluster, "JobStatus == 2")
            deploy = CHECKOUT / "docs/deploy.yml"
            running = thread.submit(playbook, tmp_path, lab_inventory(pool, "bob"), deploy, *arguments)
            retiring = "condor_status -direct ep1.pool.test -af Activity | grep -q Retiring"
            pool.wait_until(
                lambda: running.done() or pool.run("cm", retiring, check=False).returncode == 0, 300
            )
            untouched = pool.run("ep2", "condor_config_val -startd START").stdout
            pool.run("ep1", "touch /etc/job-may-end")
            result = running.result()
            assert result.returncode == 0, result.stdout
            assert attributes(pool, cluster, "JobStatus", "NumJobStarts") == ["4", "1"]
        assert "TotalCpus" not in untouched, "the second batch did not wait for the first"
        query = "condor_status -af TotalCpus Start -constraint 'SlotID == 1 && isUndefined(DynamicSlot)'"
        pool.wait_until(lambda: pool.run("cm", query).stdout.split() == ["1.0", "true"] * 2)
    finally:
        pool.run("ep1", "rm -f /etc/job-may-end")
        pool.reset()


def test_without_changes_it_checks_the_pool_and_saves_a_snapshot(pool, tmp_path):
    inventory = lab_inventory(pool)
    inventory["condor"]["hosts"]["dead.pool.test"] = {"ansible_host": pool.address("cm"), "ansible_port": 1}
    plays = [
        gated_play([], allow_incomplete=1, save_snapshot="pool.snap"),
        gated_play([], play={"hosts": "dead.pool.test"}),
    ]
    result = playbook(tmp_path, inventory, plays)
    assert "No findings in 5 hosts" in result.stdout or "info in 5 hosts" in result.stdout, result.stdout
    assert result.stdout.count("changed=0") == 5
    assert "condorlint does not pass the pool: incomplete on dead.pool.test" in result.stdout
    code, report = report_of("check", tmp_path / "pool.snap")
    assert (code, [each["host"] for each in report["incomplete"]]) == (3, ["dead.pool.test"])
