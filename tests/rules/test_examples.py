"""All rules run on every example in rules/. Choose one rule with `-k RULE-ID`."""

from dataclasses import replace
from functools import cache

import pytest
from ruamel.yaml import YAML

from condorlint.analysis.rehearsal.comparison import comparisons
from condorlint.checks.change import change_checks
from condorlint.checks.jobs.change import job_checks
from condorlint.checks.table import CHECKS, evidence_of
from condorlint.condor.versions import parse_version
from condorlint.files.packaged import rules_folder
from condorlint.files.rule_catalogue import examples, rule, rule_ids
from condorlint.model.evidence import Evidence
from condorlint.model.report import Severity
from condorlint.model.rule import FAMILIES
from condorlint.render import render
from condorlint.usecases.check import JudgeOptions, judge
from tests.rig.example_pool import earlier_snapshot, example_snapshot, full_name


@cache
def examples_of(rule_id):
    return YAML(typ="safe").load(rules_folder() / f"{rule_id}.yml")["examples"]


def numbered_examples():
    for rule_id in rule_ids():
        count = (rules_folder() / f"{rule_id}.yml").read_text(encoding="utf-8").count("\n  - title:")
        yield from (pytest.param(rule_id, number, id=f"{rule_id}-{number + 1}") for number in range(count))


CASES = list(numbered_examples())


@pytest.mark.parametrize(("rule_id", "number"), CASES)
def test_example(rule_id, number, tmp_path):
    example = examples_of(rule_id)[number]
    target = example.get("target_version")
    options = JudgeOptions(
        ignore=example.get("ignore", ()),
        target_version=target and parse_version(str(target)),
        earlier=earlier_snapshot(example, tmp_path),
    )
    before = {host.name: host for host in options.earlier.hosts} if options.earlier else {}
    snapshot = example_snapshot(example, tmp_path)
    of_jobs = job_checks(comparisons(options.earlier, snapshot), before) if before else []
    report = judge(snapshot, options, [*change_checks(before), *of_jobs])
    found = [finding for finding in report.findings if finding.rule == rule_id]
    unknown = [entry for entry in report.not_evaluated if entry.rule == rule_id]
    shown = f"{example['title']}\n{render(report)}"

    others = [each.rule for each in report.findings if each.rule != rule_id and each.severity > Severity.INFO]
    assert sorted(others) == sorted(example.get("also", ())), shown
    if "fires" not in example:
        assert not found, shown
        # Silence for lack of evidence proves nothing.
        assert bool(unknown) == example.get("not_evaluated", False), unknown
        return
    expected = example["fires"]
    assert len(found) == expected.get("count", 1), shown
    finding = found[0]
    assert set(finding.affected) == set(map(full_name, expected["hosts"])), shown
    assert str(finding.severity) == expected.get("severity", str(rule(rule_id).severity)), shown
    assert expected.get("says", "") in f"{finding.message} {finding.fix}", shown
    if expected["knob"] is not None:
        assert expected["knob"].upper() in map(str.upper, finding.knobs), shown
    if expected["at"] is not None:
        places = [
            place for at in finding.locations for place in _spellings(at) if at.host in finding.affected
        ]
        assert any(place.endswith(expected["at"]) for place in places), shown
    if any(check.rule == rule_id for check in CHECKS):
        # Else the periodic report would call it resolved when that evidence is missing.
        declared = replace(
            snapshot, hosts=tuple(_only(evidence_of(rule_id), host) for host in snapshot.hosts)
        )
        again = judge(declared, replace(options, select=[rule_id])).findings
        assert finding.fault in {each.fault for each in again}, (
            "the check reads evidence that it does not declare"
        )


def _only(evidence, host):
    """The host without the rest of what a gap can hide."""
    without = {
        Evidence.RUNNING_VALUES: {"settings": {}},
        Evidence.ADS: {"ads": None, "attribute_names": frozenset(), "plain_values": None},
        Evidence.COLLECTOR_ADS: {"pool_ads": None},
        Evidence.QUEUE: {"jobs": None, "job_shapes": None},
    }
    blank = {
        name: value
        for source, fields in without.items()
        if source not in evidence
        for name, value in fields.items()
    }
    daemons = {name: replace(daemon, **blank) for name, daemon in host.daemons.items()}
    return replace(host, daemons=daemons, files=host.files if Evidence.FILE_FACTS in evidence else {})


def _spellings(at):
    return at.file, f"{at.file}:{at.line}", f"{at.file}:{at.line}:{at.column}"


@pytest.mark.parametrize("rule_id", rule_ids())
def test_rule_is_described_with_an_example_that_fires_and_one_that_is_quiet(rule_id):
    described = rule(rule_id)
    assert described.family in FAMILIES
    assert all((described.summary, described.why, described.fix, described.versions, described.evidence))
    assert len(described.summary) <= 90
    assert {example.fires for example in examples(rule_id)} == {True, False}
    assert len(examples(rule_id)) == sum(case.values[0] == rule_id for case in CASES)
