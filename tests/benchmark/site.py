"""The configuration of a synthetic site: what all hosts share, and 30 kinds of execute host."""

COMMON = """\
FILESYSTEM_DOMAIN = $(FULL_HOSTNAME)
CONDOR_ADMIN = condor-admin@example.org
SITE_NAME = "Example"
MINUTE = 60
HOUR = (60 * $(MINUTE))
MAX_DEFAULT_LOG = 50 Mb
MAX_NUM_DEFAULT_LOG = 3
ENABLE_IPV6 = false
ALLOW_CONFIG = root@example.org/$(FULL_HOSTNAME)
EXECUTE = /var/lib/condor/execute
SEC_PASSWORD_DIRECTORY = /etc/condor/passwords.d
SEC_TOKEN_SYSTEM_DIRECTORY = /etc/condor/tokens.d
SEC_DEFAULT_CRYPTO_METHODS = AES
SEC_READ_AUTHENTICATION = OPTIONAL
SEC_READ_ENCRYPTION = OPTIONAL
SEC_READ_INTEGRITY = OPTIONAL
MASTER_UPDATE_INTERVAL = 240
PREEN_INTERVAL = 43200
"""
ACCESS_POINT = """\
MAX_JOBS_RUNNING = 20000
MAX_JOBS_PER_OWNER = 50000
SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - EnteredCurrentStatus > 72 * $(HOUR)
SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 14 * 24 * $(HOUR)
JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Site
JOB_TRANSFORM_Site @=end
  DEFAULT Project "general"
@end
SUBMIT_REQUIREMENT_NAMES = Memory
SUBMIT_REQUIREMENT_Memory = RequestMemory <= 512000
SUBMIT_REQUIREMENT_Memory_REASON = "No host has that much memory"
"""
KINDS = 30


def execute_host(kind):
    return f"""\
use FEATURE : PartitionableSlot
use POLICY : Hold_If_Memory_Exceeded
Rack = "r{kind}"
Generation = {kind % 7}
HasScratch = {kind % 2 == 0}
Site = $(SITE_NAME)
STARTD_ATTRS = $(STARTD_ATTRS) Rack Generation HasScratch Site
MAX_RUNTIME = {24 + kind} * $(HOUR)
START = TARGET.RequestMemory <= {64000 + 1000 * kind} && TARGET.RequestCpus <= {16 + kind}
RANK = ifThenElse(TARGET.RequestCpus > 4, {kind + 1}, 0)
MAXJOBRETIREMENTTIME = $(MAX_RUNTIME)
CLAIM_WORKLIFE = 3600
RESERVED_MEMORY = {2048 + 64 * kind}
RESERVED_DISK = 5000
UPDATE_INTERVAL = 240
CGROUP_MEMORY_LIMIT_POLICY = hard
MOUNT_UNDER_SCRATCH = /tmp,/var/tmp
STARTER_JOB_ENVIRONMENT = "SITE=example KIND={kind}"
JOB_RENICE_INCREMENT = 5
"""


# Each is a knob and the line that makes one host differ from its peers.
DRIFTS = (
    ("UID_DOMAIN", "UID_DOMAIN = exmaple.org\n"),
    ("CLAIM_WORKLIFE", "CLAIM_WORKLIFE = 60\n"),
    ("START", "START = TARGET.RequestCpus <= 2\n"),
    ("CONDOR_HOST", "CONDOR_HOST = old-cm.example.org\n"),
    ("MAX_RUNTIME", "MAX_RUNTIME = 600\n"),
    ("JOB_RENICE_INCREMENT", "JOB_RENICE_INCREMENT = 19\n"),
    ("CGROUP_MEMORY_LIMIT_POLICY", "CGROUP_MEMORY_LIMIT_POLICY = none\n"),
)
