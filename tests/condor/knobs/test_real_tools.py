"""The facts against real HTCondor releases."""

import os
import re
import subprocess

import pytest

from condorlint.condor.knobs import (
    ALWAYS_IN_JOB,
    Kind,
    Trait,
    all_templates,
    attributes_of,
    is_builtin,
    knob,
    traits,
)
from tests.rig.tools import CONDOR_VERSIONS, condor_bin, unavailable

RECORD = re.compile(r"^(\S+) = .*\n # at: (.*)\n # expanded: (.*)", re.M)


def run(version, program, *arguments, config):
    environment = {"PATH": os.environ["PATH"], "CONDOR_CONFIG": str(config)}
    command = [condor_bin(version) / program, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120)


def numbers(version):
    return tuple(map(int, version.split(".")))


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "condor_config"
    path.write_text("USER_CONFIG_FILE =\n", "utf-8")
    return path


def dump(version, config):
    records = RECORD.findall(run(version, "condor_config_val", "-dump", "-verbose", config=config).stdout)
    assert len(records) > 1000
    return records


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_every_dumped_name_is_known_in_that_version(version, config):
    records = dump(version, config)
    assert [
        name for name, _, _ in records if not (knob(name) and knob(name).exists_in(numbers(version)))
    ] == []
    assert [name for name, at, _ in records if at == "<Detected>" and not is_builtin(name)] == []


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
@pytest.mark.bindings
def test_every_real_default_satisfies_its_kind_and_range(version, config):
    try:
        import classad2 as classad
    except ImportError:
        unavailable("the htcondor package is not installed")
    wrong, judged = [], 0
    for name, _, value in dump(version, config):
        facts = knob(name)
        if not value.strip() or facts.kind in (Kind.TEXT, Kind.PATH, Kind.LIST):
            continue
        if facts.kind is Kind.BOOLEAN_OR_AUTO and value.lower() == "auto":
            continue
        if facts.kind is Kind.LENIENT_BOOLEAN and value[0] in "tTfF":
            continue
        judged += 1
        try:
            expression = classad.ExprTree(value)
        except classad.ClassAdException:
            wrong.append((name, value))
            continue
        if facts.kind is not Kind.EXPRESSION:
            result = expression.eval()
            if type(result) not in (bool, int, float) or not within_limits(facts, result):
                wrong.append((name, value))
    assert wrong == []
    assert judged > 400


def within_limits(facts, number):
    return (facts.minimum is None or number >= facts.minimum) and (
        facts.maximum is None or number <= facts.maximum
    )


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_the_templates_are_those_that_the_tool_lists(version, config):
    for category in ("ROLE", "FEATURE", "POLICY", "SECURITY"):
        listing = run(version, "condor_config_val", "use", category, config=config).stdout
        real = {name.upper() for name in re.findall(r"^\s+(\w+)", listing, re.M)}
        ours = [each for each in all_templates() if each.category == category]
        claimed = {each.name.upper() for each in ours if each.exists_in(numbers(version))}
        assert real
        assert real <= claimed
        # A late patch release may have gained a template, so the facts allow a few more.
        assert len(claimed - real) <= 4


def test_role_templates_give_the_real_daemon_list(config):
    for each in all_templates():
        if each.category == "ROLE" and each.exists_in((25, 7, 2)):
            config.write_text(f"CONDOR_HOST = cm\nDAEMON_LIST = KBDD\nuse ROLE : {each.name}\n", "utf-8")
            real = run("25.7.2", "condor_config_val", "DAEMON_LIST", config=config).stdout.split()
            assert real == [*([] if each.replaces_daemons else ["KBDD"]), *each.daemons]


def test_what_differs_between_two_runs_is_volatile(config):
    first, second = (
        {name: value for name, at, value in dump("25.7.2", config) if at == "<Detected>"} for _ in "12"
    )
    differing = {name for name in first if first[name] != second[name]}
    assert "PID" in differing
    assert all(Trait.VOLATILE in traits(name) for name in differing)


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_job_attributes_match_a_real_job_ad(version, config, tmp_path):
    submit = tmp_path / "job.sub"
    submit.write_text("executable = /bin/sh\nqueue\n", "utf-8")
    ad = run(version, "condor_submit", "-dry-run", "-", submit, config=config).stdout
    real = {name.lower() for name in re.findall(r"^(\w+) ?=", ad, re.M)}
    assert real <= attributes_of("job")
    added_by_the_schedd = {"user", "globaljobid"}
    assert attributes_of(ALWAYS_IN_JOB) - real == added_by_the_schedd
