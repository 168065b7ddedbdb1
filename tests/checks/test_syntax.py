"""Variants of each kind of mistake, and healthy text that resembles them. All of it is synthetic."""

import os
import subprocess

import pytest

from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.lint import lint
from tests.rig.tools import condor_bin

# The text, the one rule that reports it, a knob that it names, and the text under the caret.
MISTAKES = [
    ("A = $(B)\nB = $(C)\nC = $(A)\nRANK = $(A)", "macro-cycle", "C", "B"),
    ("A = $(B)\nSTARTD.B = $(A)", "macro-cycle", "STARTD.B", "B"),
    ("N = many\nNUM_CPUS = $INT(N)", "macro-expansion-aborts", "NUM_CPUS", "$INT(N)"),
    ("N = 4 # cores\nNUM_CPUS = $INT(N)", "trailing-comment", "N", "# cores"),
    ("PREEMPT = (Memory > 1 && (Cpus > 2)", "invalid-expression", "PREEMPT", "("),
    ("A = Cpus > 1 and Memory > 1\nB = $(A)\nSTART = $(B)", "invalid-expression", "START", "and"),
    ("START = Cpus > 1 && \\\n  Memory = 5", "invalid-expression", "START", "="),
    ("START = RequestMemory = 5", "invalid-expression", "START", "="),
    ("SLOT_TYPE_1_START = Cpus >", "invalid-expression", "SLOT_TYPE_1_START", ">"),
    ("SINGULARITY_IMAGE_EXPR = /images/a.sif", "invalid-expression", "SINGULARITY_IMAGE_EXPR", "/"),
    ("SCHEDD.USE_SHARED_PORT = off", "invalid-boolean", "SCHEDD.USE_SHARED_PORT", "off"),
    ("MAX_JOBS_RUNNING = 10,000", "invalid-number", "MAX_JOBS_RUNNING", ","),
    ("START = True # always", "trailing-comment", "START", "# always"),
    ("ALLOW_READ = a.example.org #lab", "trailing-comment", "ALLOW_READ", "#lab"),
    ("MEMORY = 8192 \u2013 512", "non-ascii-character", "MEMORY", "\u2013"),
    ("START = Cpus > 1 \\\nRANK = 0", "bad-continuation", "RANK", "\\"),
    ("DAEMON_LIST = MASTER, \\\nuse ROLE : Execute", "bad-continuation", "DAEMON_LIST", "\\"),
    ("NUM_CPUS = 4MEMORY = 1024", "pseudo-assignment", "MEMORY", "MEMORY"),
    ("START = TrueRANK = 0", "pseudo-assignment", "RANK", "RANK"),
    ("UID_DOMAIN = example.orgTRUST_UID_DOMAIN = True", "pseudo-assignment", "UID_DOMAIN", "TRUST_UID_DOMAIN"),
    ("DAEMON_LIST = MASTER STARTD CONDOR_HOST=cm", "pseudo-assignment", "CONDOR_HOST", "CONDOR_HOST"),
    ("SLOT_TYPE_1 = cpus=100%NUM_SLOTS_TYPE_1 = 1", "pseudo-assignment", "SLOT_TYPE_1", "NUM_SLOTS_TYPE_1"),
    ("IsBig = TrueIsFast = False\nSTARTD_ATTRS = IsBig IsFast", "pseudo-assignment", "IsFast", "IsFast"),
    ("Row = 3Shelf=4\nSTARTD_ATTRS = Row Shelf", "pseudo-assignment", "Shelf", "Shelf"),
    ("EXECUTE = /scratchSITE_CAP = 5", "pseudo-assignment", "SITE_CAP", "SITE_CAP"),
    ("CONDOR_HOST = $(FULL_HOSTNAME)use ROLE : Submit", "pseudo-assignment", "CONDOR_HOST", "use ROLE : Submit"),
    ("CAP = 5\nMAX_JOBS_PER_OWNER = ${CAP}", "undefined-macro", "MAX_JOBS_PER_OWNER", "${CAP}"),
    ("CAP = 5\nNUM_CPUS = $int(CAP)", "undefined-macro", "NUM_CPUS", "$int(CAP"),
    ("MEMORY = $(DETECTED_MEMROY) / 2", "undefined-macro", "MEMORY", "$(DETECTED_MEMROY)"),
    ("CAP = 5\nSTART = Cpus < $CAP", "macro-used-as-attribute", "START", "$CAP"),
    ("CM = cm\nCOLLECTOR_HOST = $CM:9618", "macro-used-as-attribute", "COLLECTOR_HOST", "$CM"),
    ("CAP = 5\nMAX_JOBS_RUNNING = 2 * CAP", "macro-used-as-attribute", "MAX_JOBS_RUNNING", "CAP"),
    ("IsNight = ClockMin < 360\nSTART = IsNight", "macro-used-as-attribute", "START", "IsNight"),
    ("MAXJOBRETIREMENTTIME = 2 * HOUR", "macro-used-as-attribute", "MAXJOBRETIREMENTTIME", "HOUR"),
    ("PREEMPT = TARGET.ImagSize > 5", "attribute-typo", "PREEMPT", "ImagSize"),
    ("START = TARGET.request_memory < 5", "attribute-typo", "START", "request_memory"),
    ("START = TRAGET.RequestCpus < 5", "attribute-typo", "START", "TRAGET"),
    ("WANT_HOLD = Project != null", "attribute-typo", "WANT_HOLD", "null"),
    ("WANT_SUSPEND = Flase", "attribute-typo", "WANT_SUSPEND", "Flase"),
    ("START = yes", "attribute-typo", "START", "yes"),
    ("START = TARGET.Memory > 5", "expression-never-true", "START", "Memory"),
    ("START = MY.HasScratch && Cpus > 0", "expression-never-true", "START", "HasScratch"),
    ("SYSTEM_PERIODIC_HOLD = TARGET.ImageSize > 5", "expression-never-true", "SYSTEM_PERIODIC_HOLD", "ImageSize"),
    ('RANK = Department == "physics"', "expression-never-true", "RANK", "Department"),
    ("CONDOR_HOST = 'cm'", "misplaced-quotes", "CONDOR_HOST", "'"),
    ('D = "example.org"\nUID_DOMAIN = $(D)\nTRUST_DOMAIN = $(D)', "misplaced-quotes", "TRUST_DOMAIN", '"'),
    ('EXECUTE = "/scratch"', "misplaced-quotes", "EXECUTE", '"'),
    ('START = "True"', "misplaced-quotes", "START", '"True"'),
    ('BIG = "Cpus > 8"\nSTART = Disk > 1 && $(BIG)', "misplaced-quotes", "START", '"Cpus > 8"'),
    ('WANT_HOLD_REASON = "strcat(Owner)"', "misplaced-quotes", "WANT_HOLD_REASON", '"strcat(Owner)"'),
    ("Site = north.example.org\nSTARTD_ATTRS = Site", "advertised-attribute-invalid", "Site", "north.example.org"),
    ("MAX_JOB_RUNNING = 5", "unknown-knob", "MAX_JOB_RUNNING", "MAX_JOB_RUNNING"),
    ("SEC_DEFAULT_AUTH_METHODS = FS", "unknown-knob", "SEC_DEFAULT_AUTH_METHODS", "SEC_DEFAULT_AUTH_METHODS"),
    ("SYSTEM_PERIODIC_HOLD_NAMES = Mem", "named-list-incomplete", "SYSTEM_PERIODIC_HOLD_NAMES", "Mem"),
]  # fmt: skip

