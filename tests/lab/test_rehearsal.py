"""The rehearsal against real jobs: one configuration gives each job the fate that it names."""

import contextlib

import pytest

from condorlint.analysis.rehearsal import Outcome, declared_jobs, rehearse
from condorlint.analysis.rehearsal.slot_kinds import slot_kinds
from condorlint.condor import classad
from condorlint.condor.ad_text import parse_ads
from condorlint.model.inventory import DeclaredJob
from condorlint.model.pool import pools_of
from condorlint.storage import read_snapshot
from tests.rig.cli import alarms, condorlint, findings, report_of
from tests.rig.jobs import attributes, submitted, wait_for, wait_for_end
from tests.rig.pool import CONFIG_DIR

SLEEP = "executable = /bin/sleep\narguments = 600\ntransfer_executable = false\n"
ON_AP = """
PERIODIC_EXPR_INTERVAL = 1
PERIODIC_EXPR_TIMESLICE = 0.5
SUBMIT_REQUIREMENT_NAMES = Fate
SUBMIT_REQUIREMENT_Fate = Fate =!= "refused"
SYSTEM_PERIODIC_REMOVE = Fate == "removed" && JobStatus == 2
"""
ON_EP = """
NUM_CPUS = 8
POLLING_INTERVAL = 1
START = Fate =!= "never matches"
PREEMPT = (Fate == "held" || Fate == "evicted") && time() - JobStart >= 1
WANT_HOLD = Fate == "held"
WANT_SUSPEND = Fate == "suspended"
SUSPEND = Fate == "suspended"
CONTINUE = False
"""
# What the real job's ad shows once it has met its fate.
SIGNS = {
    Outcome.NEVER_MATCHES: "LastRejMatchReason =!= undefined && NumJobMatches =?= undefined",
    Outcome.HELD: "HoldReasonCode == 21",
    Outcome.EVICTED: "NumShadowStarts > 1",
    Outcome.SUSPENDED: "TotalSuspensions > 0 || JobStatus == 7",
    Outcome.RUNS: "JobStatus == 2 && NumShadowStarts == 1 && time() - EnteredCurrentStatus > 3",
}


def commands(outcome):
    return f'should_transfer_files = YES\n+Fate = "{outcome.value}"\n'


def collected(pool, folder):
    assert condorlint("collect", pool.inventory(), "-o", folder / "snapshot").returncode == 0
    return read_snapshot(folder / "snapshot")


def test_each_outcome_is_what_becomes_of_a_real_job(pool, tmp_path):
    with contextlib.ExitStack() as stack:
        stack.enter_context(pool.staged("ap", ON_AP))
        stack.enter_context(pool.staged("ep2", "START = False\n"))
        stack.enter_context(pool.staged("ep1", ON_EP, reconfig=False))
        stack.callback(pool.restart, "ep1")
        stack.callback(pool.remove, "ep1", f"{CONFIG_DIR}/50-fault.conf")
        pool.restart("ep1")
        (modelled,) = pools_of(collected(pool, tmp_path))
        for outcome in set(Outcome) - {Outcome.UNKNOWN}:
            (job,) = declared_jobs(modelled, DeclaredJob("any", commands(outcome), owner="alice"))
            assert rehearse(modelled, job).verdict.outcome is outcome

        text = f"{SLEEP}{commands(Outcome.REFUSED)}queue\n"
        assert (
            "Fate not met" in pool.run("ap", "condor_submit -", user="alice", input=text, check=False).stderr
        )
        clusters = {
            outcome: stack.enter_context(submitted(pool, SLEEP + commands(outcome)))
            for outcome in (Outcome.REMOVED, *SIGNS)
        }
        wait_for_end(pool, clusters.pop(Outcome.REMOVED))
        for outcome, cluster in reversed(clusters.items()):
            wait_for(pool, cluster, SIGNS[outcome])


def test_the_slot_ad_is_the_real_one(pool, tmp_path):
    (modelled,) = pools_of(collected(pool, tmp_path))
    (kind,) = slot_kinds(modelled, frozenset({"ep1.pool.test"}))
    real = next(parse_ads(pool.run("cm", "condor_status -long slot1@ep1.pool.test").stdout))
    varying = ("idle", "loadavg", "disk", "time", "requirements", "limits", "start")
    shared = [name for name in real if name in kind.ad and not name.endswith(varying)]
    values = {name: classad.evaluate(name, kind.ad) for name in shared}
    known = {name: value for name, value in values.items() if value is not classad.UNKNOWN}
    assert known == {name: classad.evaluate(name, real) for name in known}
    assert {"cpus", "memory", "gpus", "opsysandver", "name", "slottype", "filesystemdomain"} <= set(known)
    assert [name for name in real if name not in kind.ad and not kind.ad.hides(name)] == []


@pytest.fixture
def big_job(pool):
    description = (
        f"{SLEEP}environment = COLOUR=mauve\nrequest_memory = 3000\n+Project = 1\n+Unread = 1\nhold = true"
    )
    with submitted(pool, f"{description}\nshould_transfer_files = YES") as cluster:
        yield cluster


def test_a_plan_stops_what_strands_a_real_job_and_leaves_the_queue_alone(pool, big_job, tmp_path):
    def plan(hosts, text):
        (tmp_path / "new.conf").write_text(text)
        change = ("--on", hosts, "--put", tmp_path / "new.conf", f"{CONFIG_DIR}/60-new.conf")
        return report_of("plan", pool.inventory(), *change)

    queue = "cat /var/spool/condor/job_queue.log; ls -R /var/lib/condor /etc/condor ~root/.condor 2>&1; true"
    before = pool.run("ap", queue).stdout

    code, report = plan("ep*", "START = TARGET.Project =!= 1\n")
    (finding,) = findings(report, "change-stops-jobs")
    assert code == 1
    assert f"1 queued job (such as {big_job}.0)" in finding["message"]

    code, report = plan("ep1*", "MEMORY = 1000\n")
    assert (code, [each["hosts"] for each in report["lost_capacity"]]) == (0, [["ep1.pool.test"]])

    code, report = plan("ap*", "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() >= EnteredCurrentStatus\n")
    assert (code, [each["jobs"] for each in report["policy_hits"]]) == (0, [[f"{big_job}.0"]])

    assert alarms(report_of("check", pool.inventory())[1]) == []
    assert pool.run("ap", queue).stdout == before
    assert attributes(pool, big_job, "JobStatus") == ["5"]


def test_only_what_a_policy_reads_is_fetched_of_queue_and_history(pool, big_job, tmp_path):
    with submitted(pool, f"{SLEEP}+Project = 2\nhold = true") as gone:
        pass
    with pool.staged("ep1", "PREEMPT = Project > 5 && Args == Environment\n", reconfig=False):
        snapshot = collected(pool, tmp_path)
    (schedd,) = (daemon for host in snapshot.hosts for daemon in host.daemons_of("SCHEDD"))
    projects = {
        ad.expression("ClusterId"): ad.expression("Project") for ad in schedd.job_shapes + schedd.past_jobs
    }
    assert (projects[big_job], projects[gone]) == ("1", "2")
    names = {name for ad in schedd.job_shapes + schedd.past_jobs for name in ad.attributes}
    assert names.isdisjoint({"args", "arguments", "environment", "env", "unread", "cmd"})
