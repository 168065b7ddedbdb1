"""Collection on the real pool: quiet when healthy, harmless, and honest about what it could not read."""

import gzip
import json
import re
import stat

import pytest

from condorlint.condor.queries import daemon_knobs
from condorlint.storage import read_snapshot
from tests.rig.bad_hosts import BadHost, silent
from tests.rig.cli import alarms, condorlint, findings, report_of
from tests.rig.keys import make_key, public_key

POISONS = {
    "macro-expansion-aborts": "ZZ_S = abc\n{} = $INT(ZZ_S)\n",
    "macro-cycle": "{0} = $(ZZ_B)\nZZ_B = $({0})\n",
}
EVERYTHING = "find / -xdev ! -path '/var/log/*' ! -path '/run/*'"
EVERYTHING += " ! -path '/var/lib/wtmpdb/*' ! -path '/var/lib/lastlog/*' | sort"
# The rig runs this command under a `timeout` of its own, which is its parent.
STRAYS = "ps -N -p $PPID -o stat=,comm= | grep -v ^Z"
STRAYS += " | grep -E 'condor_(config|status|who|q)|timeout|awk| sh$' || true"


@pytest.mark.parametrize("backend", ["paramiko", "openssh"])
@pytest.mark.parametrize("user", ["root", "alice"])
def test_the_healthy_pool_is_quiet(pool, user, backend):
    code, report = report_of("check", pool.inventory(user, ssh_backend=backend))
    assert (code, alarms(report), report["incomplete"]) == (0, [], [])


@pytest.mark.parametrize(("user", "become"), [("bob", True), ("cshuser", False), ("fishuser", False)])
def test_sudo_and_other_login_shells(pool, user, become):
    code, report = report_of("check", pool.inventory(user, become=become))
    assert (code, alarms(report), report["incomplete"]) == (0, [], [])


def test_merged_snapshots_give_the_findings_of_the_live_run(pool, tmp_path):
    inventory = pool.inventory()
    with pool.staged("ep1", "UID_DOMAIN = other.test\n"):
        live = report_of("check", inventory)
        for name, pattern in (("a", "ep*"), ("b", "!ep*")):
            assert condorlint("collect", inventory, "--limit", pattern, "-o", tmp_path / name).returncode == 0
    saved = report_of("check", tmp_path / "a", tmp_path / "b")
    assert findings(live[1], "uid-domain-mismatch")
    assert (saved[0], saved[1]["findings"]) == (live[0], live[1]["findings"])
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o600


# CREDD_HOST and NUM_SLOTS matter to rules, and a Linux startd does not expand them at a reconfig.
@pytest.mark.parametrize("knob", ["ZZ_A", "CREDD_HOST", "NUM_SLOTS"])
@pytest.mark.parametrize("rule", POISONS)
def test_a_startd_that_holds_a_bad_macro_survives_a_check(pool, rule, knob):
    inventory = pool.inventory()
    with pool.staged("ep1", POISONS[rule].format(knob)) as path:
        daemons, files = pool.daemons("ep1"), pool.run("ep1", EVERYTHING).stdout
        assert "startd" in daemons
        code, report = report_of("check", inventory, "--limit", "ep1*")
        (finding,) = findings(report, rule)
        assert (code, finding["locations"][0]["file"], report["incomplete"]) == (1, path, [])
        assert pool.run("ep1", EVERYTHING).stdout == files

        pool.remove("ep1", path)
        assert report_of("check", inventory, "--limit", "ep1*")[1]["incomplete"] == []
        assert pool.daemons("ep1") == daemons
        assert pool.run("ep1", "timeout 20 condor_config_val -startd UID_DOMAIN").stdout == "pool.test\n"
        assert pool.run("ep1", STRAYS).stdout == ""


# A knob without a default has no use count until it is set.
HARMLESS = {"ALLOW": "*", "DENY": "nobody@nowhere/192.0.2.1", "SYSTEM": "false", "RANK": "0", "MEMORY": "500"}
HARMLESS |= {"NEGOTIATOR_SLOT_CONSTRAINT": "true", "CLASSAD_LIFETIME": "900"}


