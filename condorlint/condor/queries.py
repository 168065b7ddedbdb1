"""What the probes ask running daemons for."""

# A daemon expands any knob that it is asked for, and a bad macro ends or hangs it. So a knob belongs here
# only if that daemon expands it by itself at start-up *and at every reconfig*. NUM_CPUS, for one, does not
# qualify: the startd reads it once. Two groups follow a reconfig by a moment: SEC_DEFAULT_* at the next new
# connection, and SYSTEM_PERIODIC_* at the next periodic evaluation. A lab test holds these lists against the
# daemons' own use counts.

from __future__ import annotations

_LEVELS = ("READ", "WRITE", "DAEMON", "NEGOTIATOR", "ADMINISTRATOR", "CONFIG")
_ADVERTISING = ("ADVERTISE_MASTER", "ADVERTISE_SCHEDD", "ADVERTISE_STARTD")

_EVERY_DAEMON = (
    """
    UID_DOMAIN FILESYSTEM_DOMAIN TRUST_DOMAIN COLLECTOR_HOST CCB_ADDRESS NETWORK_INTERFACE ENABLE_IPV4
    ENABLE_IPV6 USE_SHARED_PORT PREFER_IPV4 PREFER_OUTBOUND_IPV4 PIPE_BUFFER_MAX SEC_DEFAULT_AUTHENTICATION
    SEC_DEFAULT_AUTHENTICATION_METHODS SEC_DEFAULT_ENCRYPTION SEC_DEFAULT_INTEGRITY
    """.split()
    + [f"{action}_{level}" for action in ("ALLOW", "DENY") for level in _LEVELS]
)

_BY_SUBSYSTEM = {
    "MASTER": "DAEMON_LIST MASTER_HA_LIST MASTER_UPDATE_INTERVAL MASTER_NEW_BINARY_RESTART",
    "COLLECTOR": "CLASSAD_LIFETIME CONDOR_VIEW_HOST " + " ".join(f"ALLOW_{level}" for level in _ADVERTISING),
    "NEGOTIATOR": """
        NEGOTIATOR_INTERVAL NEGOTIATOR_PRE_JOB_RANK NEGOTIATOR_POST_JOB_RANK NEGOTIATOR_SLOT_CONSTRAINT
        NEGOTIATOR_CONSIDER_PREEMPTION PREEMPTION_REQUIREMENTS PREEMPTION_RANK PRIORITY_HALFLIFE GROUP_NAMES
        """,
    "SCHEDD": """
        MAX_JOBS_RUNNING MAX_JOBS_SUBMITTED MAX_JOBS_PER_OWNER SCHEDD_INTERVAL QUEUE_SUPER_USERS
        QUEUE_ALL_USERS_TRUSTED SYSTEM_PERIODIC_HOLD SYSTEM_PERIODIC_RELEASE SYSTEM_PERIODIC_REMOVE
        JOB_TRANSFORM_NAMES SUBMIT_REQUIREMENT_NAMES START_LOCAL_UNIVERSE START_SCHEDULER_UNIVERSE
        """,
    "STARTD": """
        START RANK PREEMPT SUSPEND CONTINUE KILL WANT_SUSPEND WANT_VACATE IS_OWNER CLAIM_WORKLIFE
        UPDATE_INTERVAL STARTD_CRON_JOBLIST MEMORY RESERVED_MEMORY
        """,
    "CREDD": "",
}
# Only Windows builds read it.
_ON_WINDOWS = {"STARTD": "CREDD_HOST"}

AD_ATTRIBUTES = tuple(
    """
    MyType Name Machine MyAddress CondorVersion OpSys UidDomain FileSystemDomain LocalCredd Start
    DaemonStartTime DaemonLastReconfigTime LastHeardFrom MyCurrentTime ClassAdLifetime Offline Absent SlotID
    SlotType SlotTypeID PartitionableSlot BackfillSlot TotalSlots NumDynamicSlots TotalCpus TotalMemory TotalDisk
    TotalSlotCpus TotalSlotMemory DetectedCpus DetectedMemory MachineResources HasEncryptExecuteDirectory
    HasWindowsRunAsOwner HadIsActive TotalJobAds
    """.split()
)
# One slot stands for its startd, which keeps a large pool's answer small.
POOL_CONSTRAINT = (
    'MyType =!= "Submitter" && MyType =!= "Accounting" && MyType =!= "StartD" && MyType =!= "MachinePrivate"'
    " && DynamicSlot =!= true && (SlotID =?= undefined || SlotID == 1)"
)


def daemon_knobs(windows: bool) -> dict[str, list[str]]:
    """The knobs by subsystem, to which the probes add the members of the running `<SUBSYSTEM>_ATTRS`."""
    extra = _ON_WINDOWS if windows else {}
    return {
        subsystem: [*_EVERY_DAEMON, *knobs.split(), *extra.get(subsystem, "").split()]
        for subsystem, knobs in _BY_SUBSYSTEM.items()
    }
