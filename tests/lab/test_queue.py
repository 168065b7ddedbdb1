"""The rules that read a job queue, on a real schedd."""

from dataclasses import replace

from condorlint.analysis.jobs import slot_jobs
from condorlint.collect.fanout import Collector
from condorlint.collect.live import job_shapes
from condorlint.collect.options import CollectOptions
from condorlint.condor.schedd_queries import JOB_ATTRIBUTES, SMALL_QUEUE
from condorlint.inventory import load_inventory
from condorlint.model.gaps import GapKind
from condorlint.model.pool import Snapshot
from condorlint.storage import read_snapshot
from condorlint.usecases.check import JudgeOptions, judge
from tests.rig.cli import condorlint, report_of
from tests.rig.jobs import attributes, submitted, wait_for, wait_for_end
from tests.rig.pool import CONFIG_DIR

AP = "ap.pool.test"
QUEUE_RULES = ["queue-orphaned-dag-nodes", "queue-shadow-exceptions"]
JOB = "executable = /bin/true\ntransfer_executable = false\n"
NEVER_RUNS = f"{JOB}requirements = false\n"


def found(pool, rule, user="root"):
    _, report = report_of("check", pool.inventory(user), "--select", rule)
    assert (report["incomplete"], report["not_evaluated"]) == ([], [])
    return report["findings"]


def snapshot_of(pool, folder):
    path = folder / "snapshot.json.gz"
    assert condorlint("collect", pool.inventory(), "--limit", AP, "-o", path).returncode == 0
    return read_snapshot(path)


def size_of(jobs):
    return sum(job.number("JobCount") or 1 for job in jobs)


def test_a_job_without_file_transfer_finds_no_shared_file_system(pool):
    rule = "filesystem-domain-mismatch"
    with submitted(pool, f"{NEVER_RUNS}should_transfer_files = IF_NEEDED"):
        assert found(pool, rule) == []
    with (
        pool.staged("ap", "FILESYSTEM_DOMAIN = nfs.test\n", reconfig=False) as file,
        submitted(pool, f"{JOB}should_transfer_files = NO\ninitialdir = /") as cluster,
    ):
        (finding,) = found(pool, rule)
        first = finding["locations"][0]
        assert (finding["affected"], first["file"], first["line"]) == ([AP], file, 1)
        assert attributes(pool, cluster, "JobStatus", "NumJobStarts") == ["1", "0"]
        with pool.staged("ep1", "FILESYSTEM_DOMAIN = nfs.test\n"):
            wait_for_end(pool, cluster)
            assert [each for each in found(pool, rule) if AP in each["affected"]] == []


def test_an_owner_without_an_account_on_the_execute_hosts(pool):
    rule = "owner-account-missing"
    pool.run("ap", "useradd -m dave")
    try:
        with submitted(pool, f"{JOB}should_transfer_files = YES", user="dave") as cluster:
            (finding,) = found(pool, rule)
            assert finding["affected"] == ["ep1.pool.test", "ep2.pool.test"]
            wait_for(pool, cluster, "NumShadowStarts > 1")
            assert attributes(pool, cluster, "NumJobStarts", "HoldReasonCode") == ["0", "undefined"]
            for host in ("ep1", "ep2"):
                pool.write(host, f"{CONFIG_DIR}/50-soft.conf", "SOFT_UID_DOMAIN = True\n")
            with submitted(pool, NEVER_RUNS, user="dave"):
                assert found(pool, rule) == []
    finally:
        pool.run("ap", "userdel -rf dave", check=False)
        for host in ("ep1", "ep2"):
            pool.remove(host, f"{CONFIG_DIR}/50-soft.conf")


def test_nodes_that_name_a_dagman_job_that_is_gone(pool, tmp_path):
    rule = "queue-orphaned-dag-nodes"
    with submitted(pool, NEVER_RUNS) as manager:
        with submitted(pool, f"{NEVER_RUNS}+DAGManJobId = {manager}", count=2) as nodes:
            assert found(pool, rule) == []
            pool.run("ap", f"condor_rm {manager}")
            wait_for_end(pool, manager)
            (finding,) = found(pool, rule, user="bob")
            assert finding["affected"] == [AP]
            assert f"{nodes}.0, {nodes}.1" in condorlint("check", pool.inventory(), "--select", rule).stdout
            snapshot = snapshot_of(pool, tmp_path)
        assert found(pool, rule) == []

    # In a queue that was cut short, the DAGMan job may be among the rest.
    (host,) = snapshot.hosts
    daemons = {**host.daemons, "SCHEDD": replace(host.daemons["SCHEDD"], jobs_truncated=True)}
    report = judge(replace(snapshot, hosts=(replace(host, daemons=daemons),)), JudgeOptions([rule]))
    assert (report.findings, [each.rule for each in report.not_evaluated]) == ((), [rule])


def test_failing_shadows_are_found_and_every_job_attribute_arrives(pool, tmp_path):
    """The starter cannot become a slot user that has no account. Without a lease, that ends the shadow."""
    job = f"""{JOB}should_transfer_files = IF_NEEDED
        requirements = Machine == "ep1.pool.test" && (MY.NumShadowExceptions ?: 0) < 3
        job_lease_duration = 0
        run_as_owner = false
        """
    optional = f"{NEVER_RUNS}encrypt_execute_directory = true\n+DAGManJobId = 1"
    with (
        pool.staged("ep1", "NOBODY_SLOT_USER = no_such_user\n"),
        submitted(pool, job, count=3) as cluster,
        submitted(pool, optional),
    ):
        (finding,) = found(pool, "slot-user-invalid")
        assert finding["affected"] == ["ep1.pool.test"]
        wait_for(pool, cluster, "NumShadowExceptions >= 3")
        (finding,) = found(pool, "queue-shadow-exceptions")
        assert finding["affected"] == [AP]
        (host,) = snapshot_of(pool, tmp_path).hosts
    queue = host.daemons["SCHEDD"].jobs
    assert [name for name in JOB_ATTRIBUTES if not any(name in each for each in queue)] == ["NumHolds"]


