"""`condorlint plan` on config trees, with the real condor_config_val."""

import json

import jsonschema
import pytest

from condorlint.files.packaged import schema_file
from tests.rig.cli import alarms, condorlint, report_of
from tests.rig.planning import POOL_SETTINGS, as_bytes, tree_pool

SITE = "config.d/50-site.conf"


def arguments(folder, name=SITE, **contents):
    for host, content in contents.items():
        (folder / f"{host}.new").write_bytes(as_bytes(content or ""))
        change = ("--delete",) if content is None else ("--put", folder / f"{host}.new")
        yield from ("--on", f"{host}.example.org", *change, folder / host / name)


def rules(findings):
    return [(each["rule"], each["affected"]) for each in findings if each["severity"] != "info"]


def assert_fits_schema(report):
    schema = json.loads(schema_file("report").read_text())
    jsonschema.validate(report, schema)
    assert set(report) <= set(schema["properties"])


def test_a_harmless_change_passes_beside_an_old_fault_and_says_what_it_needs(tmp_path):
    inventory = tree_pool(tmp_path, ep2={SITE: "START = (\n"}, ep1={"config.d/30": "RANK = $(BONUS:0)\n"})
    change = arguments(tmp_path, ep1="NUM_CPUS = 1\nBONUS = 2\n", ap="NUM_CPUS = 1\n")
    result = condorlint("plan", inventory, *change, "--ignore", "peer-drift")
    assert result.returncode == 0, result.stdout
    assert result.stdout.endswith("The change passes.\n")
    blocks = {block.split("\n")[0]: block for block in result.stdout.split("\n\n")}
    assert blocks["NUM_CPUS  ep1.example.org"].endswith(f"/{SITE}:1\n  needs: restart the startd")
    assert "restart" not in blocks["NUM_CPUS  ap.example.org"]
    assert blocks["RANK through BONUS  ep1.example.org"].endswith("needs: reconfig")


def test_one_fault_in_the_place_of_another_is_new_and_its_repair_is_resolved(tmp_path):
    broken = {SITE: "START = (1\n"}
    inventory = tree_pool(tmp_path, ep1=broken, ep2=broken)
    change = arguments(tmp_path, ep1="START = (2\n", ep2="START = Cpus > 0\n")
    code, report = report_of("plan", inventory, *change, "--select", "syntax")
    assert (code, rules(report["findings"])) == (1, [("invalid-expression", ["ep1.example.org"])])
    assert rules(report["resolved"]) == [("invalid-expression", ["ep2.example.org"])]


def test_a_repair_answers_only_for_its_own_lines(tmp_path):
    broken = {SITE: "no operator\nMAX_JOBS_RUNNING = 2GB\n", "config.d/30": "START = (\n"}
    inventory = tree_pool(tmp_path, ep1=broken, ep2=broken)
    change = arguments(tmp_path, ep1="MAX_JOBS_RUNNING = 2GB\n", ep2="RANK = )\n")
    _, report = report_of("plan", inventory, *change, "--select", "syntax")
    assert [(each["knobs"], each["affected"]) for each in report["findings"]] == [
        (["RANK"], ["ep2.example.org"])
    ]
    assert ("invalid-expression", ["ep1.example.org", "ep2.example.org"]) in rules(report["uncovered"])
    assert report["incomplete"] == []
    assert_fits_schema(report)


def test_a_change_for_all_passes_and_its_halfway_state_is_information(tmp_path):
    new = POOL_SETTINGS.replace("FS, IDTOKENS", "FS, KERBEROS")
    change = arguments(tmp_path, "config.d/10-pool.conf", cm=new, ap=new, ep1=new, ep2=new)
    code, report = report_of("plan", tree_pool(tmp_path), *change)
    assert (code, alarms(report), report["notes"]) == (0, [], [])
    assert_fits_schema(report)
    assert ("auth-methods-disjoint", "info") in {
        (each["rule"], each["severity"]) for each in report["halfway"]
    }


def test_an_unread_destination_does_not_pass_whatever_is_allowed(tmp_path):
    change = arguments(tmp_path, "confg.d/50", ep1="START = False\n")
    code, report = report_of("plan", tree_pool(tmp_path), *change, "--allow-incomplete", "100%")
    assert code == 3
    assert "would not read" in report["incomplete"][0]["reason"]
    assert report["steps"] == []


def test_a_change_beside_a_parse_error_is_not_proved_whatever_is_allowed(tmp_path):
    inventory = tree_pool(tmp_path, ep1={SITE: "no operator\n"})
    change = arguments(tmp_path, "config.d/60", ep1="START = (\n")
    code, report = report_of("plan", inventory, *change, "--limit", "ep1.*", "--allow-incomplete", "1")
    (entry,) = report["incomplete"]
    assert code == 3
    assert entry["reason"].endswith(f"would still not load, at {tmp_path}/ep1/{SITE}:1")


