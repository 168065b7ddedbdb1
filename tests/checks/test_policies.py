"""Model-written policies: mistakes with the rule that names each, and healthy ones that look odd."""

import pytest

from condorlint.condor.knobs import is_attribute, knob
from condorlint.condor.knobs.tables import table
from condorlint.model.report import Severity
from condorlint.usecases.lint import lint

HOLD, REMOVE = "SYSTEM_PERIODIC_HOLD = ", "SYSTEM_PERIODIC_REMOVE = "


def transform(*lines):
    return "\n".join(("JOB_TRANSFORM_NAMES = Site", "JOB_TRANSFORM_Site @=end", *lines, "@end"))


MISTAKES = {
    "policy-wrong-type": [
        transform("SET AcctGroup group_bio"),
        transform("DEFAULT AccountingGroup group_bio.ana"),
        transform('SET RequestMemory "2048"'),
        transform('SET WantDocker "true"'),
        transform("SET ProjectName 4711"),
        "HIBERNATE_CHECK_INTERVAL = 60\nHIBERNATE = KeyboardIdle > 7200",
        'HIBERNATE_CHECK_INTERVAL = 60\nHIBERNATE = ifThenElse(KeyboardIdle > 7200, RAM, "NONE")',
        REMOVE + "JobStatus == 5 && time() - EnteredCurrentStatus",
        HOLD + "RemoteWallClockTime > Long =?= True ? LongHours * 3600 : Hours * 3600",
        "START = 1 < TARGET.RequestCpus < 8",
        REMOVE + "!JobStatus == 2 && NumJobStarts > 9",
        "START_LOCAL_UNIVERSE = 200",
        'START = ifThenElse(SlotID == 1, "True", "False")',
        HOLD + "NumJobStarts > 9\nSYSTEM_PERIODIC_HOLD_REASON = NumJobStarts > 9",
    ],
    "policy-units-differ": [
        transform("SET RequestMemory ImageSize"),
        transform("SET PeriodicHold ResidentSetSize > RequestMemory"),
        "PREEMPT = TARGET.ImageSize > 1.5 * Memory",
        HOLD + "ifThenElse(isUndefined(ResidentSetSize), 0, ResidentSetSize) / RequestMemory > 2",
        HOLD + "DiskUsage / 1024 > RequestDisk",
        HOLD + "ResidentSetSize * 1024 > RequestMemory",
        "START = TARGET.TransferInputSizeMB < Disk",
        REMOVE + "time() - RemoteWallClockTime > 86400",
        HOLD + "JobStatus == 2 && ResidentSetSize > 8192",
        HOLD + "MemoryUsage > 16 * 1024 * 1024 * 1024",
        "PREEMPT = JobStart > TotalJobSuspendTime",
        "JOB_DEFAULT_REQUESTMEMORY = ifThenElse(MemoryUsage =!= undefined, MemoryUsage, ImageSize)",
    ],
    "expression-never-true": [
        "use FEATURE : GPUs\nSTART = (MY.RequestGPUs ?: 0) > 0",
        'START = SlotID == 1 || MY.AcctGroup =?= "ops"',
        'START = RemoteOwner =?= "ana"',
        'RANK = MY.Owner =?= "ana"',
        "NEGOTIATOR_POST_JOB_RANK = TARGET.Memory",
        "DEFRAG_RANK = -RequestCpus",
        HOLD + "NumJobStarts > 9 || TotalJobRunTime > 86400",
        HOLD + 'NumJobStarts > 9 || JobUniverse == "vanilla"',
        HOLD + "RemoteWallClockTime * Speed > 86400\nSYSTEM_JOB_MACHINE_ATTRS = Speed",
        HOLD + "RemoteWallClockTime * MachineAttrSpeed0 > 86400",
        HOLD + "RemoteWallClockTime * MachineAttrCpus > 86400",
        "APPEND_REQUIREMENTS = TARGET.Machine != MachineAttrMachine1\nSYSTEM_JOB_MACHINE_ATTRS = Machine",
        'APPEND_REQUIREMENTS = OpSys == "WINNT61" || Memory > 4096',
        'APPEND_REQUIREMENTS = Arch == "AMD64"',
        'KILL = Activity == "Busy" && time() - EnteredCurrentActivity > 600',
        'PREEMPT = State == "Unclaimed" && KeyboardIdle < 60',
        "PREEMPTION_REQUIREMENTS = SubmitterUserPrio > RemoteUserPrio * 1.2",
        "PREEMPTION_REQUIREMENTS = TARGET.RemoteUserPrio > SubmitterUserPrio * 1.2",
        transform("REQUIREMENTS TARGET.JobUniverse == 5", "SET Site 1"),
        transform('REQUIREMENTS JobUniverse == "vanilla"', "SET Site 1"),
        transform("EVALSET RequestCpus TARGET.Cpus"),
        transform("SET Requirements $(MY.Requirements) && TARGET.RequestCpus < 8"),
        transform("SET PeriodicRemove JobStatus == 1 && JobStatus == 5"),
        REMOVE + "JobStatus == 1 && NumJobStarts > 9 && JobStatus == 5",
        'START = SlotID == 1 || (Owner == "ana" && Owner == "ben")',
        REMOVE + "JobStatus == 5 && EnteredCurrentStatus - time() > 3600",
        REMOVE + 'JobStatus =?= "Held"',
        "SYSTEM_PERIODIC_RELEASE = JobStatus == 1 && NumHolds < 3",
        HOLD + "JobStatus == 5 && NumJobStarts > 3",
        "START = ClockMin > 1800",
        "START = TARGET.MemoryUsage < Memory",
        'APPEND_REQUIREMENTS = OpSys =?= "Linux"',
        "APPEND_REQUIREMENTS = TARGET.RequestMemory < 4096",
        "PREEMPT = TARGET.KeyboardIdle < 60",
    ],
    "expression-always-true": [
        transform('REQUIREMENTS Owner != "ana" || Owner != "ben"', "SET Site 1"),
        REMOVE + "QDate < time() + 30 * 86400",
        "START = ClockMin > 8 * 60 || ClockMin < 17 * 60",
        "START = ClockDay != 0 || ClockDay != 6",
        'PREEMPT = Activity != "Claimed"',
    ],
    "undefined-disarms-policy": [
        transform("SET RequestMemory TARGET.TotalMemory ? TARGET.TotalMemory / 2 : 2000"),
        "JOB_DEFAULT_REQUESTMEMORY = ifThenElse(MemoryUsage, MemoryUsage, 2000)",
        transform("REQUIREMENTS RequestGPUs == 0", "SET Site 1"),
        transform("REQUIREMENTS !WantLong", "SET Site 1"),
        REMOVE + "NumJobStarts > 9 && !KeepMe",
        HOLD + 'NumJobStarts > 9 || (RemoteWallClockTime > 86400 && AcctGroup != "ops")',
        "START = TARGET.IsTest == False",
        HOLD + "RemoteWallClockTime > ifThenElse(IsLong, 7 * 86400, 86400)",
        "SUBMIT_REQUIREMENT_NAMES = Gpus\nSUBMIT_REQUIREMENT_Gpus = RequestGpus <= 4",
    ],
    "macro-needs-parentheses": [
        "A = SlotID == 1 ? KeyboardIdle > 900 : True\nSTART = $(A) && LoadAvg < 1",
        "BUSY = KeyboardIdle < 60 && LoadAvg > 1\nSTART = !$(BUSY)",
        "AGE = time() - QDate\n" + REMOVE + "$(AGE) / 3600 > 48",
        'START = Owner == "a"\nSTART = $(START) || Owner == "b"\nSTART = LoadAvg < 1 && $(START)',
    ],
    "policy-switched-off": [
        "PREEMPT = False\nWANT_HOLD = TotalJobRunTime > 86400",
        'HIBERNATE = ifThenElse(KeyboardIdle > 7200, "RAM", "NONE")',
        "PERIODIC_EXPR_INTERVAL = 0\n" + REMOVE + "NumJobStarts > 9",
    ],
}
HEALTHY = [
    "STARTD_JOB_ATTRS = RequestGPUs\nPREEMPT = (MY.RequestGPUs ?: 0) > 1",
    "PREEMPT = MY.MemoryUsage > Memory || (MY.RequestCpus ?: TARGET.RequestCpus) > Cpus",
    "START = RemoteOwner =?= undefined || RemoteOwner == TARGET.User",
    'START = AccountingGroup =?= "ops" && JobUniverse == 5',
    'APPEND_REQUIREMENTS = OpSys == "WINNT61" || OpSys == "Windows" && Arch == "x86_64"',
    HOLD + "RemoteWallClockTime * MachineAttrCpus0 > 86400",
    "PREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * TARGET.SubmitterUserPrio || MY.NiceUser =?= True",
    "NEGOTIATOR_PRE_JOB_RANK = (RemoteOwner =?= undefined) * 1000 - Memory",
    "DEFRAG_REQUIREMENTS = PartitionableSlot && TARGET.TotalCpus > 8 && Offline =!= True",
    "RANK = Cpus ? 1 / Cpus : 0",
    transform("REQUIREMENTS Memory isnt undefined", "SET Site 1"),
    transform("REQUIREMENTS WantFlocking == False", "SET Site 1"),
    transform("REQUIREMENTS project isnt undefined", "SET AcctGroup project"),
    transform("SET AcctGroup Experiment", "EVALSET BatchQueue partition", "SET ProjectName undefined"),
    transform("SET RequestCpus (TARGET.Cpus ? TARGET.Cpus : 1) ?: 1"),
    transform('SET Requirements TARGET.OpSys == "$(MY.WantOs)" && Memory > 100'),
    transform("SET RequestMemory $(MY.RequestMemory) * 2", "SET WantDocker 1"),
    "START = True\nSUSPEND = False\nCONTINUE = True\nPREEMPT = False\nKILL = False\nWANT_HOLD = False",
    "START = 1\nPREEMPT = 0\nMAXJOBRETIREMENTTIME = False",
    "ENFORCE = False\n" + HOLD + "$(ENFORCE) && NumJobStarts > 9",
    "LIMIT = 0\n" + HOLD + "$(LIMIT) > 0 && RemoteWallClockTime > $(LIMIT)",
    "START = ClockMin >= 0 && ClockMin < 1440 && TARGET.RequestCpus >= 0",
    "START = ClockDay == 0 || ClockDay == 6 || ClockDay == 7",
    "A = 1200\nB = 360\nSTART = $(A) < $(B) ? ClockMin > $(A) && ClockMin < $(B) : ClockMin > $(A) || ClockMin < $(B)",
    HOLD + "False && NumJobStarts > 9 && Exempt != True && ImageSize > RequestMemory",
    HOLD + "RemoteWallClockTime > (ifThenElse(IsLong, 7 * 86400, 86400) ?: 86400)",
    HOLD + "RemoteWallClockTime > ifThenElse(IsLong =?= True, 7 * 86400, 86400)",
    HOLD + "ResidentSetSize > 1000 && ResidentSetSize > 1024 * RequestMemory",
    "START = TARGET.Hours <= 4 || TARGET.Hours > 4",
    "START = TARGET.RequestMemory > 1024 && TARGET.RequestMemory <= 1025",
    'START = Owner == "Ana" && Owner =!= "ana"',
    "START = TARGET.RequestGPUs > 0",
    "START = TARGET.RequestDisk < 10 * 1024 * Memory && TARGET.ImageSize <= (Memory - 15) * 1024",
    "START = time() < 1900000000 && time() % 86400 > 3600",
    "START = TARGET.x509UserProxyExpiration - time() > 3600",
    "RANK = Memory - Disk + (TARGET.RequestCpus > 1) * 10",
    HOLD + "MemoryUsage * 100 > RequestMemory * 120 || DiskUsage > 50 * RequestDisk",
    HOLD + "ResidentSetSize / 1000 > RequestMemory || ResidentSetSize / RequestMemory > 2048",
    HOLD + "JobStatus != 5 && JobCurrentStartDate > 0 && time() > JobCurrentStartDate + RemoteUserCpu + 600",
    HOLD + "ExitCode != 0 && NumJobStarts > 3",
    HOLD + "NumJobStarts > 9 && (isUndefined(Exempt) || !Exempt)",
    HOLD + 'AcctGroup =!= undefined && AcctGroup != "ops" && NumJobStarts > 9',
    HOLD + "Limit != 0 && RemoteWallClockTime > Limit",
    HOLD + "WantLimit && RemoteWallClockTime > 86400",
    "SYSTEM_PERIODIC_RELEASE = JobStatus == 5 && HoldReasonCode != 1 && HoldReasonCode != 15",
    "A = SlotID == 1 || SlotID == 2\nSTART = ($(A)) && LoadAvg < 1 || $(A)",
    "A = (SlotID == 1) || (SlotID == 2)\nSTART = ifThenElse($(A), True, False) && LoadAvg < 1",
    "A = SlotID == 1 && LoadAvg < 1\nSTART = KeyboardIdle > 60 && $(A) =?= True",
    "DAY = 24 * 3600\nPREEMPT = TotalJobRunTime > 3 * $(DAY) + $(DAY) / 2",
    'START = Owner == "a" || Owner == "b"\nSTART = $(START) && LoadAvg < 1\nSTART = SlotID > 1',
    'START = KeyboardIdle > 900\nSTART = $(START) && LoadAvg < 1 || Owner == "admin"',
    "use POLICY : Desktop\nSUSPEND = KeyboardIdle < 60",
    "use POLICY : Preempt_If_Memory_Exceeded\nWANT_HOLD = TARGET.MemoryUsage > Memory",
    'SUSPEND = Scheduler =!= "Dedicated" && ($(SUSPEND))',
    "PREEMPT = SUSPEND && WANT_SUSPEND == False",
    "WANT_SUSPEND = SlotID == 1\nPREEMPT = TotalJobRunTime > 86400",
    "NEGOTIATOR_CONSIDER_PREEMPTION = False\nPREEMPTION_REQUIREMENTS = RemoteUserPrio > SubmitterUserPrio",
]


