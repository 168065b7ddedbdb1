"""Findings are waived first, and those that are left give way to their causes."""

from dataclasses import replace

import pytest

from condorlint.engine.baselines import baseline_of
from condorlint.engine.causes import causes_only
from condorlint.engine.waivers import MOST_PEERS, waive
from condorlint.model.inventory import Policy, Waiver
from condorlint.model.pool import Snapshot
from condorlint.model.report import Fact, Finding, Report, Severity
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.lint import lint
from tests.report.site import synthetic_host

RULES = JudgeOptions(["syntax", "peer-drift"])
COMMENTED = Snapshot((synthetic_host("ep1", NO_DNS="True # for now"),))


def rules(findings):
    return [each.rule for each in findings]


def finding(rule, severity=Severity.ERROR, hosts=("ep1",), knob="START", **more):
    return Finding(rule, severity, hosts, hosts, (knob,), "", "", **more)


def left_of(*findings):
    return [(each.rule, *each.affected) for each in causes_only(Report((), findings)).findings]


def test_the_earliest_stage_is_the_finding():
    stages = ("trailing-comment", "invalid-expression", "expression-never-true", "peer-drift")
    for first in range(len(stages)):
        assert left_of(*map(finding, stages[first:])) == [(stages[first], "ep1")]


@pytest.mark.parametrize(
    "cause",
    [
        finding("trailing-comment", Severity.WARNING),
        finding("trailing-comment", hosts=("ep2",)),
        finding("trailing-comment", knob="RANK"),
        finding("reconfig-needed"),
    ],
    ids=["milder", "other host", "other knob", "running value"],
)
def test_what_explains_nothing(cause):
    assert ("invalid-expression", "ep1") in left_of(cause, finding("invalid-expression"))


def test_a_daemon_on_other_values_is_a_cause_of_its_own():
    both = finding("expression-never-true"), finding("reconfig-needed")
    assert len(left_of(*both)) == 2


def test_a_cause_explains_the_macros_behind_it():
    assert left_of(finding("invalid-expression", macros=("LIMIT",)), finding("peer-drift", knob="Limit")) == [
        ("invalid-expression", "ep1")
    ]


def test_an_ignored_comment_does_not_hide_the_invalid_value(tmp_path):
    line = "NO_DNS = True # for now\n"
    (tmp_path / "plain.conf").write_text(line)
    (tmp_path / "ignored.conf").write_text("# condorlint: ignore trailing-comment\n" + line)
    assert rules(lint(tmp_path / "plain.conf").findings) == ["trailing-comment"]
    assert rules(lint(tmp_path / "ignored.conf").findings) == ["invalid-boolean"]


def test_a_waived_comment_does_not_hide_the_invalid_value():
    report = judge(replace(COMMENTED, policy=Policy(waivers=(Waiver("trailing-comment", "known"),))), RULES)
    assert rules(report.findings) == ["invalid-boolean"]


def test_a_baseline_also_hides_the_effects_of_its_findings():
    baseline = baseline_of(judge(COMMENTED, RULES), ())
    assert (rules(baseline), judge(COMMENTED, replace(RULES, baseline=baseline)).findings) == (
        ["trailing-comment"],
        (),
    )


def test_a_waived_fault_does_not_come_back_as_a_difference():
    hosts = (synthetic_host("ep1", START="(1"), *(synthetic_host(f"ep{n}", START="True") for n in (2, 3, 4)))
    assert rules(judge(Snapshot(hosts), JudgeOptions(["peer-drift"])).findings) == ["peer-drift"]
    assert (
        judge(Snapshot(hosts, Policy(waivers=(Waiver("invalid-expression", "known"),))), RULES).findings == ()
    )


def test_each_host_gets_its_first_waiver_and_only_its_own_rows():
    hosts = tuple(synthetic_host(f"ep{number}", START="(1") for number in (1, 2, 10, 20))
    waivers = tuple(Waiver("invalid-expression", pattern, pattern) for pattern in ("ep1", "ep1*", "ep2"))
    report = judge(Snapshot(hosts, Policy(waivers=waivers)), RULES)
    parts = [(each.waiver.reason, each.finding) for each in report.waived] + [("", *report.findings)]
    assert {reason: part.affected for reason, part in parts} == {
        "ep1": ("ep1",),
        "ep1*": ("ep10",),
        "ep2": ("ep2",),
        "": ("ep20",),
    }
    for _, part in parts:
        assert (
            [fact.hosts for fact in part.facts] == [tuple(at.host for at in part.locations)] == [part.hosts]
        )


def test_many_waivers_of_one_finding_do_not_each_repeat_all_peers():
    odd, peers = (tuple(f"{kind}{number}" for number in range(100)) for kind in ("odd", "peer"))
    facts = Fact(odd, "START", "False"), Fact(peers, "START", "True")
    drift = replace(finding("peer-drift", hosts=odd, facts=facts), hosts=odd + peers)
    report = waive(Report((), (drift,)), lambda _: {host: Waiver("peer-drift", host) for host in odd[1:]})
    assert [each.hosts for each in report.findings] == [(odd[0], *peers)]
    assert [[fact.hosts for fact in each.finding.facts] for each in report.waived] == [
        [(host,), peers[:MOST_PEERS]] for host in odd[1:]
    ]