@pytest.mark.parametrize(
    ("host", "subsystems"),
    [("cm", ("MASTER", "COLLECTOR", "NEGOTIATOR")), ("ap", ("SCHEDD",)), ("ep1", ("STARTD",))],
)
def test_daemons_are_asked_only_for_what_they_expand_at_every_reconfig(pool, host, subsystems):
    asked = {role: [*daemon_knobs(windows=False)[role], f"{role}_ATTRS"] for role in subsystems}
    names = sorted({name for knobs in asked.values() for name in knobs})
    unset = re.findall(
        r"Not defined: (\w+)", pool.run(host, f"condor_config_val {' '.join(names)}", check=False).stderr
    )
    values = {
        name: HARMLESS.get(name) or HARMLESS.get(name.partition("_")[0], "$(NOTHING)") for name in unset
    }
    values["PERIODIC_EXPR_INTERVAL"] = "1"
    with pool.staged(host, "".join(f"{name} = {value}\n" for name, value in values.items())):
        for role, knobs in asked.items():
            pool.run(host, f"condor_ping -type {role.lower()} WRITE; sleep 2")
            answer = pool.run(
                host, f"condor_config_val -{role.lower()} -verbose:usage {' '.join(knobs)}", check=False
            )
            counts = re.findall(r"# raw: (\w+) =.*\n(?: # default.*\n)? # use_count: (\d+)", answer.stdout)
            assert {name for name, count in counts if int(count)} == set(knobs), role


def test_each_kind_of_unread_host_has_its_own_reason_and_the_others_are_checked(pool, tmp_path):
    wrong_key = tmp_path / "known_hosts"
    wrong_key.write_text(f"[{pool.address('ep1')}]:{pool.port} {public_key(make_key(tmp_path / 'other'))}\n")
    login = {
        "port": pool.port,
        "user": "root",
        "key_file": str(pool.key_file),
        "known_hosts": str(pool.known_hosts),
    }
    ep1 = login | {"address": pool.address("ep1")}
    with BadHost(silent) as mute, pool.staged("ep2", "ZZ = 1\n", reconfig=False) as closed:
        pool.run("ep2", f"chmod 600 {closed}")
        bad = {
            "refused": (ep1 | {"port": 1}, "refused"),
            "silent": (login | {"address": "127.0.0.1", "port": mute.port}, "no SSH banner"),
            "keyed": (ep1 | {"known_hosts": str(wrong_key)}, "host key"),
            "password": (
                ep1 | {"user": "carol", "key_file": str(tmp_path / "other"), "password_env": "WRONG"},
                "password",
            ),
            "bare": (ep1 | {"condor_bin": "/nowhere"}, "HTCondor is not installed"),
            "closed": (
                login | {"address": pool.address("ep2"), "user": "alice"},
                f"{closed} is not readable by alice",
            ),
        }
        good = {
            name: login | {"address": pool.address(name)}
            for name in ("cm.pool.test", "ap.pool.test", "ep1.pool.test")
        }
        inventory = tmp_path / "inventory.yml"
        inventory.write_text(json.dumps({"hosts": good | {name: entry for name, (entry, _) in bad.items()}}))
        code, report = report_of("check", inventory, "--timeout", 20, env={"WRONG": "not-hers"})
    reasons = {entry["host"]: entry["reason"] for entry in report["incomplete"]}
    assert (code, alarms(report), set(reasons)) == (3, [], set(bad))
    for name, (_, words) in bad.items():
        assert words in reasons[name], reasons[name]
    assert len(set(reasons.values())) == len(bad)