def test_no_queue_runs_no_condor_q(pool):
    spy = '#!/bin/sh\ntouch /tmp/asked\nexec /usr/bin/condor_q.real "$@"\n'
    pool.run("ap", "mv /usr/bin/condor_q /usr/bin/condor_q.real")
    try:
        pool.write("ap", "/usr/bin/condor_q", spy, mode=0o755)
        for option, unknown in (("--no-queue", QUEUE_RULES), ("--queue", [])):
            code, report = report_of("check", pool.inventory(), "--select", ",".join(QUEUE_RULES), option)
            assert (code, [each["rule"] for each in report["not_evaluated"]]) == (0, unknown)
            was_asked = pool.run("ap", "[ -e /tmp/asked ]", check=False).returncode == 0
            assert was_asked == (option == "--queue")
    finally:
        pool.run("ap", "mv /usr/bin/condor_q.real /usr/bin/condor_q; rm -f /tmp/asked")


def test_a_large_queue_is_judged_by_its_groups(pool, tmp_path):
    """Failing jobs and DAGs are searched for, and the rehearsal brings all others."""
    rule, held = "queue-orphaned-dag-nodes", f"{NEVER_RUNS}hold = true\n"
    crowd = SMALL_QUEUE.most + 1
    with (
        submitted(pool, f"{held}should_transfer_files = YES", count=crowd),
        submitted(pool, f"{held}universe = scheduler") as manager,
        submitted(pool, f"{NEVER_RUNS}+DAGManJobId = {manager}", count=2),
        submitted(pool, f"{NEVER_RUNS}+DAGManJobId = 999999", count=3) as orphans,
        submitted(pool, f"{NEVER_RUNS}encrypt_execute_directory = true") as demanding,
        submitted(pool, NEVER_RUNS, count=3) as failing,
    ):
        pool.run("ap", f"condor_qedit {failing} NumShadowExceptions 4")
        snapshot = snapshot_of(pool, tmp_path)
    (host,) = snapshot.hosts
    queue = host.daemons["SCHEDD"].jobs
    assert (host.gaps, len(queue), size_of(queue)) == ((), 8, 9)
    assert size_of(host.daemons["SCHEDD"].job_shapes) == crowd + 10
    assert [
        job.expression("ClusterId") for job in slot_jobs(host) if job.is_true("EncryptExecuteDirectory")
    ] == [demanding]
    report = judge(snapshot, JudgeOptions(QUEUE_RULES))
    assert (sorted(each.rule for each in report.findings), report.not_evaluated) == (QUEUE_RULES, ())
    shown = condorlint("check", tmp_path / "snapshot.json.gz", "--select", rule).stdout
    assert f"{orphans}.0, {orphans}.2 and 1 more" in shown


def test_a_huge_queue_is_rehearsed_by_a_sample_unless_a_change_is_planned(pool, monkeypatch):
    monkeypatch.setattr(job_shapes, "SAMPLED_ABOVE", SMALL_QUEUE.most)
    crowd = SMALL_QUEUE.most + 1
    inventory, collector = load_inventory(pool.inventory()), Collector(CollectOptions())
    pool.run("ap", "useradd -m erin")
    try:
        with (
            submitted(pool, NEVER_RUNS, count=crowd),
            submitted(pool, f"{NEVER_RUNS}should_transfer_files = YES", user="erin"),
            submitted(pool, f"{NEVER_RUNS}+DAGManJobId = 999999", count=3),
            submitted(pool, f"{NEVER_RUNS}hold = true", count=2) as held,
        ):
            pool.run("ap", f"condor_qedit {held} LastRemoteHost '\"slot1@ep1.pool.test\"'")
            total = "condor_status -schedd -af TotalJobAds"
            pool.wait_until(lambda: pool.run("ap", total).stdout.strip() == str(crowd + 6))
            hosts = collector.collect(inventory.targets)
            sampled, planned = (
                job_shapes.with_job_shapes(collector, inventory.targets, hosts, proposed)
                for proposed in ((), hosts)
            )
    finally:
        pool.run("ap", "userdel -rf erin", check=False)
    first, sample, whole = (
        next(host for host in each if host.name == AP) for each in (hosts, sampled, planned)
    )
    assert [gap.kind for gap in first.gaps] == [GapKind.QUEUE]
    assert (sample.gaps, whole.gaps) == ((), ())
    sample, whole = sample.daemons["SCHEDD"], whole.daemons["SCHEDD"]
    assert (whole.shapes_are_a_sample, size_of(whole.job_shapes)) == (False, crowd + 6)
    # Every 199th of the crowd, the first of two small clusters, and both held jobs.
    assert (sample.shapes_are_a_sample, size_of(sample.job_shapes)) == (True, 11 + 2 + 2)
    rules = ["owner-account-missing", "queue-orphaned-dag-nodes", "queued-jobs-stranded"]
    report = judge(Snapshot(tuple(sampled)), JudgeOptions(rules))
    assert sorted(each.rule for each in report.findings) == rules[:2]
    assert [each.rule for each in report.not_evaluated if "sample" in each.reason] == rules[::2]
