"""A check that crashes is not evaluated, the others still report, and every judging command exits with 4."""

import json
import logging
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from condorlint.checks.table import CHECKS
from condorlint.cli import main
from condorlint.model.inventory import Policy
from condorlint.model.plan import Forecast
from condorlint.model.pool import Snapshot
from condorlint.storage import write_snapshot
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.plan import judge_forecasts, plan_exit_code
from condorlint.usecases.verdict import Exit, Thresholds
from tests.report.site import synthetic_host

BROKEN = "invalid-number"


@pytest.fixture(autouse=True)
def bug(monkeypatch):
    """One rule's check crashes on hosts that set CRASH."""

    def crashing(host):
        return [1 / 0] if "CRASH" in host.config else []

    checks = [replace(each, function=crashing) if each.rule == BROKEN else each for each in CHECKS]
    monkeypatch.setattr(logging.getLogger("condorlint.engine"), "handlers", [])
    for module in ("check", "lint"):
        monkeypatch.setattr(f"condorlint.usecases.{module}.CHECKS", checks)


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return lambda *words: SimpleNamespace(code=main(list(map(str, words))), out=capsys.readouterr().out)


@pytest.fixture
def snapshot(tmp_path):
    hosts = synthetic_host("ep1", CRASH="1", START="(1"), synthetic_host("ep2")
    write_snapshot(tmp_path / "pool.snapshot", Snapshot(hosts))
    return tmp_path / "pool.snapshot"


def test_check_names_the_rule_and_reports_the_rest(run, snapshot, caplog):
    result = run("check", snapshot, "--format", "json", "--fail-on", "never")
    report = json.loads(result.out)
    assert result.code == 4
    assert "invalid-expression" in {each["rule"] for each in report["findings"]}
    assert [each["hosts"] for each in report["not_evaluated"] if each["rule"] == BROKEN] == [["ep1"]]
    assert "ZeroDivisionError" in caplog.text


def test_sarif_does_not_call_the_run_successful(run, snapshot):
    [invocation] = json.loads(run("check", snapshot, "--format", "sarif").out)["runs"][0]["invocations"]
    assert not invocation["executionSuccessful"]


def test_the_page_shows_the_crash_unfolded(run, snapshot):
    page = run("check", snapshot, "--format", "html").out
    assert re.search(r"<details open>\s*<summary>[^<]*not evaluated.*a bug in condorlint", page, re.S)


def test_lint(run, tmp_path):
    (tmp_path / "site.conf").write_text("CRASH = 1\nSTART = (1\n")
    result = run("lint", tmp_path / "site.conf")
    assert (result.code, "invalid-expression" in result.out, BROKEN in result.out) == (4, True, True)


def test_every_periodic_report_says_so(run, snapshot, tmp_path):
    for _ in range(2):
        result = run("report", snapshot, "--state", tmp_path / "state")
        assert (result.code, f"a bug in condorlint: {BROKEN}" in result.out) == (4, True)


@pytest.mark.parametrize("side", ["live", "future"])
def test_a_plan_does_not_pass_whichever_side_crashed(side):
    hosts = {
        "live": synthetic_host("ep1"),
        "future": synthetic_host("ep1"),
        side: synthetic_host("ep1", CRASH="1"),
    }
    plan = judge_forecasts([Forecast(**hosts)], Policy(), {}, JudgeOptions())
    assert plan_exit_code(plan, Thresholds()) is Exit.BUG


def test_a_rule_that_is_left_out_cannot_crash():
    report = judge(Snapshot((synthetic_host("ep1", CRASH="1"),)), JudgeOptions(ignore=[BROKEN]))
    assert not report.crashes