def test_a_repair_must_not_take_the_hosts_role_or_pool(tmp_path):
    broken = {SITE: "no operator\n"}
    inventory = tree_pool(tmp_path, ep1=broken, ep2=broken)
    changes = (
        *arguments(tmp_path, ep1=None, ep2=None),
        *arguments(tmp_path, "config.d/20-role.conf", ep1=None),
        *arguments(tmp_path, "config.d/10-pool.conf", ep2=None),
    )
    code, report = report_of("plan", inventory, *changes, "--select", "role-lost", "--limit", "ep*")
    lost = {
        (host, knob) for each in report["findings"] for host in each["affected"] for knob in each["knobs"]
    }
    assert code == 1
    assert {("ep1.example.org", "DAEMON_LIST"), ("ep2.example.org", "CONDOR_HOST")} <= lost
    assert ("ep2.example.org", "DAEMON_LIST") not in lost


def test_a_changes_file_with_a_secret_and_a_byte_order_mark(tmp_path):
    secret = "DB_PASSWORD = correct-horse-battery\nURL = db://$(DB_PASSWORD)\n"
    (tmp_path / "bom.conf").write_bytes(secret.encode("utf-8-sig"))
    changes = [
        {"hosts": ["ep1.*"], "dest": f"ep1/{SITE}", "content": secret},
        {"hosts": "ep2.*", "dest": f"ep2/{SITE}", "src": "bom.conf"},
        {"hosts": "ap.*", "dest": "ap/config.d/20-role.conf", "state": "absent"},
    ]
    (tmp_path / "changes.yml").write_text(json.dumps({"changes": changes}))
    result = condorlint("plan", tree_pool(tmp_path), "--changes", "changes.yml", "-v", cwd=tmp_path)
    assert result.returncode == 1
    for expected in ("byte-order mark", f"ep2/{SITE}:1", "role-lost  ap.example.org", "+ db://<redacted>"):
        assert expected in result.stdout
    assert "correct-horse" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ((), "give a change"),
        (("--put", "nowhere", "/x"), "cannot read nowhere"),
        (("--delete", "relative"), "must be a full path"),
        (("--delete", "/etc/condor/config.d/"), "not a folder"),
        (("--on", "ep.exmaple.org", "--delete", "/x"), "did you mean 'ep.example.org'"),
        (("--on", "all", "--delete", "/x", "--on", "all"), "the last one has none"),
        (("--on", "ep.*", "--delete", "/x", "--limit", "cm.*"), "leaves out every host"),
        (("--changes", "changes.yml"), "changes.yml:2: changes: an entry needs exactly one"),
    ],
)
def test_bad_input_stops_before_any_connection(tmp_path, given, complaint):
    (tmp_path / "hosts.yml").write_text(
        "defaults: {address: 127.0.0.1, port: 1}\nhosts: [cm.example.org, ep.example.org]\n"
    )
    (tmp_path / "changes.yml").write_text("changes:\n  - {dest: /x}\n")
    result = condorlint("plan", "hosts.yml", *given, cwd=tmp_path)
    assert result.returncode == 2
    assert complaint in result.stderr


def test_under_limit_the_change_is_still_compared_with_the_submit_host(tmp_path):
    change = (
        tree_pool(tmp_path),
        *arguments(tmp_path, SITE, ep1="UID_DOMAIN = exmaple.org\n"),
        "--limit",
        "ep1",
    )
    code, report = report_of("plan", *change)
    assert (code, "uid-domain-mismatch" in [each["rule"] for each in report["findings"]]) == (1, True)
    assert report_of("plan", *change, "--peers", "!all")[1]["summary"]["hosts"] == 1


@pytest.mark.parametrize(("down", "allowed", "code"), [("ep2", "0", 3), ("ep2", "1", 0), ("ap", "100%", 3)])
def test_the_allowance_excuses_a_worker_that_is_down_but_not_the_only_submit_host(
    tmp_path, down, allowed, code
):
    inventory = tree_pool(tmp_path)
    data = json.loads(inventory.read_text())
    data["hosts"][f"{down}.example.org"] = {"connection": "ssh", "address": "127.0.0.1", "port": 1}
    inventory.write_text(json.dumps(data))
    change = arguments(tmp_path, SITE, **dict.fromkeys(("ep1", "ep2"), "MAX_HISTORY_ROTATIONS = 5\n"))
    found, report = report_of("plan", inventory, *change, "--allow-incomplete", allowed)
    assert (found, {each["host"] for each in report["incomplete"]}) == (code, {f"{down}.example.org"})
