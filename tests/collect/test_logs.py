"""What each probe takes of a daemon's log. The logs are synthetic."""

import pytest

from condorlint.condor.symptoms import symptoms, written_at
from condorlint.files.rule_catalogue import rule_ids
from tests.rig.local_host import collect_local, collect_one, write_config
from tests.rig.tools import condor_bin
from tests.rig.winrm import WinRmServer

AT = "01/15/27 08:00:00"
FATAL = f'{AT} ERROR "Ran out of system resources" at line 139 in file slot_builder.cpp'
REFUSAL = f"{AT} slot1_1: Slot Requirements not satisfied. Analysis:"
CONFIG = """DAEMON_LIST = MASTER STARTD SCHEDD NEGOTIATOR
LOG = $(LOCAL_DIR)
STARTD_LOG = $(LOCAL_DIR)/my start log
NEGOTIATOR_LOG = SYSLOG
DB_PASSWORD = kD83hsl2-swordfish
"""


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
    shadow = f'{AT} (1.0) (49): ERROR "Error from slot1@ep: kD83hsl2-swordfish failed with arguments private"'
    (tmp_path / "ShadowLog").write_text(f"\n{shadow}\n")

    logs = {name: daemon.log for name, daemon in collect(root).daemons.items()}
    (exception,) = logs.pop("SCHEDD")
    assert logs == {"MASTER": (), "STARTD": (FATAL, *[REFUSAL] * 30), "NEGOTIATOR": None}
    assert "Error from slot1@ep" in exception
    assert "swordfish" not in exception and "private" not in exception
    assert {daemon.log for daemon in collect(root, logs=False).daemons.values()} == {None}


@pytest.mark.parametrize(
    ("line", "time"),
    [
        (f"{AT} text", 1_799_996_400),
        (f"{AT}.123 (pid:1) text", 1_799_996_400),
        ("1800000000 text", 1_800_000_000),
        ("15/01/27 08:00:00 text", None),
        ("Jan 15 text", None),
    ],
)
def test_the_time_of_a_line(line, time):
    assert written_at(line, utc_offset=3600) == time


def test_the_table_names_real_rules():
    named = {rule for each in symptoms().values() for rule in (each.rule, *each.rules) if rule}
    assert named <= set(rule_ids())
