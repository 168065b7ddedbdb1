"""Symptoms on real daemons: each is found on its host, and is gone after the fix."""

from tests.rig.cli import report_of
from tests.rig.jobs import submitted, wait_for, wait_for_end
from tests.rig.pool import CONFIG_DIR

EP2 = "ep2.pool.test"
SYMPTOMS = "black-hole,daemon-keeps-exiting,daemon-refused,jobs-held-on-host,queue-shadow-exceptions,slot-refuses-jobs"
JOB = "executable = /bin/true\ntransfer_executable = false\nshould_transfer_files = yes\n"
ON_EP2 = f'{JOB}requirements = Machine == "{EP2}"'
FIRST_ON_EP1 = f'{JOB}requirements = Machine == (ProcId == 0 ? "ep1.pool.test" : "{EP2}")'


def found(pool, *more_rules, user="root"):
    _, report = report_of("check", pool.inventory(user), "--select", ",".join((SYMPTOMS, *more_rules)))
    assert report["not_evaluated"] == []
    return report["findings"]


def the_one(pool, rule, *more_rules, user="root"):
    (finding,) = found(pool, *more_rules, user=user)
    assert (finding["rule"], finding["affected"]) == (rule, [EP2])
    return str(finding)


def wait_for_lines(pool, host, log, text, count):
    """Wait for so many different seconds with such a line, after the log's last reconfig."""
    script = (
        f"/Got SIGHUP/ {{ n = 0 }} /{text}/ && $2 != last {{ n++; last = $2 }} END {{ exit n <= {count} }}"
    )
    command = f"awk '{script}' /var/log/condor/{log}"
    pool.wait_until(lambda: not pool.run(host, command, check=False).returncode, what=text)


def test_a_users_own_failures_and_denials_are_no_symptom(pool):
    spread = 'requirements = Machine == strcat("ep", 1 + ProcId % 2, ".pool.test")'
    with (
        submitted(pool, f"{JOB}executable = /bin/false\n{spread}", count=6) as failing,
        submitted(pool, f"{JOB}executable = /etc/passwd\n{spread}", count=6) as held,
    ):
        for _ in range(3):
            pool.run("ep2", "condor_reconfig; condor_off", user="alice", check=False)
        wait_for_end(pool, failing)
        wait_for(pool, held, "JobStatus == 5")
        assert found(pool, user="alice") == found(pool) == []


def test_a_wrapper_that_ends_holds_or_restarts_every_job(pool):
    wrapper = "/usr/local/bin/wrapper"
    pool.write("ep2", wrapper, '#!/bin/sh\nexec /opt/gone "$@"\n', mode=0o755)
    with pool.staged("ep2", f"USER_JOB_WRAPPER = {wrapper}\n"):
        with submitted(pool, FIRST_ON_EP1, count=4) as cluster:
            wait_for_end(pool, cluster)
        said = the_one(pool, "black-hole", user="alice")
        assert "3 jobs ended here at once with 127" in said
        assert "USER_JOB_WRAPPER of a working peer" in said

        pool.write("ep2", wrapper, "#!/opt/gone\n", mode=0o755)
        with submitted(pool, FIRST_ON_EP1, count=4) as cluster:
            wait_for(pool, cluster, "JobStatus == 5")
            assert "3 jobs are held here" in the_one(pool, "jobs-held-on-host")
            assert "3 jobs are held here" in the_one(pool, "program-unusable", "program-unusable")

        pool.remove("ep2", wrapper)
        with submitted(pool, ON_EP2, count=2) as cluster:
            wait_for(pool, cluster, "NumShadowStarts > 5")
            said = the_one(pool, "program-unusable", "program-unusable")
            assert "again and again" in said and "Cannot find/execute USER_JOB_WRAPPER" in said
    assert found(pool) == []


def test_errno_13_on_a_shared_file_system_goes_to_its_cause(pool):
    shared = "FILESYSTEM_DOMAIN = pool.test\n"
    job = f"{ON_EP2}\nshould_transfer_files = no\noutput = errno13.$(ProcId)"
    with (
        pool.staged("ap", shared),
        pool.staged("ep2", f"{shared}UID_DOMAIN = pool.tset\n"),
        submitted(pool, job, count=3) as cluster,
    ):
        wait_for(pool, cluster, "HoldReasonSubCode =?= 13")
        said = the_one(pool, "uid-domain-mismatch", "uid-domain-mismatch")
    assert "3 jobs are held here with errno 13" in said


