"""Severities, choosing rules, waivers and baselines."""

import datetime
import json

import pytest

from tests.rig.cli import condorlint, findings, report_of

RULE = "invalid-expression"
BROKEN = "DAEMON_LIST = MASTER STARTD\nSTART = (Memory > 1\n"
FINE = "DAEMON_LIST = MASTER STARTD\n"


def check(inventory, *options):
    return report_of("check", inventory, "--select", f"{RULE},waiver-stale", *options)


def affected(entries):
    return [(entry["rule"], entry["affected"]) for entry in entries]


def test_a_severity_from_the_inventory_decides_the_exit_code(make_pool):
    inventory = make_pool({"a": BROKEN}, rules={RULE: {"severity": "info"}})
    assert [check(inventory, "--fail-on", level)[0] for level in ("warning", "info", "never")] == [0, 1, 0]


def test_a_rule_is_turned_off_in_the_inventory_or_on_the_command_line(make_pool):
    assert findings(report_of("check", make_pool({"a": BROKEN}))[1], RULE)
    assert not findings(report_of("check", make_pool({"a": BROKEN}), "--ignore", "invalid-*")[1], RULE)
    assert not findings(report_of("check", make_pool({"a": BROKEN}, rules={RULE: "off"}))[1], RULE)


def test_a_misspelt_rule_is_refused(make_pool):
    result = condorlint("check", make_pool({"a": FINE}), "--select", "invalid-expresion")
    assert (result.returncode, f"did you mean '{RULE}'" in result.stderr) == (2, True)


def test_a_waiver_covers_only_its_hosts_and_holds_through_its_last_day(make_pool):
    # A day's margin, so that a run across midnight does not matter.
    waiver = {
        "rule": RULE,
        "hosts": "a",
        "reason": "known",
        "expires": str(datetime.date.today() + datetime.timedelta(1)),
    }
    code, report = check(make_pool({"a": BROKEN, "b": BROKEN}, waivers=[waiver]))
    assert (code, affected(report["findings"]), affected(report["waived"])) == (
        1,
        [(RULE, ["b"])],
        [(RULE, ["a"])],
    )
    assert report["waived"][0]["reason"] == "known"
    assert {place["host"] for place in report["findings"][0]["locations"]} == {"b"}


def test_an_expired_waiver_hides_nothing_and_is_reported(make_pool):
    _, report = check(
        make_pool({"a": BROKEN}, waivers=[{"rule": RULE, "reason": "old", "expires": "2020-01-01"}])
    )
    assert affected(report["findings"]) == [(RULE, ["a"]), ("waiver-stale", ["a"])]


def test_a_waiver_for_another_knob_hides_nothing(make_pool):
    assert check(make_pool({"a": BROKEN}, waivers=[{"rule": RULE, "knob": "RANK", "reason": "r"}]))[0] == 1
    assert check(make_pool({"a": BROKEN}, waivers=[{"rule": RULE, "knob": "start", "reason": "r"}]))[0] == 0


def test_an_unread_host_cannot_be_waived_and_does_not_make_its_waiver_stale(make_pool):
    code, report = check(
        make_pool({"a": None, "b": FINE}, waivers=[{"rule": RULE, "hosts": "a", "reason": "r"}])
    )
    assert (code, report["findings"], report["incomplete"][0]["host"]) == (3, [], "a")


@pytest.mark.parametrize(("allowed", "code"), [("0", 3), ("1", 0), ("49%", 3), ("50%", 0)])
def test_unread_hosts_can_be_tolerated(make_pool, allowed, code):
    assert check(make_pool({"a": None, "b": FINE}), "--allow-incomplete", allowed)[0] == code


def test_show_notices_a_secret_that_changed_after_the_last_report(make_pool, tmp_path):
    old, new, state = FINE + "DB_PASSWORD = old\n", FINE + "DB_PASSWORD = new\n", tmp_path / "state"
    condorlint("report", make_pool({"a": old, "b": old}), "--state", state, "--select", RULE)
    _, shown = report_of("show", make_pool({"a": old, "b": new}), "DB_PASSWORD", "--state", state)
    assert [host for each in shown["knobs"][0]["values"] for host in each["sighting"]["not_yet_seen"]] == [
        "b"
    ]


def test_a_finding_outranks_an_unread_host(make_pool):
    assert check(make_pool({"a": None, "b": BROKEN}))[0] == 1


def test_a_baseline_survives_a_moved_line_and_hides_nothing_new(make_pool, tmp_path):
    baseline = tmp_path / "baseline.json"
    assert check(make_pool({"a": BROKEN, "b": FINE}), "--write-baseline", baseline)[0] == 0
    assert check(make_pool({"a": "\n\n# moved\n" + BROKEN, "b": FINE}), "--baseline", baseline)[0] == 0

    code, report = check(make_pool({"a": BROKEN + "RANK = 1 +\n", "b": BROKEN}), "--baseline", baseline)
    assert (code, sorted((each["knobs"], each["affected"]) for each in report["findings"])) == (
        1,
        [(["RANK"], ["a"]), (["START"], ["b"])],
    )


def test_a_baseline_hides_a_finding_only_while_its_value_stays(make_pool, tmp_path):
    baseline, through_macro = tmp_path / "baseline.json", FINE + "START = (Memory > $(LEAST)\nLEAST = "
    check(make_pool({"a": BROKEN, "b": BROKEN, "c": through_macro + "1\n"}), "--write-baseline", baseline)
    later = make_pool(
        {"a": BROKEN.replace("> ", ">"), "b": BROKEN.replace("1", "2"), "c": through_macro + "2\n"}
    )
    assert affected(check(later, "--baseline", baseline)[1]["findings"]) == [(RULE, ["b", "c"])]

    stored = json.loads(baseline.read_text())
    for entry in stored["findings"]:
        del entry["values"]
    baseline.write_text(json.dumps(stored))
    assert check(later, "--baseline", baseline)[0] == 0


def test_writing_a_baseline_again_keeps_what_an_unread_host_had(make_pool, tmp_path):
    baseline = tmp_path / "baseline.json"
    check(make_pool({"a": BROKEN, "b": BROKEN}), "--write-baseline", baseline)
    assert check(make_pool({"a": None, "b": FINE}), "--write-baseline", baseline)[0] == 3
    assert [entry["hosts"] for entry in json.loads(baseline.read_text())["findings"]] == [["a"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_opens_as_windows_saves_it(make_pool, tmp_path, encoding):
    baseline, inventory = tmp_path / "base line.json", make_pool({"a": BROKEN})
    check(inventory, "--write-baseline", baseline)
    baseline.write_text(baseline.read_text(), encoding=encoding, newline="\r\n")
    assert check(inventory, "--baseline", baseline)[0] == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hosts: [a]\n", "not a condorlint baseline"),
        ('{"kind": "condorlint-baseline", "format": 2}', "newer"),
        ('{"kind": "condorlint-baseline", "format": 1, "findings": [{"id": "x"}]}', "findings.0"),
    ],
)
@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
def test_another_file_is_neither_used_nor_overwritten(make_pool, tmp_path, option, text, cause):
    (tmp_path / "other").write_text(text)
    result = condorlint("check", make_pool({"a": FINE}), option, tmp_path / "other")
    assert (result.returncode, cause in result.stderr, (tmp_path / "other").read_text()) == (2, True, text)