def alarms(tmp_path, text, whole=True):
    (tmp_path / "50-site.conf").write_text(text + "\n")
    report = lint(tmp_path / "50-site.conf", whole=whole)
    assert not report.crashes
    return [each.rule for each in report.findings if each.severity > Severity.INFO and each.rule in MISTAKES]


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule in MISTAKES for text in MISTAKES[rule]])
def test_a_mistake_gets_one_warning(tmp_path, rule, text):
    assert alarms(tmp_path, text) == [rule]


@pytest.mark.parametrize("text", HEALTHY)
def test_a_healthy_policy_gets_none(tmp_path, text):
    assert alarms(tmp_path, text) == []


@pytest.mark.parametrize(
    "text",
    ["SUSPEND = KeyboardIdle < 60", "START = $(START) && LoadAvg < 1", HOLD + "NumHolds > 3 && !KeepMe"],
)
def test_a_fragment_is_not_blamed_for_what_another_file_may_set(tmp_path, text):
    assert alarms(tmp_path, text, whole=False) == []


def test_the_facts_name_real_knobs_and_attributes():
    names = [name for source in ("policies", "switches") for name in table(f"curated/{source}").column(0)]
    assert [name for name in names if "*" not in name and not knob(name)] == []
    assert [name for name in table("curated/attribute_types").column(0) if not is_attribute(name)] == []
