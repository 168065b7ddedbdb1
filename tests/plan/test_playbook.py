"""`plan --playbook` with real ansible-playbook, on config trees of this machine."""

import json
import sys

import pytest

from condorlint.inventory.dry_run import DryRun, TaskResult
from condorlint.model.inventory import Inventory
from condorlint.usecases.plan.playbook_edits import changes_by_host
from tests.rig.ansible import ansible
from tests.rig.planning import tree_pool, write_files
from tests.rig.tools import condor_bin


@pytest.fixture
def plan(tmp_path):
    """Plans these tasks for ep1. Their variable `d` is its config.d."""
    tree_pool(
        tmp_path,
        ep1={"config.d/30-old.conf": "MAX_HISTORY_ROTATIONS = 4\n", "config.d/40-kept": "RANK = 1\n"},
    )
    common = {
        "ansible_connection": "local",
        "ansible_python_interpreter": sys.executable,
        "condorlint_connection": "files",
        "condorlint_condor_bin": str(condor_bin()),
        "condorlint_root_config": "{{ inventory_dir }}/{{ inventory_hostname_short }}/condor_config",
    }
    hosts = {f"{name}.example.org": {} for name in ("cm", "ap", "ep1")}
    (tmp_path / "hosts.yml").write_text(json.dumps({"all": {"vars": common, "hosts": hosts}}))

    def run(tasks, *arguments, env=None):
        play = {
            "hosts": "ep*",
            "gather_facts": False,
            "vars": {"d": f"{tmp_path}/ep1/config.d"},
            "tasks": tasks,
        }
        (tmp_path / "site.yml").write_text(json.dumps([play]))
        command = ("plan", "hosts.yml", "--playbook", "site.yml", "--format", "json", "-o", "plan.json")
        result = ansible("condorlint", *command, "--", *arguments, folder=tmp_path, env=env)
        saved = tmp_path / "plan.json"
        return result, json.loads(saved.read_text()) if saved.exists() else None

    return run


def test_edits_are_combined_as_the_real_run_would_and_no_text_is_logged(plan, tmp_path):
    files = {
        "files/60-one": "RESERVED_MEMORY = 7\n",
        "files/more/70": "UPDATE_INTERVAL = 70\n",
        "pw": "pw\n",
    }
    write_files(
        tmp_path, files | {"files/more/71": "CLAIM_WORKLIFE = 71\n", "vault.yml": "word: correct-horse\n"}
    )
    ansible(
        "ansible-vault",
        "encrypt",
        "--vault-password-file",
        "pw",
        "vault.yml",
        "files/more/71",
        folder=tmp_path,
    )
    write_files(tmp_path, {"files/61-two": "POLLING_INTERVAL = 6\n"})
    lines = ["KILLING_TIMEOUT = 11", "MaxJobRetirementTime = 12"]
    tasks = [
        {"lineinfile": {"path": "{{ d }}/10-pool.conf", "line": "{{ item }}"}, "loop": lines},
        {"copy": {"dest": "{{ d }}/40-kept", "content": "DB_PASSWORD = {{ word }}\n"}},
        # It is in the file now, so Ansible reports no change, but the real run would put it back.
        {"lineinfile": {"path": "{{ d }}/40-kept", "line": "RANK = 1"}},
        {"copy": {"dest": "{{ d }}", "src": "{{ item }}", "mode": "preserve"}, "loop": ["60-one", "61-two"]},
        {"copy": {"dest": "{{ d }}", "src": "more/"}},
        {"file": {"path": "{{ d }}/30-old.conf", "state": "absent"}},
        {"file": {"path": "{{ d }}/20-role.conf", "mode": "0640"}},
        {"lineinfile": {"path": "{{ d }}/20-role.conf", "line": "MAX_CLAIM_ALIVES_MISSED = 9"}},
        # Under --check these tasks miss the file, and those after them must still be seen.
        {"copy": {"dest": "{{ d }}/80", "content": "ALIVE_INTERVAL = 80\n"}},
        {"lineinfile": {"path": "{{ d }}/80", "line": "{{ item }}"}, "loop": ["JOB_START_DELAY = 1"]},
        {"file": {"path": "{{ d }}/80", "mode": "0644"}},
        {"wait_for": {"path": "{{ d }}/10-pool.conf"}},
        {"copy": {"dest": "{{ d }}/90", "content": "START = ("}, "when": "d == 'elsewhere'"},
        {"copy": {"dest": f"{tmp_path}/sysctl.conf", "content": "vm.swappiness = 1\n"}},
        {"copy": {"dest": f"{tmp_path}/other.key", "content": "x"}, "no_log": True},
        {"name": "Reload", "command": "true"},
        {"name": "Look", "command": "true", "check_mode": False},
    ]
    logging = {"ANSIBLE_LOG_PATH": str(tmp_path / "log")}
    result, report = plan(tasks, "-e", "@vault.yml", "--vault-password-file", "pw", "-vvv", env=logging)
    assert result.returncode == 0, (result.stdout, report)
    assert {each["knob"].upper() for each in report["changes"]} == {
        *("KILLING_TIMEOUT", "MAXJOBRETIREMENTTIME", "DB_PASSWORD", "RESERVED_MEMORY"),
        *("UPDATE_INTERVAL", "CLAIM_WORKLIFE", "MAX_HISTORY_ROTATIONS"),
        *("POLLING_INTERVAL", "MAX_CLAIM_ALIVES_MISSED", "ALIVE_INTERVAL", "JOB_START_DELAY"),
    }
    notes = [each["text"] for each in report["notes"]]
    assert [note.split("'")[1] for note in notes] == ["Reload", "Look"], notes
    assert "correct-horse" not in result.stdout + json.dumps(report)
    assert not (tmp_path / "log").exists()


