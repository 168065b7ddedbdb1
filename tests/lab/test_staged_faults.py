"""Faults on live daemons with every rule on: the right alarms on the right host, and none after the fix."""

import pytest

from tests.rig.cli import alarms, findings, report_of
from tests.rig.pool import CONFIG_DIR

EP = "ep1.pool.test"
FILE = f"{CONFIG_DIR}/50-fault.conf"
SUFFIXES = ("bak", "orig", "old", "disabled", "swp", "rpmorig", "dpkg-new", "20250101")


@pytest.fixture
def lab(pool):
    yield pool
    pool.reset()


def check(lab, *expected, user="root"):
    """The report, whose warnings and errors are exactly the expected (rule, severity) pairs."""
    code, report = report_of("check", lab.inventory(user))
    found = [
        (each["rule"], each["severity"], each["affected"])
        for each in report["findings"]
        if each["severity"] != "info"
    ]
    assert sorted(found) == sorted((*each, [EP]) for each in expected), str(alarms(report))
    assert (code, report["incomplete"]) == (1 if expected else 0, [])
    return report


def places(report, rule):
    return [(each["locations"][0]["file"], each["locations"][0]["line"]) for each in findings(report, rule)]


def loaded(lab, knob):
    return lab.run(EP, f"condor_config_val -startd {knob}").stdout.strip()


@pytest.mark.parametrize(
    ("text", "mode", "rule", "severity", "line"),
    [
        ("START = RequestMemroy < 1024", 0o644, "attribute-typo", "warning", 1),
        ("UID_DOMAIN = other.test", 0o644, "uid-domain-mismatch", "warning", 1),
        ("TRUST_DOMAIN = other.test", 0o644, "trust-domain-mismatch", "warning", 1),
        ("MEMORY = 777", 0o644, "restart-needed", "warning", 1),
        ("# Nothing yet.", 0o666, "config-source-writable", "error", None),
    ],
    ids=["misspelt-attribute", "uid-domain", "trust-domain", "memory", "world-writable"],
)
def test_a_fault_that_the_daemons_load_without_complaint(lab, text, mode, rule, severity, line):
    lab.write(EP, FILE, f"{text}\n", mode)
    lab.reconfig(EP)
    assert places(check(lab, (rule, severity)), rule) == [(FILE, line)]
    lab.remove(EP, FILE)
    lab.reconfig(EP)
    check(lab)


@pytest.mark.parametrize(
    ("text", "rule"),
    [("START = (Cpus > 0", "invalid-expression"), ("START = Cpus > 0  # for now", "trailing-comment")],
    ids=["syntax", "comment"],
)
def test_a_start_that_ends_the_startd_is_found_before_and_after_the_reconfig(lab, text, rule):
    startd = lab.daemons(EP)["startd"]
    # The master would otherwise start the startd again in the middle of a check.
    lab.write(EP, FILE, f"{text}\nMASTER_BACKOFF_CONSTANT = 600\n")
    assert places(check(lab, (rule, "error")), rule) == [(FILE, 1)]
    assert lab.daemons(EP)["startd"] == startd

    lab.reconfig(EP)
    lab.wait_until(lambda: "startd" not in lab.daemons(EP), what="the startd to exit")
    report = check(lab, (rule, "error"))
    assert places(report, rule) == [(FILE, 1)]
    assert "last words" in str(findings(report, rule))

    lab.remove(EP, FILE)
    lab.restart(EP)
    check(lab)


