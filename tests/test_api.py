import json
from pathlib import Path

import pytest

from condorlint import api

DEMO = Path(__file__).parent.parent / "inventories" / "demo.yml"


def test_check_render_and_exit_code():
    report = api.check(str(DEMO), judging=api.JudgeOptions(select=["uid-domain-*"]))
    assert [(each.rule, each.affected) for each in report.findings] == [
        ("uid-domain-mismatch", ("ep2.pool.test",))
    ]
    assert json.loads(api.render(report, "json"))["summary"]["warning"] == 1
    assert (api.Thresholds().exit_code(report), api.Thresholds(fail_on="error").exit_code(report)) == (1, 0)


def test_a_saved_snapshot_does_not_differ_from_its_source(tmp_path):
    snapshot = api.collect(DEMO)
    api.write_snapshot(tmp_path / "saved", snapshot)
    again = api.read_snapshot(tmp_path / "saved")
    assert not api.diff(snapshot, again).changes
    assert api.judge(again).findings == api.judge(snapshot).findings != ()


def test_lint(tmp_path):
    (tmp_path / "site.conf").write_text("START = (1 +\n")
    assert [each.rule for each in api.lint(tmp_path / "site.conf").findings] == ["invalid-expression"]


def test_bad_input_raises():
    with pytest.raises(api.InputError, match="matches no host"):
        api.check(DEMO, limit="nobody")
