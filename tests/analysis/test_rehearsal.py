"""What becomes of a job, on synthetic hosts whose files the real condor_config_val evaluates.

Each expected outcome that HTCondor's manual does not state was seen on the lab pool's daemons.
"""

import pytest

from condorlint.analysis.rehearsal import Outcome, declared_jobs, rehearse
from condorlint.model.inventory import DeclaredJob
from condorlint.model.pool import pools_of
from tests.rig.example_pool import example_snapshot

RUNS, REFUSED, NEVER, UNKNOWN = Outcome.RUNS, Outcome.REFUSED, Outcome.NEVER_MATCHES, Outcome.UNKNOWN
HELD, EVICTED = Outcome.HELD, Outcome.EVICTED
_HARDWARE = {"detected": {"DETECTED_MEMORY": 8000}, "system": {"execute_disk_mb": 90_000}}
_GROUPS = (
    "GROUP_NAMES = a, a.x, b\nGROUP_QUOTA_DYNAMIC_a = 0.1\nGROUP_QUOTA_DYNAMIC_a.x = 1\nGROUP_QUOTA_b = 1\n"
)
_CRON = "STARTD_CRON_JOBLIST = H\nSTARTD_CRON_H_PREFIX = H_\n"

# The host and its file; then for each job its commands, its outcome, and the text that the site wrote to cause it.
CASES = {
    "the dynamic slot is asked again": (
        "ep",
        "START = True && Memory >= 1024",
        [("", NEVER, "Memory >= 1024"), ("request_memory = 1024", RUNS, None)],
    ),
    "a clause behind an attribute": (
        "ep",
        "Open = Cpus > 0 && TARGET.Wall < 9\nSTARTD_ATTRS = Open\nSTART = Open",
        [("", NEVER, "TARGET.Wall < 9"), ("+Wall = 1", RUNS, None)],
    ),
    "a knob that is not advertised": ("ep", "HasData = True", [("requirements = HasData", NEVER, "True")]),
    "hours that exclude each other": (
        "ep",
        "START = ClockMin > 1080 && ClockMin < 480",
        [("", NEVER, "ClockMin > 1080 && ClockMin < 480")],
    ),
    "one evening a week": (
        "ep",
        "START = ClockDay == 3 && ClockMin > 1200\nPREEMPT = ClockDay != 3",
        [("", EVICTED, "ClockDay != 3", 86400)],
    ),
    "one host and one slot by name": (
        "ep",
        "NUM_SLOTS_TYPE_1 = 2\nSLOT_TYPE_1 = cpus=1\nSTART = SlotID == 2",
        [
            ('requirements = Name == "slot2@ep.example.org"', RUNS, None),
            ("requirements = SlotID == 1", NEVER, "SlotID == 2"),
        ],
    ),
    "a request that is modified": (
        "ep",
        "MODIFY_REQUEST_EXPR_REQUESTMEMORY = RequestMemory > 999 ? 512 : 2097152",
        [("", RUNS, None), ("request_memory = 1024", NEVER, "RequestMemory > 999 ? 512 : 2097152")],
    ),
    "a consumption policy": (
        "ep",
        "CONSUMPTION_POLICY = True\nCONSUMPTION_MEMORY = TARGET.Big =?= True ? 99000 : 512",
        [("request_memory = 1024", RUNS, None), ("+Big = True", NEVER, "TARGET.Big =?= True ? 99000 : 512")],
    ),
    "retirement": (
        "ep",
        "PREEMPT = True\nMAXJOBRETIREMENTTIME = 4200",
        [("", EVICTED, "True", 3600), ("nice_user = True", EVICTED, "True", 2)],
    ),
    "stock policies spare a small job": (
        "ep",
        "use POLICY : Desktop\nuse POLICY : Hold_If_Memory_Exceeded\nuse POLICY : Hold_If_Cpus_Exceeded",
        [("", RUNS, None)],
    ),
    "kilobytes against megabytes": (
        "ep",
        "PREEMPT = ImageSize > Memory\nWANT_HOLD = True",
        [("", HELD, "ImageSize > Memory", 2)],
    ),
    "a transform of the startd": (
        "ep",
        "JOB_EXECUTION_TRANSFORM_NAMES = A\nJOB_EXECUTION_TRANSFORM_A = DEFAULT Go true\nPREEMPT = Go",
        [("", EVICTED, "Go", 2), ("+Go = false", RUNS, None)],
    ),
    "a cron job": (
        "ep",
        f"{_CRON}NUM_SLOTS_TYPE_1 = 1\nNUM_SLOTS_TYPE_2 = 1\nSTART = H_Ok",
        [("", UNKNOWN, "H_Ok")],
    ),
    "group quotas": (
        "cm",
        f"{_GROUPS}GROUP_ACCEPT_SURPLUS_a.x = True",
        [
            ("accounting_group = a.x", NEVER, "0.1"),
            ("accounting_group = b\nrequest_cpus = 2", RUNS, None),
            ("", RUNS, None),
        ],
    ),
    "autoregroup": ("cm", f"{_GROUPS}GROUP_AUTOREGROUP = True", [("accounting_group = a.x", RUNS, None)]),
    "concurrency limits": (
        "cm",
        "CONCURRENCY_LIMIT_DEFAULT_db = 2",
        [("concurrency_limits = db.a:3", NEVER, "2"), ("concurrency_limits = db.a:2", RUNS, None)],
    ),
    "a submitter's ad has nothing of the job": (
        "cm",
        "NEGOTIATOR_SUBMITTER_CONSTRAINT = RequestCpus < 9",
        [("", NEVER, "RequestCpus < 9")],
    ),
    "no slot counts": ("cm", "NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT = Cpus > 99", [("", NEVER, "Cpus > 99")]),
    "an undefined warning refuses": (
        "ap",
        "SUBMIT_REQUIREMENT_NAMES = A\nSUBMIT_REQUIREMENT_A = Size < 4\nSUBMIT_REQUIREMENT_A_IS_WARNING = True",
        [("", REFUSED, "Size < 4"), ("+Size = 5", RUNS, None)],
    ),
    "the schedd's own scopes": (
        "ap",
        "START_VANILLA_UNIVERSE = SLOT.Cpus > 0 && JOB.Size < 4\nSTART_LOCAL_UNIVERSE = False",
        [("", NEVER, "JOB.Size < 4"), ("+Size = 1", RUNS, None), ("universe = local", NEVER, "False")],
    ),
    "a named periodic policy": (
        "ap",
        "SYSTEM_PERIODIC_HOLD_NAMES = A\nSYSTEM_PERIODIC_HOLD_A = False || time() - JobStartDate > Wall",
        [("+Wall = 72", HELD, "time() - JobStartDate > Wall", 290), ("", RUNS, None)],
    ),
    "the owner's count of jobs": (
        "ap",
        "START_VANILLA_UNIVERSE = OWNER.JobsRunning < JOB.Most",
        [("+Most = 9", RUNS, None), ("+Most = 0", NEVER, "OWNER.JobsRunning < JOB.Most")],
    ),
    "the system's vacate policy never acts": ("ap", "SYSTEM_PERIODIC_VACATE = True", [("", RUNS, None)]),
    "only the first try is evicted": ("ep", "PREEMPT = NumJobStarts < 2", [("", UNKNOWN, None)]),
    "a suspended job is preempted": (
        "ep",
        'WANT_SUSPEND = True\nSUSPEND = TARGET.Low\nPREEMPT = Activity == "Suspended"',
        [("+Low = True", EVICTED, 'Activity == "Suspended"', 2), ("", RUNS, None)],
    ),
    "a startd that ends at once": (
        "ep",
        "STARTD.DAEMON_SHUTDOWN = time() - EnteredCurrentState < 600",
        [("", NEVER, "time() - EnteredCurrentState < 600")],
    ),
    "a startd that ends when idle": (
        "ep",
        "STARTD.DAEMON_SHUTDOWN = time() - EnteredCurrentState > 600",
        [("", RUNS, None)],
    ),
    "a claim starts the state's clock again": (
        "ep",
        "START = time() - EnteredCurrentState > 120",
        [("", NEVER, "time() - EnteredCurrentState > 120")],
    ),
    "a disk stated in gigabytes": ("ep", "DISK = 500", [("", NEVER, "500")]),
    "a disk of unknown size": (
        "ep",
        "LVM_VOLUME_GROUP_NAME = condor",
        [("", RUNS, None), ("request_disk = 10 GB", UNKNOWN, None)],
    ),
    "a release and a domain": (
        "cm",
        'COLLECTOR_REQUIREMENTS = regexp("[.]org$", Machine) && versionGE(split(CondorVersion)[1], "99.0")',
        [("", NEVER, 'versionGE(split(CondorVersion)[1], "99.0")')],
    ),
    "a transform asks for Docker": (
        "ap",
        "JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = SET WantDocker True",
        [("", EVICTED, "True"), ('+DockerImage = "debian"', RUNS, None)],
    ),
    "a transform defers the start": (
        "ap",
        "JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = DEFAULT DeferralTime time() + Delay",
        [
            ("+Delay = 86400", Outcome.SUSPENDED, "time() + Delay"),
            ("+Delay = -60", HELD, "time() + Delay"),
            ("+Delay = 60", RUNS, None),
            ("+DeferralTime = time() + 86400", RUNS, None),
        ],
    ),
    "a user who may not write": ("ap", "DENY_WRITE = alice@*", [("", REFUSED, "alice@*")]),
    "flocking": ("ap", "FLOCK_TO = cm.other.example.org", [("request_memory = 99000", UNKNOWN, None)]),
}


