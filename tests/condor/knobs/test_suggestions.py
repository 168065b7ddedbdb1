import random
import string

import pytest

from condorlint.condor.knobs import fits_pattern, knob, knob_names, suggest, suggest_attribute

SLIPS = {
    "CGROUP_MEMORY_LIMIT": "CGROUP_MEMORY_LIMIT_POLICY",
    "USER_WRAPPER_SCRIPT": "USER_JOB_WRAPPER",
    "JOB_WRAPPER": "USER_JOB_WRAPPER",
    "MAX_RUNNING_JOBS": "MAX_JOBS_RUNNING",
    "SCHEDD_MAX_JOBS_RUNNING": "MAX_JOBS_RUNNING",
    "FILE_SYSTEM_DOMAIN": "FILESYSTEM_DOMAIN",
    "MAX_JOB_RETIREMENT_TIME": "MaxJobRetirementTime",
    "UidDomain": "UID_DOMAIN",
    "LOCAL_CREDD": "CREDD_HOST",
    "RUN_AS_OWNER": "STARTER_ALLOW_RUNAS_OWNER",
    "startd.num_cpu": "startd.NUM_CPUS",
    "DEAMON_LIST": "DAEMON_LIST",
    "ALLOW_DEAMON": "ALLOW_DAEMON",
    "ALLOWWRITE": "ALLOW_WRITE",
    "WRITE_ALLOW": "ALLOW_WRITE",
    "ALLOW_ADMIN": "ALLOW_ADMINISTRATOR",
    "MAX_JOBS_PER_USER": "MAX_JOBS_PER_OWNER",
    "FILESYSTEM_DOMAIN_NAME": "FILESYSTEM_DOMAIN",
    "UID_DOMAIN_NAME": "UID_DOMAIN",
    "STRAT": "START",
    "START_ATTRS": "STARTD_ATTRS",
    "SEC_DEFAULT_AUTHENTICATION_METHOD": "SEC_DEFAULT_AUTHENTICATION_METHODS",
    "SEC_AUTHENTICATION_METHODS": "SEC_DEFAULT_AUTHENTICATION_METHODS",
    "SEC_DEFAULT_AUTH_METHODS": "SEC_DEFAULT_AUTHENTICATION_METHODS",
    "SEC_DEFAULT_ENCRYPTION_METHODS": "SEC_DEFAULT_CRYPTO_METHODS",
    "SEC_WRITE_ENCRIPTION": "SEC_WRITE_ENCRYPTION",
    "NUM_SLOT_TYPE_2": "NUM_SLOTS_TYPE_2",
    "SLOT_TYPE_1_PARTITIONBLE": "SLOT_TYPE_1_PARTITIONABLE",
    "STARTD_CRON_probe_EXECUTEABLE": "STARTD_CRON_probe_EXECUTABLE",
    "STARTD_CRON_JOB_LIST": "STARTD_CRON_JOBLIST",
    "JOB_ROUTER_POST_ROUTE_TRANSFORMS": "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES",
    "STARTD_CRON_probe_ARGUMENTS": "STARTD_CRON_probe_ARGS",
    "GROUP_PRIORITY_FACTOR_cms": "GROUP_PRIO_FACTOR_cms",
    "APPTAINER_BIND_EXPR": "SINGULARITY_BIND_EXPR",
    "JOB_TRANSFORM_NAME": "JOB_TRANSFORM_NAMES",
    "SUBMIT_REQUIREMENTS_Small": "SUBMIT_REQUIREMENT_Small",
}
QUIET = """
    START ALLOW_WRITE SLOT_TYPE_7 SLOT3_USER SEC_READ_ENCRYPTION STARTD.MEMORY ENABLE_IPV5
    IS_DESKTOP CENTRAL_MANAGER1 CONDOR_HOST2 NUM_GPUS HAS_CVMFS GLIDEIN_Site MATLAB_LIMIT
    MEMORY_EXCEEDED START_OWNER DAY SLOT1_IsBig SUBMIT_REQUIREMENT_Memory JOB_TRANSFORM_Games MAX_MEMORY
    GROUP_QUOTA_group_a.b STARTD_CRON_probe_PERIOD COLLECTOR2 COLLECTOR2_ARGS CM_HOST STATE _ . BOX_CLIENT_ID
    COLLECTORXY_ARGS GANGLIAD_CE_ARGS SLOT_2_RETIRED MY_UID_DOMAIN SITE_NAME POOL_NAME WORKER_NODES
    MAX_JOBS_PER_PERSON VIEW_SERVER_NAME JOB_ROUTER_ARGS
""".split()