def test_a_slot_that_refuses_what_was_matched_in_a_rotated_log_of_its_own_format(pool):
    fault = 'START = PartitionableSlot\nDEBUG_TIME_FORMAT = "%d.%m. %T "\nSTARTD_DEBUG = D_PID D_CAT D_SUB_SECOND\n'
    with pool.staged("ep2", fault), submitted(pool, ON_EP2):
        wait_for_lines(pool, "ep2", "StartLog", "Requirements not satisfied", 5)
        pool.run(
            "ep2", "cd /var/log/condor; mv StartLog StartLog.old; install -o condor -m 644 /dev/null StartLog"
        )
        assert "50-fault.conf" in the_one(pool, "slot-refuses-jobs", user="alice")
    # A daemon keeps its DEBUG_TIME_FORMAT through a reconfig that removes it.
    pool.restart("ep2")
    assert found(pool) == []


def test_a_daemon_that_is_denied(pool):
    # By identity: on loopback, HTCondor 23.9.6 also denies the neighbours of a listed address.
    with pool.staged("cm", "ALLOW_ADVERTISE_STARTD = workers@pool.test\n"):
        wait_for_lines(pool, "cm", "CollectorLog", "PERMISSION DENIED", 4)
        (symptom,) = found(pool)
        assert (symptom["rule"], symptom["affected"]) == ("daemon-refused", ["ep1.pool.test", EP2])
        assert "UPDATE_STARTD_AD" in str(symptom)
        (cause,) = found(pool, "authorization-missing")
        assert cause["rule"] == "authorization-missing"
        assert "PERMISSION DENIED" in str(cause)
    assert found(pool) == []


def test_a_startd_that_no_schedd_can_claim(pool):
    fault = "SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION = false\nSEC_DAEMON_AUTHENTICATION_METHODS = FS\n"
    with pool.staged("ep2", fault, reconfig=False):
        pool.restart("ep2")
        with submitted(pool, ON_EP2):
            wait_for_lines(pool, "ap", "SchedLog", "Failed to send REQUEST_CLAIM", 3)
            assert "AUTHENTICATE" in the_one(pool, "daemon-refused")
            assert "REQUEST_CLAIM" in the_one(pool, "auth-methods-disjoint", "auth-methods-disjoint")
    assert found(pool) == []


def test_without_logs_a_plain_condor_off_is_no_crash(pool):
    with pool.staged("ep2", "", reconfig=False):
        pool.run("ep2", "condor_off")
        pool.wait_until(lambda: "startd" not in pool.daemons("ep2"))
        code, report = report_of("check", pool.inventory(), "--no-logs", "--select", "daemon-not-advertised")
    assert (code, report["findings"], [each["hosts"] for each in report["not_evaluated"]]) == (0, [], [[EP2]])


def test_a_daemon_that_crashes_cannot_authenticate_or_cannot_start(pool):
    def crash():
        pid = pool.daemons("ep2")["startd"]
        pool.run("ep2", f"kill -KILL {pid}")
        pool.wait_until(lambda: pool.daemons("ep2").get("startd", pid) != pid)

    with pool.staged("ep2", "MASTER_BACKOFF_CONSTANT = 1\nMASTER_BACKOFF_FACTOR = 1\n"):
        # The first may fall in the second of the reconfig, and then does not count.
        for _ in range(4):
            crash()
        assert "died due to signal 9" in the_one(pool, "daemon-keeps-exiting")

        pool.write("ep2", f"{CONFIG_DIR}/60.conf", "STARTD.SEC_CLIENT_AUTHENTICATION_METHODS = FS\n")
        pool.reconfig("ep2")
        crash()
        wait_for_lines(pool, "ep2", "StartLog", "so aborting command UPDATE", 2)
        assert "cannot authenticate" in the_one(pool, "daemon-refused")

        slots = "NUM_SLOTS_TYPE_1 = 2\nSLOT_TYPE_1 = cpus=9999\nMASTER_BACKOFF_CONSTANT = 600\n"
        pool.write("ep2", f"{CONFIG_DIR}/60.conf", slots)
        pool.run("ep2", "pkill -KILL '^condor_'; while pgrep '^condor_'; do sleep 0.1; done; condor_master")
        wait_for_lines(pool, "ep2", "StartLog", "Ran out of", 0)
        assert "Ran out of system resources" in the_one(
            pool, "daemon-not-advertised", "daemon-not-advertised"
        )
        assert "Ran out of" in the_one(
            pool, "slots-overcommitted", "slots-overcommitted", "daemon-not-advertised"
        )
        _, report = report_of("check", pool.inventory(), "--no-logs", "--select", "daemon-not-advertised")
        assert [each["affected"] for each in report["findings"]] == [[EP2]]
    assert found(pool) == []