def test_a_config_that_does_not_load_is_a_finding_and_the_daemons_are_still_read(pool, tmp_path):
    with pool.staged("ep1", "A = 1\nno operator\n", reconfig=False) as path:
        condorlint("collect", pool.inventory(), "-o", tmp_path / "snapshot")
    code, report = report_of("check", tmp_path / "snapshot")
    place = findings(report, "config-parse-error")[0]["locations"][0]
    assert (code, len(alarms(report)), place["host"], place["file"], place["line"]) == (
        1,
        1,
        "ep1.pool.test",
        path,
        2,
    )
    host = next(host for host in read_snapshot(tmp_path / "snapshot").hosts if host.name == "ep1.pool.test")
    assert host.daemons["STARTD"].settings["UID_DOMAIN"].value == "pool.test"


def test_a_daemon_that_hangs_is_unknown_and_never_clean(pool):
    startd = pool.daemons("ep2")["startd"]
    pool.run("ep2", f"kill -STOP {startd}")
    try:
        _, report = report_of("check", pool.inventory(), "--timeout", 24)
    finally:
        pool.run("ep2", f"kill -CONT {startd}")
    assert report["incomplete"] == [
        {"host": "ep2.pool.test", "reason": "the startd did not answer: it did not finish in time"}
    ]


def collected(pool, host, folder, user="root"):
    condorlint("collect", pool.inventory(user), "--limit", f"{host}.*", "-o", folder / "snapshot")
    return read_snapshot(folder / "snapshot").hosts[0]


def test_running_values_of_several_lines_or_with_a_prefix_equal_those_on_disk(pool, tmp_path):
    text = "START @=e\n true &&\n $(X)\n@e\nX @=e\n1 <\n2\n@e\nRANK = $(X)\nSTARTD.UPDATE_INTERVAL = 4\n"
    with pool.staged("ep1", text):
        host = collected(pool, "ep1", tmp_path)
    for knob in ("START", "RANK", "UPDATE_INTERVAL"):
        assert host.daemons["STARTD"].settings[knob] == host.seen_by("STARTD")[knob]._replace(default=None)


def test_a_second_schedd_without_an_address_file_gives_its_own_queue(pool, tmp_path):
    text = """SECOND = $(SCHEDD)
        SECOND_ARGS = -local-name SECOND
        SECOND.SCHEDD_NAME = second
        SECOND.SCHEDD_LOG = $(LOG)/SecondLog
        SECOND.SPOOL = /var/spool/second
        DAEMON_LIST = $(DAEMON_LIST) SECOND
    """
    submit = "echo 'executable = /bin/true\nhold = true\nqueue 2' | condor_submit -"
    address_file = "/tmp/second-address"
    find = f"condor_who -quick | grep ^SECOND_Addr | grep -o '<.*>' >{address_file}"
    pool.run("ap", "install -d -o condor /var/spool/second")
    with pool.staged("ap", text, reconfig=False):
        pool.restart("ap")
        pool.wait_until(lambda: not pool.run("ap", find, check=False).returncode)
        second = f"_CONDOR_SCHEDD_ADDRESS_FILE={address_file} _CONDOR_SCHEDD_DAEMON_AD_FILE=/none"
        pool.run("ap", f"condor_version >>{address_file}")
        pool.run("ap", f"export {second}; {submit}", user="alice")
        for user in ("root", "alice"):
            host = collected(pool, "ap", tmp_path, user)
            assert (host.gaps, len(host.daemons["SECOND"].jobs), host.daemons["SCHEDD"].jobs) == ((), 2, ())


def test_a_secret_that_a_daemon_holds_or_advertises_stays_out(pool, tmp_path):
    text = 'MY_PASSWORD = Sw0rdfish1\nSiteSecret = "Sw0rdfish2"\nSTARTD_ATTRS = SiteSecret\n'
    text += 'START = TARGET.K =!= "$(MY_PASSWORD)"\n'
    with pool.staged("ep1", text):
        condorlint("collect", pool.inventory(), "-o", tmp_path / "snapshot")
    stored = gzip.decompress((tmp_path / "snapshot").read_bytes())
    assert b"sitesecret" in stored
    assert b"Sw0rd" not in stored