@pytest.mark.parametrize(("name", "meant"), SLIPS.items())
def test_a_slip_gets_the_real_name(name, meant):
    assert suggest(name) == meant


@pytest.mark.parametrize("name", [*QUIET, "", "SEC_" * 5000], ids=lambda name: name[:30])
def test_real_knobs_and_site_macros_get_nothing(name):
    assert suggest(name) is None


def mistype(name, chance):
    at, letter = chance.randrange(len(name) - 1), chance.choice(string.ascii_uppercase)
    start, rest = name[:at], name[at:]
    return start + chance.choice([rest[1:], letter + rest, letter + rest[1:], rest[1] + rest[0] + rest[2:]])


def test_seeded_slips_are_mostly_traced_to_their_knob():
    chance = random.Random(1)
    current = [name.upper() for name in knob_names() if knob(name).removed_in is None]
    slips = [(mistype(name, chance), name) for name in chance.sample(current, 400)]
    answers = [((suggest(slip) or "").upper(), name) for slip, name in slips if knob(slip) is None]
    assert sum(answer == name for answer, name in answers) > 0.93 * len(answers)
    assert sum(answer not in ("", name) for answer, name in answers) < 0.02 * len(answers)


@pytest.mark.parametrize(
    ("name", "on_host", "in_fragment"),
    [
        ("STARTD_CRON_Probe_PERIOD", True, True),
        ("STARTD_CRON_other_PERIOD", False, True),
        ("STARTD_CRON_probe_PERIODS", False, False),
        ("GROUP_QUOTA_a.b", True, True),
        ("NEGOTIATOR.GROUP_QUOTA_a.c", False, True),
        ("MONITOR_ARGS", True, True),
        ("MONITOR", True, False),
        ("OTHER_ARGS", False, True),
        ("STARD_DEBUG", False, False),
        ("MATLAB_LIMIT", True, True),
        ("CGROUP_MEMORY_LIMIT", False, False),
        ("JOB_TRANSFORM_NAME", False, False),
        ("SEC_READ_INTEGRITY", True, True),
        ("MY_MACRO", False, False),
    ],
)
def test_placeholders_are_bound_from_the_hosts_lists(name, on_host, in_fragment):
    lists = {
        "STARTD_CRON_JOBLIST": ["probe"],
        "GROUP_NAMES": ["a", "a.b"],
        "DAEMON_LIST": ["MASTER", "monitor"],
    }
    assert fits_pattern(name, lambda key: lists.get(key, [])) is on_host
    assert fits_pattern(name, lambda key: None) is in_fragment


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("RequestMemroy", "RequestMemory"),
        ("RequestedMemory", "RequestMemory"),
        ("request_cpus", "RequestCpus"),
        ("KeybordIdle", "KeyboardIdle"),
        ("Onwer", "Owner"),
        ("Cpuss", "Cpus"),
        ("Diisk", "Disk"),
        ("Ranks", None),
        *[(name, None) for name in ("Memory", "Site", "IsDesktop", "RequestFPGAs", "HasCVMFS", "Rack", "x")],
    ],
)
def test_attribute_suggestions(name, meant):
    assert suggest_attribute(name) == meant
