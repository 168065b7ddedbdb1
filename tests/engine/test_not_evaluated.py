"""A rule that does not apply is kept apart from one whose evidence could not be seen."""

from dataclasses import replace

from ruamel.yaml import YAML

from condorlint.files.packaged import rules_folder
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import Basis
from condorlint.model.pool import Snapshot
from condorlint.model.report import Obstacle
from condorlint.render import render
from condorlint.usecases.check import JudgeOptions, judge
from tests.report.site import synthetic_host
from tests.rig.example_pool import example_snapshot

RULES = JudgeOptions(["config-source-writable", "queue-shadow-exceptions", "hidden-override"])


def obstacles(report):
    return {entry.rule: entry.obstacle for entry in report.not_evaluated}


def test_the_summary_does_not_count_what_a_config_tree_cannot_have():
    report = judge(Snapshot((replace(synthetic_host("ap"), basis=Basis.FILES),)), RULES)
    assert obstacles(report) == dict.fromkeys(RULES.select, Obstacle.DOES_NOT_APPLY)
    assert "not evaluated" not in render(report)


def test_a_gap_leaves_only_the_rules_that_need_it_unevaluated():
    host = replace(synthetic_host("ep"), gaps=(Gap(GapKind.FILE_FACTS, "no stat"),))
    report = judge(Snapshot((host,)), RULES)
    assert obstacles(report) == {"config-source-writable": Obstacle.UNSEEN}
    assert "1 rule not evaluated" in render(report)


def test_an_expression_past_the_limits_stops_only_the_check_that_reads_it(tmp_path):
    examples = YAML(typ="safe").load(rules_folder() / "token-refused.yml")["examples"]
    example = next(each for each in examples if "REVOCATION" in str(each))
    example["hosts"]["cm"]["config"] += f"SEC_TOKEN_REVOCATION_EXPR = {'(' * 2000}False{')' * 2000}\n"
    report = judge(example_snapshot(example, tmp_path))
    assert obstacles(report)["token-refused"] is Obstacle.UNSEEN