def pool_with(folder, name, config, version="25.7.2"):
    texts = {"cm": "", "ap": "", "ep": "", name: config + "\n"}
    texts["ep"] = "NUM_CPUS = 4\n" + texts["ep"]
    hosts = {host: {"config": text, "live": _HARDWARE, "version": version} for host, text in texts.items()}
    return pools_of(example_snapshot({"hosts": hosts}, folder))[0]


def verdict_on(pool, commands):
    (job,) = declared_jobs(pool, DeclaredJob("any", commands, owner="alice"))
    return rehearse(pool, job).verdict


@pytest.mark.parametrize("title", CASES)
def test_outcome_and_clause(title, tmp_path):
    name, config, jobs = CASES[title]
    pool = pool_with(tmp_path, name, config)
    for commands, outcome, blamed, *age in jobs:
        verdict = verdict_on(pool, commands)
        assert (verdict.outcome, [verdict.after] if age else []) == (outcome, age), (commands, verdict.reason)
        if blamed:
            place = verdict.sources[0].written_at().place
            line = pool.find(f"{name}.example.org").source_text(place.file).splitlines()[place.line - 1]
            assert line[place.column - 1 :][: place.length] == blamed


@pytest.mark.parametrize(("version", "outcome"), [("23.0.3", RUNS), ("23.9.6", NEVER), ("24.0.10", RUNS)])
def test_a_new_dynamic_slot_has_no_idle_time_in_some_releases(version, outcome, tmp_path):
    assert verdict_on(pool_with(tmp_path, "ep", "START = KeyboardIdle > 900", version), "").outcome is outcome