def test_leftovers_with_each_suffix_override_their_originals(lab):
    originals = {suffix: f"{CONFIG_DIR}/5{number}-site.conf" for number, suffix in enumerate(SUFFIXES)}
    for number, (suffix, path) in enumerate(originals.items()):
        lab.write(EP, path, f"SITE_{number} = current\n")
        lab.write(EP, f"{path}.{suffix}", f"SITE_{number} = {suffix}\n")
    lab.reconfig(EP)
    assert loaded(lab, " ".join(f"SITE_{n}" for n in range(len(SUFFIXES)))).split() == list(SUFFIXES)
    report = check(lab, *[("stray-config-file", "error")] * len(SUFFIXES))
    strays = [f"{path}.{suffix}" for suffix, path in originals.items()]
    assert sorted(places(report, "stray-config-file")) == [(path, 1) for path in strays]

    lab.run(EP, f"rm {' '.join(strays)}")
    lab.reconfig(EP)
    check(lab)
    lab.run(EP, f"rm {' '.join(originals.values())}")


def test_a_cached_include_keeps_its_output_through_a_reconfig(lab):
    program, cache = "/etc/condor/limit.sh", "/etc/condor/limit.cache"
    lab.write(EP, program, "#!/bin/sh\necho LIMIT = 100\n", mode=0o755)
    lab.write(EP, FILE, f"include command into {cache} : {program}\n")
    lab.run(EP, f"condor_config_val LIMIT && touch -d '-2 min' {FILE} && touch -d '-1 min' {cache}")
    lab.write(EP, program, "#!/bin/sh\necho LIMIT = 200\n", mode=0o755)
    lab.reconfig(EP)
    assert loaded(lab, "LIMIT") == "100"
    from_program = ("config-from-program", "warning")
    report = check(lab, from_program, ("config-cache-stale", "warning"))
    assert places(report, "config-cache-stale") == places(report, "config-from-program") == [(FILE, 1)]

    lab.run(EP, f"rm {cache} && condor_config_val LIMIT")
    lab.reconfig(EP)
    assert loaded(lab, "LIMIT") == "200"
    check(lab, from_program)

    lab.run(EP, f"{program} >{FILE} && rm {program} {cache}")
    lab.reconfig(EP)
    check(lab)
    lab.remove(EP, FILE)


def test_a_value_from_the_daemons_environment_hides_the_files(lab):
    lab.write(EP, FILE, "CLAIM_WORKLIFE = 1200\n")
    lab.restart(EP, environment="_CONDOR_CLAIM_WORKLIFE=60")
    assert loaded(lab, "CLAIM_WORKLIFE") == "60"
    assert places(check(lab, ("hidden-override", "warning")), "hidden-override") == [(FILE, 1)]
    lab.restart(EP)
    check(lab)


def test_the_collecting_users_own_config_is_not_taken_for_the_daemons(lab):
    path = "/home/alice/.condor/user_config"
    try:
        lab.write(EP, path, "UID_DOMAIN = other.test\nSTART = False\n")
        assert lab.run(EP, "condor_config_val UID_DOMAIN", user="alice").stdout == "other.test\n"
        report = check(lab, ("hidden-override", "warning"), user="alice")
        assert [file for file, _ in places(report, "hidden-override")] == [path]
        check(lab)
    finally:
        lab.remove(EP, "/home/alice/.condor")
    check(lab, user="alice")


def test_a_cron_job_that_publishes_true_as_a_string(lab):
    program = "/usr/local/bin/health"
    cron = f"use FEATURE : StartdCronPeriodic(health, 1, {program})\nSTART = NODE_IS_HEALTHY =?= True\n"

    def publish(value):
        lab.write(EP, program, f"#!/bin/sh\necho 'NODE_IS_HEALTHY = {value}'\n", 0o755)
        lab.write(EP, FILE, cron)
        lab.reconfig(EP)
        query = f"condor_status -direct {EP} -af:r NODE_IS_HEALTHY"
        lab.wait_until(lambda: value in lab.run(EP, query).stdout.split(), what="the cron job's attribute")

    try:
        publish('"True"')
        check(lab, ("expression-never-true", "warning"))
        publish("true")
        check(lab)
    finally:
        lab.remove(EP, program)
        lab.remove(EP, FILE)
        lab.restart(EP)
