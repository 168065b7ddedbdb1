"""The table of rules agrees with the rule files and with the checks."""

import importlib
import pkgutil
from graphlib import TopologicalSorter

import condorlint.checks
from condorlint.checks.declaration import Check, Stage
from condorlint.checks.table import CHECKS, RULES, STAGE_OF
from condorlint.checks.yields_to import YIELDS_TO
from condorlint.engine.causes import can_cause
from condorlint.files.rule_catalogue import rule_ids

# The engine finds the one, and `plan` adds the checks of the others.
WITHOUT_CHECK = {"waiver-stale", "role-lost", "change-stops-jobs"}


def declared_checks():
    for module in pkgutil.walk_packages(condorlint.checks.__path__, "condorlint.checks."):
        for value in vars(importlib.import_module(module.name)).values():
            yield from (
                each for each in (value if isinstance(value, list) else [value]) if isinstance(each, Check)
            )


def test_every_rule_file_is_in_the_table_once():
    assert sorted(rule for rules in RULES.values() for rule in rules) == list(rule_ids())


def test_every_check_is_in_the_table_once():
    assert set(declared_checks()) == set(CHECKS)
    assert len(set(CHECKS)) == len(CHECKS)


def test_every_rule_lists_its_own_checks():
    for rules in RULES.values():
        for rule, checks in rules.items():
            assert {check.rule for check in checks} == {rule} - WITHOUT_CHECK


def test_no_cause_is_listed_that_the_stages_give():
    for effect, causes in YIELDS_TO.items():
        assert not [rule for rule in causes if Stage.OWN_CAUSE < STAGE_OF[rule] < STAGE_OF[effect]]


def test_no_rules_can_silence_each_other():
    assert {rule for effect, causes in YIELDS_TO.items() for rule in (effect, *causes)} <= set(STAGE_OF)
    causes = {effect: [rule for rule in STAGE_OF if can_cause(rule, effect)] for effect in STAGE_OF}
    assert len(list(TopologicalSorter(causes).static_order())) == len(STAGE_OF)
