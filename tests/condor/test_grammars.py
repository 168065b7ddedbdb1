import re

import pytest

from condorlint.condor.grammars import GRAMMARS, misfit
from condorlint.condor.knobs import knob
from condorlint.condor.knobs.meanings import harm_of, holds_on, pitfalls_of, syntax_of
from condorlint.condor.knobs.policies import policy_knob
from condorlint.condor.knobs.tables import table
from condorlint.model.host import Basis, Host


@pytest.mark.parametrize(
    ("name", "fitting", "unfit"),
    [
        (
            "MAX_SCHEDD_LOG",
            ["0", "64000000", "10 Mb", "1Gb", "5M", "2 hours", "30 min"],
            ["1.5 Gb", "-1", "1,000", "5 megs"],
        ),
        ("MAX_DEFAULT_LOG", ["50 Mb", "10M", "1 MiB"], ["1 day", "10m", "5 min"]),
        ("CONDOR_IDS", ["991.988"], ["condor.condor", "991", "991:988"]),
        (
            "COLLECTOR_HOST",
            [
                "cm",
                "cm.example.org:9618?sock=c1, cm2:0",
                "<192.0.2.1:9618?addrs=192.0.2.1-9618>",
                "[::1]:9618",
                "::1",
            ],
            ["cm:", "cm:96180", "cm:9618:9618", "cm1;cm2", "https://cm", "cm 9618", "<192.0.2.1:9618"],
        ),
        ("TCP_FORWARDING_HOST", ["gate.example.org", "2001:db8::1"], ["gate:9618", "a, b"]),
        ("STARTD.STARTD_DEBUG", ["D_ALWAYS:2 D_cat", "D_NEWER"], ["D_FULDEBUG", "FULLDEBUG"]),
        (
            "STARTER_JOB_ENVIRONMENT",
            ["A=1;B=2", '''"A='x y' B=""z"""'''],
            ['"A=1 B"', '"A=1" "B=2"', '"A=\'x"'],
        ),
        ("QUEUE_SUPER_USER_MAY_IMPERSONATE", [".*"], ["*"]),
        ("QUEUE_SUPER_USERS", ["root, bob@example.org"], ["root, bob@*"]),
        ("CRED_SUPER_USERS", ["portal*"], ["portal@example.org"]),
        ("NETWORK_INTERFACE", ["10.0.*, eth0"], ["10.0.0.0/24"]),
        ("SLOT1_CPU_AFFINITY", ["0, 1"], ["0-3"]),
        ("DEFAULT_PRIO_FACTOR", ["1e3", "100.0"], ["1,000", "10 * 100"]),
        ("STARTD_CRON_A_PERIOD", ["300", "5m", "5min", "2hours"], ["1h30m", "500ms"]),
        ("DedicatedScheduler", ['"DedicatedScheduler@ap"'], ['"ap"']),
        ("DCSTATISTICS_TIMESPANS", ["1m:60 5m:300, 1h:3600"], ["1m:60s", "60 300"]),
        ("USERID_MAP", ["ann=1001,100,? bob=1002,100,20"], ["ann", "ann=1001", "ann=1001, 100"]),
        ("STARTD_DETECT_GPUS", ["-properties -extra", "false"], ["True"]),
        ("JOB_DEFAULT_NOTIFICATION", ["NEVER"], ["None"]),
    ],
)
def test_a_value_is_used_whole_or_is_a_misfit(name, fitting, unfit):
    syntax = syntax_of(name)
    assert [text for text in (*fitting, *unfit) if misfit(syntax.grammar, text, syntax.words)] == unfit


def test_the_facts_name_real_grammars_and_numeric_knobs():
    assert set(table("curated/grammars").column(1)) == set(GRAMMARS)
    for name in (*table("curated/numbers").keys, *table("curated/harmful").keys):
        assert knob(name).kind.is_number or policy_knob(name), name


def test_no_default_is_harmful():
    for name in table("curated/harmful").keys:
        harm, default = harm_of(name), knob(name).default or ""
        if default.isdigit():
            assert not harm.lowest <= int(default) <= harm.highest, name


@pytest.mark.parametrize(
    ("name", "system", "meant", "mistaken"),
    [
        (
            "STARTER_JOB_ENVIRONMENT",
            "linux",
            ["A=1;BB=2", "FLAGS=-j4 CC=gcc"],
            ["A=1 BB=2", "A=1,BB=2", "A=1|BB=2"],
        ),
        (
            "STARTD_ENVIRONMENT",
            "windows",
            [r"PATH=C:\a;C:\b", "DB=Server=x;UID=y", ";A=1;BB=2"],
            ["A=1; BB=2"],
        ),
        ("JAVA_CLASSPATH_SEPARATOR", "windows", [";"], [":"]),
        ("STARTD_PUBLISH_WINREG", "windows", [r"A=HKLM\Acme, Inc\V; B = HKLM\W"], [r"HKLM\V, B=HKLM\W"]),
        ("JAVA", "windows", [r"C:\100%\java.exe", r"%TOOLS%\java.bat"], [r"%ProgramFiles(x86)%\java.exe"]),
        ("USER_JOB_WRAPPER", "windows", [r"C:\wrap.bat"], [r"C:\wrap.sh"]),
        ("MAIL", "windows", [r"C:\condor\bin\condor_mail.exe"], ["/usr/bin/mail"]),
        ("QUEUE_SUPER_USERS", "windows", ["SYSTEM, ann@campus"], [r"SYSTEM, CAMPUS\ann"]),
        ("CGROUP_MEMORY_LIMIT_POLICY", "windows", ["none"], ["hard"]),
        ("USE_PID_NAMESPACES", "windows", ["False"], ["True"]),
        (
            "MACHINE_RESOURCE_fpga",
            "linux",
            ["/dev/fpga0 /dev/fpga1", "8/2 -1"],
            ["/opt/find -all", "/opt/find.sh"],
        ),
    ],
)
def test_a_pitfall_fits_only_the_mistaken_values(name, system, meant, mistaken):
    host = Host("ep", os=system, basis=Basis.LINT)
    patterns = [each.value for each in pitfalls_of(name) if holds_on(host, each.where)]
    assert [
        text for text in (*meant, *mistaken) if any(re.search(each, text) for each in patterns)
    ] == mistaken
