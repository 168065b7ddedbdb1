"""What each probe takes of a daemon's log. The logs are synthetic."""

import os
from datetime import datetime, timedelta, timezone

import pytest

from condorlint.condor.log_times import written_at
from condorlint.condor.symptoms import symptoms
from condorlint.files.rule_catalogue import rule_ids
from tests.rig.local_host import collect_local, collect_one, write_config
from tests.rig.tools import condor_bin
from tests.rig.winrm import WinRmServer

AT = "01/15/27 08:00:00"
FATAL = f'{AT} ERROR "Ran out of system resources" at line 139 in file slot_builder.cpp'
REFUSAL = f"{AT} slot1_1: Slot Requirements not satisfied"
EXIT = f"{AT} The STARTD (pid 21) exited with status 4"
CONFIG = """DAEMON_LIST = MASTER STARTD SCHEDD NEGOTIATOR
LOG = $(LOCAL_DIR)
STARTD_LOG = $(LOCAL_DIR)/my start log
NEGOTIATOR_LOG = SYSLOG
DB_PASSWORD = kD83hsl2-swordfish
"""


def write_logs(folder, lines):
    """One line in each file, oldest first."""
    for time, (name, line) in enumerate(lines.items(), 1_800_000_000):
        (folder / name).write_text(f"\n{line}\n")
        os.utime(folder / name, (time, time))


def by_powershell(root, **options):
    with WinRmServer() as server:
        return collect_one(
            server.target("here", condor_bin=str(condor_bin()), root_config=str(root)), **options
        )


@pytest.mark.parametrize(
    "collect",
    [collect_local, pytest.param(by_powershell, marks=pytest.mark.powershell)],
    ids=["sh", "powershell"],
)
def test_only_the_newest_known_lines_at_the_end_are_taken(tmp_path, collect):
    root = write_config(tmp_path, CONFIG)
    lines = ["", FATAL, *[REFUSAL] * 40, f'Args = "{REFUSAL}"', f"{AT} Request accepted."]
    with (tmp_path / "my start log").open("w") as log:
        log.write(f"\n{AT} slot1: Changing activity: Idle -> Busy\n")
        # A hole of 100 GB takes no room, and a probe that read it would run out of time.
        log.seek(100 * 2**30)
        log.write("\r\n".join(lines))
    said = "Error from slot1@ep: kD83hsl2-swordfish failed to execute the job: /bin/sim private"
    write_logs(
        tmp_path,
        {
            "ShadowLog": f'{AT} (1.0) (49): ERROR "{said}"',
            "StarterLog.slot1_2": f"{AT} Cannot find/execute USER_JOB_WRAPPER file /older",
            "StarterLog.slot1_1": f'{AT} ERROR "The job wrapper failed: /bin/sim private"',
            "MasterLog.20270101T000000": f"{AT} The SCHEDD (pid 20) exited with status 4",
            "MasterLog.old": EXIT,
            "MasterLog": f"{AT} Now in new log file",
            "my start log.old": f"{AT} slot1: Changing activity: Idle -> Busy",
        },
    )

    daemons = collect(root).daemons
    logs = {name: daemon.log for name, daemon in daemons.items()}
    assert logs == {"MASTER": (EXIT,), "STARTD": (FATAL, *[REFUSAL] * 30), "SCHEDD": (), "NEGOTIATOR": None}
    assert daemons["STARTD"].child_log == (f'{AT} ERROR "The job wrapper failed',)
    (exception,) = daemons["SCHEDD"].child_log
    assert exception.endswith("failed to execute the job") and "swordfish" not in exception
    assert {daemon.log for daemon in collect(root, logs=False).daemons.values()} == {None}


@pytest.mark.parametrize(
    ("time_format", "stamp", "time"),
    [
        ("", AT, 1_799_996_400),
        ("", f"{AT}.123 (pid:1) (D_ALWAYS)", 1_799_996_400),
        ("", "1800000000.123", 1_800_000_000),
        ('"%d/%m/%y %H:%M:%S "', "02/01/27 08:00:00 ", 1_799_996_400 - 13 * 86_400),
        ("%m/%d %H:%M:%S", "01/15 08:00:00", 1_799_996_400),
        ("%b %e %T", "Jan 15 08:00:00.123", 1_799_996_400),
        ('"%FT%T%z "', "2027-01-15T08:00:00+0000 .123", 1_800_000_000),
        ("%F %T", AT, 1_799_996_400),
        ("%H:%M:%S", "08:00:00", None),
        ("%d %d", "15 15", None),
        ("", "Jan 15", None),
    ],
)
def test_the_time_of_a_line(time_format, stamp, time):
    now = datetime(2027, 1, 15, 9, tzinfo=timezone(timedelta(hours=1)))
    assert written_at(f"{stamp} text", time_format, now) == time


def test_the_table_names_real_rules():
    named = {rule for each in symptoms().values() for rule in (each.rule, *each.rules) if rule}
    assert named <= set(rule_ids())
    assert {each.over_with for each in symptoms().values()} <= {"", *symptoms()}