HEALTHY = [
    "JOB_ROUTER_ENTRIES = [ \\\n  name = \"a\"; \\\n  MaxJobs = 5; \\\n]",
    "JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A @=end\n  # note\n  SET X $(MY.Owner)\n  N = 1\n@end",
    "CERTIFICATE_MAPFILE = /etc/condor/map#2\nLOCAL_CONFIG_DIR_EXCLUDE_REGEXP = ^(a| #.*)$",
    "STARTD_ARGS = -c 'echo $HOME ${USER} $(hostname) #1'",
    "START = TARGET.IsGpuJob =?= True || WantNight",
    "START = TARGET.RequestGPUs > 0",
    "START = RemoteOwner =?= undefined || Owner == MY.Owner || TARGET.Owner == RemoteOwner",
    "START = countMatches(Capabilty > 7, AvailableGPUs) > 0",
    "WANT_SUSPEND = True\nSUSPEND = KeyboardIdle < 60\nPREEMPT = SUSPEND",
    "RANK = Scheduler =?= \"DedicatedScheduler@ap\"",
    "RANK = ifThenElse(isUndefined(RequestGPUs), 0, RequestGPUs)",
    "HIBERNATE = \"RAM\"\nHIBERNATE_CHECK_INTERVAL = 300\nCOLLECTOR_NAME = \"Our pool\"",
    "if defined SCRATCH\n  EXECUTE = $(SCRATCH)\nendif",
    "if version < 9.0\n  USE_CKPT_SERVER = yes # old\nendif",
    "ALLOW_DAEMON = /DC=org/CN=cm, \\\n  /DC=org/CN=ap",
    "IsOwner = False",
    "EVENTD = /opt/eventd\nEVENTD_LOG = /var/log/EventdLog",
    "STARTD.X = Cpus > 1\nSTARTD.START = $(X) && Disk > 1",
]  # fmt: skip