def test_a_change_that_cannot_be_seen_is_not_proved(plan):
    def bad(name):
        return {"dest": f"{{{{ d }}}}/{name}", "content": "START = ("}

    tasks = [
        {
            "name": "Hidden",
            "copy": {"dest": "{{ d }}/{{ item }}", "content": "A = 1"},
            "no_log": True,
            "loop": [50],
        },
        {"name": "No diff", "lineinfile": {"path": "{{ d }}/40-kept", "line": "A = 1"}, "diff": False},
        {"name": "Link", "file": {"path": "{{ d }}/60", "src": "{{ d }}/40-kept", "state": "link"}},
        {"name": "Real run only", "copy": bad("{{ item }}"), "when": "not ansible_check_mode", "loop": [61]},
        {"name": "After a command", "copy": bad(62), "when": "probe.stdout == 'yes'"},
        {"name": "Ignored", "copy": bad(63) | {"content": "{{ probe.nothing }}"}, "ignore_errors": True},
    ]
    probe = {"command": "echo yes", "register": "probe"}
    fails = {"name": "Rescued", "lineinfile": {"path": "/nowhere/x", "line": "A = 1"}}
    result, report = plan([probe, *tasks, {"block": [fails, {"copy": bad(64)}], "rescue": [{"debug": {}}]}])
    assert result.returncode == 3, result.stdout
    named = [each["reason"].split("'")[1] for each in report["incomplete"]]
    assert named == [task["name"] for task in (*tasks, fails)]


def test_a_change_on_a_delegate_outside_the_inventory_is_not_proved(plan):
    copy = {"dest": "{{ playbook_dir }}/condor/50", "content": "A = 1"}
    result, report = plan([{"copy": copy, "delegate_to": "alias.invalid", "connection": "local"}])
    assert result.returncode == 3, result.stdout
    assert "on alias.invalid, which is not in the inventory" in report["incomplete"][0]["reason"]


def test_a_later_edit_keeps_the_mode_of_an_earlier_one():
    def task(module, diff, **arguments):
        return TaskResult("ep1", None, "", module, "ok", True, False, {"dest": "/x", **arguments}, diff, {})

    results = [task("copy", [{"after": "#!/bin/sh\n"}], mode="0755"), task("file", {}, owner="condor")]
    edit = changes_by_host(DryRun(Inventory(()), results, {}, sys.executable))["ep1"].edits["/x"]
    assert (edit.mode, edit.owner) == (0o755, "condor")


def test_a_playbook_that_does_not_run_passes_nothing(plan):
    result, _ = plan([{"ping": {}}], "--limit", "cm.example.org")
    assert (result.returncode, "no task ran on any host" in result.stdout) == (2, True), result.stdout
