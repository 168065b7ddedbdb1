"""One policy, from a file, an inventory or Ansible's variables, in each command that judges."""

import json

import pytest

from condorlint.files.schema_check import load_schema
from condorlint.inventory.policy import policy_keys
from tests.rig.cli import condorlint, findings, report_of
from tests.rig.planning import tree_pool, write_files
from tests.rig.tools import condor_bin

POLICY = """\
expect:
  - {knob: CLAIM_WORKLIFE, at_most: 3600, reason: fair share}
rules: {unknown-knob: error}
waivers:
  - {rule: invalid-expression, reason: a test}
"""
SITE = "CLAIM_WORKLIFE = 7200\nSTART = (\nNUM_CPSU = 1\n"


def assert_policy_binds(report):
    assert "at most `3600`: fair share" in findings(report, "expectation-unmet")[0]["message"]
    assert findings(report, "unknown-knob")[0]["severity"] == "error"
    assert not findings(report, "invalid-expression")


def test_an_inventory_takes_every_key_of_a_policy():
    policy, inventory = (load_schema(name)["properties"] for name in ("policy", "inventory"))
    assert set(policy) - set(policy_keys()) == {"exclude"}
    assert all(inventory.get(key) == policy[key] for key in policy_keys())


def test_check_report_and_plan_take_a_policy_file(tmp_path):
    inventory = tree_pool(tmp_path, ep1={"config.d/50": SITE})
    write_files(tmp_path, {"policy.yml": POLICY, "new": SITE})
    policy = ("--policy", tmp_path / "policy.yml")
    assert_policy_binds(report_of("check", inventory, *policy)[1])
    assert "fair share" in condorlint("report", inventory, "--state", tmp_path / "state", *policy).stdout
    change = ("--on", "ep2", "--put", tmp_path / "new", tmp_path / "ep2/config.d/50")
    assert_policy_binds(report_of("plan", inventory, *change, *policy)[1])


def test_lint_finds_the_policy_of_the_repository_and_judges_only_what_a_file_sets(tmp_path):
    write_files(tmp_path, {".condorlint.yml": POLICY, "etc/50-site.conf": SITE, "inner/.git/HEAD": ""})
    code, report = report_of("lint", "50-site.conf", cwd=tmp_path / "etc")
    assert_policy_binds(report)
    write_files(
        tmp_path, {".condorlint.yml": "expect: [{knob: UID_DOMAIN, equals: a}]\n", "a.conf": "NUM_CPUS = 1\n"}
    )
    assert (code, condorlint("lint", "a.conf", cwd=tmp_path).returncode) == (1, 0)
    write_files(tmp_path, {".condorlint.yml": "expcet: []\n"})
    assert "did you mean 'expect'?" in condorlint("lint", "a.conf", cwd=tmp_path).stderr
    assert condorlint("lint", "../a.conf", cwd=tmp_path / "inner").returncode == 0


@pytest.mark.parametrize(
    ("entry", "code", "hint"),
    [
        ("{knob: CLAIM_WORKLIF, unset: true}", 1, "Did you mean CLAIM_WORKLIFE?"),
        ("{knob: START, hosts: ep1.exmaple.org, unset: true}", 2, "did you mean 'ep1.example.org'?"),
    ],
)
def test_a_misspelt_policy_passes_no_change(tmp_path, entry, code, hint):
    inventory = tree_pool(tmp_path)
    write_files(tmp_path, {"policy.yml": f"expect: [{entry}]\n", "new": "MAX_HISTORY_ROTATIONS = 5\n"})
    change = ("--on", "ep1", "--put", tmp_path / "new", tmp_path / "ep1/config.d/50")
    result = condorlint("plan", inventory, *change, "--policy", tmp_path / "policy.yml")
    assert (result.returncode, hint in " ".join((result.stdout + result.stderr).split())) == (code, True)


@pytest.mark.ansible
def test_group_vars_bind_check_on_the_hosts_of_their_group(tmp_path):
    tree_pool(tmp_path, **{name: {"config.d/50": SITE} for name in ("ap", "ep1")})
    lines = [f"{name} condorlint_root_config={name}/condor_config" for name in ("ap", "ep1")]
    common = {"condorlint_connection": "files", "condorlint_condor_bin": str(condor_bin())}
    files = {
        "hosts.ini": f"[submit]\n{lines[0]}\n[workers]\n{lines[1]}\n",
        "group_vars/all.json": json.dumps(common | {"condorlint_policy": "policy.yml"}),
        "group_vars/workers.yml": (
            "hour: 3600\n"
            "condorlint_expect: [{knob: CLAIM_WORKLIFE, at_most: '{{ hour }}', reason: fair share}]\n"
            "condorlint_rules: {invalid-expression: off}\n"
        ),
        "policy.yml": "rules: {unknown-knob: error}\n",
    }
    write_files(tmp_path, files)
    _, report = report_of("check", tmp_path / "hosts.ini")
    assert_policy_binds(report)
    (unmet,) = findings(report, "expectation-unmet")
    assert (unmet["affected"], unmet["message"][:11]) == (["ep1"], "On workers,")
