"""Programs that print configuration, and that treat root or the master otherwise than others."""

import pytest

from tests.rig.cli import alarms, report_of

EP1 = "ep1.pool.test"
ADVERTISED = 'LocalCredd = "$(CREDD_HOST)"\nSTARTD_ATTRS = $(STARTD_ATTRS) LocalCredd\n'
PIPED = "LOCAL_CONFIG_FILE = /usr/local/bin/site |\n"
ROOT_ONLY = "/root/credd"


def check(pool, user):
    code, report = report_of("check", pool.inventory(user), "--limit", EP1)
    rules = {rule for rule, _, _ in alarms(report)} - {"config-from-program"}
    return code, rules, str(report["incomplete"])


@pytest.mark.parametrize(
    "body",
    [f"cat {ROOT_ONLY} 2>/dev/null", f"cat {ROOT_ONLY} 2>/dev/null || true", f"cat {ROOT_ONLY}; true"],
    ids=["fails", "silent", "complains"],
)
def test_a_program_that_needs_root_makes_the_host_incomplete(pool, body):
    pool.write("ep1", ROOT_ONLY, "CREDD_HOST = cm.pool.test\n", mode=0o600)
    pool.write("ep1", "/usr/local/bin/site", f"#!/bin/sh\n{body}\n", mode=0o755)
    with pool.staged("ep1", ADVERTISED + PIPED):
        _, rules, incomplete = check(pool, "bob")
        assert (rules, "become: true" in incomplete) == (set(), True)
        assert check(pool, "root")[1:] == (set(), "[]")


def test_real_faults_of_a_program_stay_findings(pool):
    pool.write("ep1", "/usr/local/bin/site", "#!/bin/sh\necho CREDD_HOST = cm.pool.test\n", mode=0o755)
    with pool.staged("ep1", ADVERTISED + PIPED):
        pool.write("ep1", "/usr/local/bin/site", "#!/bin/sh\necho CREDD_HOST = ap.pool.test\n", mode=0o755)
        assert "localcredd-drift" in check(pool, "bob")[1]
        pool.write("ep1", "/usr/local/bin/site", "#!/bin/sh\nexit 3\n", mode=0o755)
        assert "config-source-broken" in check(pool, "root")[1]
        pool.remove("ep1", "/usr/local/bin/site")
        assert "config-source-broken" in check(pool, "bob")[1]


def test_the_running_master_tells_what_only_its_program_prints(pool):
    program = (
        "#!/bin/sh\ntouch /tmp/deployed\necho DAEMON_LIST = MASTER STARTD\necho MASTER_UPDATE_INTERVAL = 7\n"
    )
    pool.write("ep1", "/usr/local/bin/site", program, mode=0o755)
    text = "DAEMON_LIST = MASTER\nif $(IsMaster)\ninclude command : /usr/local/bin/site\nendif\n"
    with pool.staged("ep1", text):
        pool.remove("ep1", "/tmp/deployed")
        assert check(pool, "root")[1:] == (set(), "[]")
        assert pool.run("ep1", "[ -e /tmp/deployed ]", check=False).returncode == 1
