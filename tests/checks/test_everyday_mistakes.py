"""Habits from other languages, and healthy text that resembles them. All of it is synthetic."""

import json

import pytest

from condorlint.collect.options import CollectOptions
from condorlint.model.pool import Snapshot
from condorlint.usecases.check import JudgeOptions, judge
from condorlint.usecases.collect import collect
from condorlint.usecases.lint import lint
from tests.rig.local_host import collect_local, write_config
from tests.rig.tools import condor_bin

OWN_RULES = JudgeOptions(["syntax", "sources"])

# The text, the one rule that reports it, and words of its message or fix.
MISTAKES = [
    ("NEGOTIATOR_CYCLE_INTERVAL = 60", "unknown-knob", "NEGOTIATOR_INTERVAL"),
    ("DEFAULT_REQUEST_MEMORY = 2048", "unknown-knob", "JOB_DEFAULT_REQUESTMEMORY"),
    ("RESERVED_RAM = 2048", "unknown-knob", "RESERVED_MEMORY"),
    ("ENABLE_SHARED_PORT = True", "unknown-knob", "USE_SHARED_PORT"),
    ("CLASSAD_USER_MAP_NAMES = Groups", "unknown-knob", "SCHEDD_CLASSAD_USER_MAP_NAMES"),
    ("export CONDOR_HOST=cm", "pseudo-assignment", "Remove the word export"),
    ("START == True", "pseudo-assignment", "Write a single ="),
    ("UID_DOMAIN = example.org;", "trailing-comment", "Remove the semicolon"),
    ("CONDOR_HOST = cm.example.org // the manager", "trailing-comment", "after a #"),
    ("EXECUTE = /scratch ; fast disk", "trailing-comment", "after a #"),
    ("START = TARGET.Project is not undefined", "invalid-expression", "write isnt"),
    ("START = isDefined(TARGET.Project)", "invalid-expression", "!isUndefined"),
    ("PREEMPT = ifThenElse(Cpus > 1, True)", "invalid-expression", "takes 3 arguments"),
    ('START = regexp("^a")', "invalid-expression", "takes 2 to 3 arguments"),
    ("PREEMPT = TARGET.Project == undefined", "expression-never-true", "Write =?="),
    ("SYSTEM_PERIODIC_HOLD = MemoryUsage != UNDEFINED && MemoryUsage > 5", "expression-never-true", "Write =!="),
    ("SYSTEM_PERIODIC_REMOVE = time - QDate > 600", "attribute-typo", "Write time()"),
    ("START = TARGET.RequestCores <= 4", "attribute-typo", "RequestCpus"),
    ("START = TARGET.MemoryRequest < 4096", "attribute-typo", "RequestMemory"),
    ("PREEMPTION_REQUIREMENTS = RemoteUserPrio > SubmiterUserPrio", "attribute-typo", "SubmitterUserPrio"),
    ('SINGULARITY_IMAGE_EXPR = "MyImage ?: SiteImage"', "misplaced-quotes", "fixed string"),
    ('STARTER_ALLOW_RUNAS_OWNER = "True"', "misplaced-quotes", "neither True nor False"),
    ("ALLOW_READ = ['a.example.org', 'b.example.org']", "misplaced-quotes", "join the list"),
    ("FLOCK_TO = [cm1, cm2]", "misplaced-quotes", "brackets"),
    ('COLLECTOR_HOST = "cm.example.org":9618', "misplaced-quotes", "Remove the quotes"),
    ("CM = cm.example.org\nCONDOR_HOST = CM", "macro-used-as-attribute", "$(CM)"),
    ("UID_DOMAIN = FULL_HOSTNAME", "macro-used-as-attribute", "$(FULL_HOSTNAME)"),
    ("EXECUTE = %LOCAL_DIR%/execute", "macro-used-as-attribute", "$(LOCAL_DIR)"),
    ("ALLOW_WRITE = ALLOW_WRITE, a.example.org", "macro-used-as-attribute", "$(ALLOW_WRITE)"),
    ("ALLOW_WRITE = $( FULL_HOSTNAME )", "undefined-macro", "`$( FULL_HOSTNAME )`"),
    ("START = Cpus > 1\nuse POLICY : Always_Run_Jobs", "shadowed-setting", "after the `use` line"),
    ("DAEMON_LIST = MASTER, DEFRAG\nuse ROLE : Personal", "shadowed-setting", "loses DEFRAG"),
    ("ENABLE_RUNTIME_CONFIG = yes", None, "ENABLE_RUNTIME_CONFIG"),
    ("ENABLE_IPV6 = no", "invalid-boolean", "ENABLE_IPV6"),
]  # fmt: skip

