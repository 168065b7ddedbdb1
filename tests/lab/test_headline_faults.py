"""LocalCredd and UID_DOMAIN faults on real daemons: found with host, file and line, and gone once fixed."""

import pytest

from tests.rig.cli import findings, report_of
from tests.rig.jobs import attributes, submitted, wait_for, wait_for_end
from tests.rig.pool import CONFIG_DIR

AP, EP = "ap.pool.test", "ep1.pool.test"
FILE = f"{CONFIG_DIR}/50-fault.conf"
RULES = "localcredd-drift,credd-host-mismatch,uid-domain-mismatch,uid-domain-unverifiable"
ADVERTISE = 'LocalCredd = "$(CREDD_HOST)"\nSTARTD_ATTRS = $(STARTD_ATTRS) LocalCredd\n'
SHARED = "FILESYSTEM_DOMAIN = pool.test\n"
WHO_AM_I = f"""
executable = /usr/bin/id
arguments = -un
transfer_executable = false
output = /srv/alice/out
initialdir = /srv/alice
requirements = Machine == "{EP}"
"""


@pytest.fixture
def lab(pool):
    """Each host has its own disk, so equal folders stand in for a shared one. A job has a /tmp of its own."""
    for host in (AP, EP):
        pool.run(host, "install -d -o alice /srv/alice")
    yield pool
    for host in (AP, EP):
        pool.remove(host, "/srv/alice")
        pool.remove(host, FILE)
    pool.reset(AP, EP)


def configure(lab, host, text):
    lab.write(host, FILE, text)
    lab.reconfig(host)


def only_finding(lab, rule, severity, line=1):
    code, report = report_of("check", lab.inventory(), "--select", RULES)
    (finding,) = report["findings"]
    assert (code, finding["rule"], finding["severity"], finding["affected"]) == (1, rule, severity, [EP])
    first = finding["locations"][0]
    assert (first["host"], first["file"], first["line"]) == (EP, FILE, line)
    return finding


def assert_clean(lab):
    code, report = report_of("check", lab.inventory(), "--select", RULES)
    assert (code, report["findings"], report["not_evaluated"]) == (0, [], [])


def account_of_a_job(lab, transfer="YES"):
    writer = AP if transfer == "YES" else EP
    lab.run(writer, "rm -f /srv/alice/out")
    with submitted(lab, f"{WHO_AM_I}should_transfer_files = {transfer}") as cluster:
        wait_for_end(lab, cluster)
    return lab.run(writer, "cat /srv/alice/out").stdout.strip()


def test_localcredd_drifts_until_the_startd_is_reconfigured(lab):
    configure(lab, EP, f"CREDD_HOST = cm.pool.test\n{ADVERTISE}")
    for host in (AP, EP):
        lab.write(host, FILE, f"CREDD_HOST = new.pool.test\n{ADVERTISE}")
    finding = only_finding(lab, "localcredd-drift", "error")
    assert "still advertises cm.pool.test" in finding["message"]
    assert "now new.pool.test" in finding["message"]
    assert finding["drift"] == "running-vs-disk"
    lab.reconfig(EP)
    assert_clean(lab)


@pytest.mark.parametrize("form", ["include command : {}", "LOCAL_CONFIG_FILE = {} |"])
def test_localcredd_drifts_when_a_program_prints_a_new_name(lab, form):
    program = "/srv/alice/credd.sh"
    lab.write(EP, program, "#!/bin/sh\necho CREDD_HOST = cm.pool.test\n", mode=0o755)
    configure(lab, EP, f"{form.format(program)}\n{ADVERTISE}")
    lab.write(EP, program, "#!/bin/sh\necho CREDD_HOST = new.pool.test\n", mode=0o755)
    finding = only_finding(lab, "localcredd-drift", "error")
    assert program in finding["locations"][1]["file"]
    assert "the program" in finding["fix"]
    lab.reconfig(EP)
    assert_clean(lab)


def test_credd_host_in_another_letter_case(lab):
    lab.write(AP, FILE, "CREDD_HOST = cm.pool.test\n")
    configure(lab, EP, f"CREDD_HOST = CM.pool.test\n{ADVERTISE}")
    assert "letter case" in only_finding(lab, "credd-host-mismatch", "error")["message"]
    configure(lab, EP, f"CREDD_HOST = cm.pool.test\n{ADVERTISE}")
    assert_clean(lab)


def test_another_uid_domain_runs_jobs_as_nobody(lab):
    configure(lab, EP, "UID_DOMAIN = other.test\n")
    assert "as nobody" in only_finding(lab, "uid-domain-mismatch", "warning")["message"]
    assert account_of_a_job(lab) == "nobody"
    configure(lab, EP, "UID_DOMAIN = POOL.test\n")
    assert_clean(lab)
    assert account_of_a_job(lab) == "alice"


def test_another_uid_domain_on_a_shared_file_system_holds_jobs(lab):
    lab.write(AP, FILE, SHARED)
    configure(lab, EP, f"{SHARED}UID_DOMAIN = other.test\n")
    assert "held" in only_finding(lab, "uid-domain-mismatch", "error", line=2)["message"]
    with submitted(lab, f"{WHO_AM_I}should_transfer_files = IF_NEEDED") as cluster:
        wait_for(lab, cluster, "JobStatus == 5")
        assert attributes(lab, cluster, "HoldReasonSubCode") == ["13"]
    configure(lab, EP, SHARED)
    assert_clean(lab)
    assert account_of_a_job(lab, "IF_NEEDED") == "alice"


def test_a_uid_domain_that_is_no_dns_suffix_runs_jobs_as_nobody(lab):
    lab.write(AP, FILE, "UID_DOMAIN = cluster\n")
    lab.restart(AP)
    configure(lab, EP, "UID_DOMAIN = cluster\n")
    check = ("check", lab.inventory(), "--select", "uid-domain-unverifiable")
    (finding,) = findings(report_of(*check)[1], "uid-domain-unverifiable")
    first = finding["locations"][0]
    assert (finding["severity"], finding["affected"]) == ("error", [EP])
    assert (first["host"], first["file"], first["line"]) == (EP, FILE, 1)
    assert account_of_a_job(lab) == "nobody"
    configure(lab, EP, "UID_DOMAIN = cluster\nTRUST_UID_DOMAIN = True\n")
    code, report = report_of(*check)
    assert (code, report["findings"], report["not_evaluated"]) == (0, [], [])
    assert account_of_a_job(lab) == "alice"
