import pytest

from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.lint import lint


@pytest.mark.parametrize(("system", "count"), [("linux", 0), ("windows", 1), (None, 1)])
def test_a_line_is_judged_unless_its_branch_is_certainly_skipped(tmp_path, system, count):
    (tmp_path / "site.conf").write_text("if $(IsWindows)\n  NUM_CPUS = 4 # four\nendif\n")
    report = lint(tmp_path / "site.conf", options=JudgeOptions(["trailing-comment"]), system=system)
    assert len(report.findings) == count