HEALTHY = [
    "LOCAL_SCHEDD_DIR = /var/lib/condor",
    "RunBenchmarks : False",
    "START = TARGET.RequestTPUs > 0 && TARGET.Time > 0",
    "START = TARGET.Project =!= undefined && ifThenElse(Cpus > 1, True, undefined)",
    "ADMIN_EMAIL = ops@example.org\nUSE_DOCKER = True\nNUM_CORES = 8\nSEC_CREDD_SESSION_TIMEOUT = 10",
    "COLLECTOR_HOST = [2001:db8::1]:9618\nALLOW_READ = [2001:db8::]/32, 10.0.0.0/8",
    "CM = CM\nCONDOR_HOST = $(CM)\nFLOCK_TO = CM",
    "SPOOL = /var/lib/condor/SPOOL\nJAVA_CLASSPATH_SEPARATOR = ;",
    "DAEMON_LIST = MASTER, SHARED_PORT, JOB_ROUTER",
    'SYSTEM_PERIODIC_HOLD_REASON = "MemoryUsage > RequestMemory"',
    "use POLICY : Always_Run_Jobs\nSTART = Cpus > 1",
    "PREEMPT = Cpus > 9\nuse POLICY : Hold_If_Memory_Exceeded",
    "START = Cpus > 1\nif version >= 9.0\n  use POLICY : Always_Run_Jobs\nendif",
]


def linted(folder, text):
    (folder / "site.conf").write_text(text + "\n")
    return lint(folder / "site.conf", version=(25, 7, 2), whole=True, options=OWN_RULES).findings


def checked(folder, text):
    daemons = "" if "DAEMON_LIST" in text else "DAEMON_LIST = MASTER STARTD SCHEDD NEGOTIATOR\n"
    (folder / "site.conf").write_text(f"{daemons}{text}\n")
    host = {"connection": "files", "root_config": "site.conf", "condor_bin": str(condor_bin())}
    (folder / "inventory.yml").write_text(json.dumps({"hosts": {"ep1.example.org": host}}))
    return judge(collect(folder / "inventory.yml", options=CollectOptions()), OWN_RULES).findings


@pytest.mark.parametrize("read", [linted, checked])
@pytest.mark.parametrize(("text", "rule", "says"), MISTAKES)
def test_a_mistake_gives_one_finding_that_says_what_to_write(tmp_path, read, text, rule, says):
    (finding,) = read(tmp_path, text)
    # Without a rule, the value stops the real tool from loading the files.
    assert finding.rule == (rule or ("invalid-boolean" if read is linted else "config-parse-error"))
    assert says in f"{finding.message} {finding.fix}"
    assert finding.knobs
    assert finding.locations[0].line


@pytest.mark.parametrize("read", [linted, checked])
@pytest.mark.parametrize("text", HEALTHY)
def test_healthy_text_is_quiet(tmp_path, read, text):
    assert [finding.message for finding in read(tmp_path, text)] == []


def test_a_comment_after_use_is_one_mistake(tmp_path):
    (finding,) = linted(tmp_path, "use ROLE : Execute # a worker node")
    assert "comment" in finding.fix


@pytest.mark.parametrize("first", ["# The pool", "CONDOR_HOST = cm.example.org"])
def test_lines_that_end_in_a_carriage_return_alone_are_named(tmp_path, first):
    (finding,) = linted(tmp_path, f"{first}\r# A note\rNUM_CPUS = 2\r")
    assert "LF or CRLF" in finding.fix


def test_our_own_limits_are_named_and_not_blamed_on_htcondor(tmp_path):
    (finding,) = linted(tmp_path, "START = " + "(" * 5000 + "1" + ")" * 5000)
    assert (str(finding.severity), "was not checked" in finding.message) == ("info", True)
    assert not linted(tmp_path, "A = 0123456789\n" + "A = $(A) $(A)\n" * 40)
    assert "condorlint's limits" in lint(tmp_path / "site.conf").incomplete[0].reason


def test_a_removed_knob_is_a_warning_only_for_a_known_version(tmp_path):
    assert [str(each.severity) for each in linted(tmp_path, "NAMED_CHROOT = /el9")] == ["warning"]
    assert [str(each.severity) for each in lint(tmp_path / "site.conf").findings] == ["info"]


def test_a_piped_root_config_is_a_program(tmp_path):
    write_config(
        tmp_path, "", root=f"#!/bin/sh\necho LOCAL_DIR = {tmp_path}\necho UID_DOMAIN = example.org\n"
    )
    host = collect_local(f"{tmp_path}/root |", run_programs=True)
    (finding,) = judge(Snapshot((host,)), JudgeOptions(["config-from-program"])).findings
    assert "Hosts must agree on UID_DOMAIN" in finding.message