FRAGMENTS = [
    "START = $(SITE_START) $(MORE) && MY.HasScratch",
    "MINE = $(MINE) && Cpus > 1\nSTART = $(MINE)",
    "STARTD_ATTRS = $(STARTD_ATTRS) Building\nNUM_CPUS = $INT(CORES)",
    "JOB_TRANSFORM_NAMES = A\nSUBMIT_REQUIREMENT_B = True",
    "HasScratch = True\nSTART = HasScratch",
]


def findings_in(folder, text, whole=True):
    path = folder / "site.conf"
    path.write_text(text + "\n", encoding="utf-8")
    return lint(path, version=(25, 7, 2), whole=whole, options=JudgeOptions(["syntax"])).findings


@pytest.mark.parametrize(("text", "rule", "knob", "marked"), MISTAKES)
def test_one_mistake_gives_one_finding_with_a_caret(tmp_path, text, rule, knob, marked):
    found = findings_in(tmp_path, text)
    assert [finding.rule for finding in found] == [rule]
    assert knob in found[0].knobs
    at = found[0].locations[0]
    assert text.split("\n")[at.line - 1][at.column - 1 :][: at.length] == marked


@pytest.mark.parametrize("text", HEALTHY)
def test_healthy_text_is_quiet(tmp_path, text):
    assert [finding.message for finding in findings_in(tmp_path, text)] == []


@pytest.mark.parametrize("text", FRAGMENTS)
def test_a_fragment_is_not_blamed_for_what_another_file_may_define(tmp_path, text):
    assert [finding.message for finding in findings_in(tmp_path, text, whole=False)] == []


def test_a_fragment_is_blamed_for_its_own_text_beside_an_unknown_macro(tmp_path):
    found = findings_in(tmp_path, "START = $(SITE_START) && (Cpus > 1", whole=False)
    assert [(finding.rule, finding.locations[0].column) for finding in found] == [("invalid-expression", 26)]


@pytest.mark.parametrize(
    "call",
    [
        *(
            "$INT(WORD)",
            "$INT(SUM)",
            "$INT(UNSET)",
            "$INT(2*3)",
            "$REAL(WORD)",
            "$REAL(1.5)",
            "$INT(SUM,%03d)",
        ),
        *("$RANDOM_INTEGER(9,1)", "$RANDOM_INTEGER(1,9,2)", "$RANDOM_INTEGER(1,SUM)", "$RANDOM_INTEGER(5)"),
        *("$RANDOM_INTEGER(-5, 5)", "$CHOICE(2,a,b)", "$CHOICE(1,a,b)"),
    ],
)
def test_lint_and_htcondor_agree_on_what_aborts(tmp_path, call):
    found = findings_in(tmp_path, f"WORD = many\nSUM = 1 + 2\nX = {call}")
    real = subprocess.run(
        [condor_bin() / "condor_config_val", "X"],
        env=os.environ | {"CONDOR_CONFIG": str(tmp_path / "site.conf")},
        capture_output=True,
        timeout=60,
    )
    assert [finding.rule for finding in found] == ["macro-expansion-aborts"] * (real.returncode != 0)


@pytest.mark.parametrize("value", ["(" * 3000, '"' * 3001, "$(" * 3000, "a=" * 3000, "9" * 5000, "\u00e9 #"])
def test_odd_values_do_not_crash_a_rule(tmp_path, value):
    names = ("START", "NUM_CPUS", "USE_SHARED_PORT", "STARTD_ATTRS", "STARTD_CRON_JOBLIST", "EXECUTE")
    assert findings_in(tmp_path, "\n".join(f"{name} = {value}" for name in names))
