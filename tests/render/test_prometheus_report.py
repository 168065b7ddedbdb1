"""The metrics, and the documented alerts on them, as the real promtool reads them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from condorlint.model.report import Finding, Incomplete, Report, Severity
from condorlint.render import render
from tests.rig.components import uses
from tests.rig.tools import unavailable

HOSTILE = 'a"} 1\nforged_metric{x="\\ \x1b[2J <script> \udcff'


@uses("promtool")
def promtool(*arguments, input=None):
    if not shutil.which("promtool"):
        unavailable("promtool is not installed")
    result = subprocess.run(["promtool", *arguments], input=input, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stdout + result.stderr


def samples(report):
    text = render(report, "prometheus")
    promtool("check", "metrics", input=text)
    return dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))


def test_a_clean_pool_has_zeros():
    found = samples(Report(("ep1",)))
    assert (
        found['condorlint_findings_by_severity{severity="error"}'] == found["condorlint_unread_hosts"] == "0"
    )


def test_findings_and_hosts_are_counted():
    findings = tuple(
        Finding("peer-drift", Severity.WARNING, hosts, hosts, (), "", "", pool="main")
        for hosts in (("ep1", "ep2"), ("ep2", "ep3"))
    )
    gaps = (Incomplete("ep4", "no startd"), Incomplete("ep4", "no master"))
    found = samples(Report(("ep1", "ep2", "ep3", "ep4"), findings, gaps))
    labels = '{pool="main",rule="peer-drift",severity="warning"}'
    assert (found[f"condorlint_findings{labels}"], found[f"condorlint_affected_hosts{labels}"]) == ("2", "3")
    assert (found["condorlint_hosts"], found["condorlint_unread_hosts"]) == ("4", "1")


def test_hostile_names_stay_labels():
    finding = Finding("peer-drift", Severity.INFO, (HOSTILE,), (HOSTILE,), (), "", "", pool=HOSTILE)
    found = samples(Report((HOSTILE,), (finding,), (Incomplete(HOSTILE, HOSTILE),)))
    assert all(series.startswith("condorlint_") and series.isprintable() for series in found)
    assert sum("forged_metric" in series for series in found) == 3


def test_the_documented_alert_fires_when_the_report_stops(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "report.md").read_text(encoding="utf-8")
    (tmp_path / "rules.yml").write_text(re.search(r"```yaml\n(groups:.*?)```", page, re.DOTALL)[1])

    def case(values, firing):
        series = [{"series": "condorlint_last_run_timestamp_seconds", "values": values}] if values else []
        expression = 'count(ALERTS{alertname="CondorlintStopped",alertstate="firing"}) or vector(0)'
        check = {"expr": expression, "eval_time": "5h", "exp_samples": [{"labels": "{}", "value": firing}]}
        return {"interval": "1m", "input_series": series, "promql_expr_test": [check]}

    tests = [case("0+60x300", 0), case("0+0x300", 1), case(None, 1)]
    (tmp_path / "test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": tests}))
    promtool("test", "rules", tmp_path / "test.yml")
