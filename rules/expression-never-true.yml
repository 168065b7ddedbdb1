family: syntax
severity: warning
summary: "A policy can never be true, or a rank is undefined for ordinary jobs"
why: >
  A policy such as `START`, `PREEMPT` or `SYSTEM_PERIODIC_HOLD` is undefined or an error whatever the job says:
  it looks in the wrong ad, compares a number with a string, has a string without its quotes, or needs an
  attribute that is not there yet or that nothing sets. Or no value passes its tests, as with
  `JobStatus == 1 && JobStatus == 2`. A rank that reads an attribute which most jobs lack is undefined as a
  whole for them. That is info, unless a slot's `RANK` reads a request that ordinary jobs do not make.

  A part that looks in the wrong ad is reported even where the rest works. So are a test of a state in which the
  daemon does not look at the policy, a `MachineAttrName0` that the schedd does not record, a
  `PREEMPTION_REQUIREMENTS` that takes the larger priority for the better, and a `DEFRAG_WHOLE_MACHINE_EXPR` that
  no machine of the pool can meet. The lines of transforms and routes are judged as policies too.
  `MASTER.DAEMON_SHUTDOWN`, `GROUP_SORT_EXPR` and `SEC_TOKEN_REVOCATION_EXPR` see neither a job nor a slot. `ClockMin`
  counts minutes, so it is never 1800, and Sunday's `ClockDay` is 0. On a live pool, a cron job that publishes the
  string `"True"` or `"1"` where `START` needs the truth value or the number is reported too.

  A policy that waits for an attribute which a job can bring, and one that is switched off with `False`, are
  deliberate.
fix: "Correct the marked part: its scope, its quotes or the type of its value."
versions: all
evidence: [src/condor_startd.V6/Resource.cpp, src/condor_utils/user_job_policy.cpp]
examples:
  - title: the job's attribute in the machine's ad
    hosts:
      ep: |
        START = MY.RequestMemory < 4096
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:12"}
  - title: a string without quotes
    hosts:
      ep: |
        START = TARGET.Owner == alice
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:25"}
  - title: a status compared with its name
    hosts:
      ap: |
        SYSTEM_PERIODIC_REMOVE = JobStatus == "Held" && NumHolds > 3
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_REMOVE, at: "50-site.conf:1:26"}
  - title: night hours joined with &&
    hosts:
      ep: |
        START = ClockMin >= 18 * 60 && ClockMin < 8 * 60
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9"}
  - title: an activity for a state
    hosts:
      ep: |
        PREEMPT = State == "Busy" && TotalJobRunTime > 86400
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:1:11"}
  - title: a rank without a fallback
    hosts:
      ep: |
        RANK = 10 * TARGET.RequestGPUs + TARGET.RequestCpus
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1:20", says: puts this host last}
  - title: a rank on an attribute that the site's users may all give
    hosts:
      ep: |
        RANK = TARGET.Experiment == "atlas"
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1", severity: info}
  - title: "a slot that waits for special jobs, and a rank with a fallback"
    hosts:
      ep: |
        START = TARGET.IsGpuJob =?= True && Project == "physics"
        RANK = TARGET.RequestGPUs ?: 0
  - title: switched off on purpose
    hosts:
      ep: |
        START = False && Cpus > 0
  - title: one host has lost the cron job that its START needs
    hosts:
      ep1: |
        STARTD_CRON_JOBLIST = FREEMEM
        STARTD_CRON_FREEMEM_EXECUTABLE = /usr/local/libexec/free_memory
        STARTD_CRON_FREEMEM_PERIOD = 30
        START = FreeMemoryMB > 2000
      ep2: |
        START = FreeMemoryMB > 2000
    fires: {hosts: [ep2], knob: STARTD_CRON_JOBLIST, at: "50-site.conf:1", says: FreeMemoryMB}
  - title: a domain is sought in Owner
    hosts:
      ep: |
        START = regexp("^[a-z]+@physics[.]example[.]org$", TARGET.Owner)
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", says: bare account name}
  - title: a domain is sought in User, or may follow the owner's name
    hosts:
      ep: |
        START = regexp("@example[.]org$", TARGET.User) && regexp("^[a-z]+(@.*)?$", TARGET.Owner)
  - title: a hold whose second reason reads the slot
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = NumJobStarts > 9 || MemoryUsage > Memory
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1:58"}
  - title: a route's requirements have no TARGET
    hosts:
      ap: |
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
        JOB_ROUTER_ROUTE_NAMES = Big
        JOB_ROUTER_ROUTE_Big @=end
          REQUIREMENTS TARGET.WantBig =?= True
          UNIVERSE vanilla
        @end
    fires: {hosts: [ap], knob: JOB_ROUTER_ROUTE_Big, at: "50-site.conf:4:23"}
  - title: no machine is large enough to count as whole
    hosts:
      cm: |
        DAEMON_LIST = $(DAEMON_LIST) DEFRAG
        DEFRAG_DRAINING_MACHINES_PER_HOUR = 1
        DEFRAG_WHOLE_MACHINE_EXPR = Cpus >= 32
      ep: |
        NUM_CPUS = 16
    fires: {hosts: [cm], knob: DEFRAG_WHOLE_MACHINE_EXPR, at: "50-site.conf:3:1"}
  - title: one machine is large enough
    hosts:
      cm: |
        DAEMON_LIST = $(DAEMON_LIST) DEFRAG
        DEFRAG_DRAINING_MACHINES_PER_HOUR = 1
        DEFRAG_WHOLE_MACHINE_EXPR = Cpus >= 32
      ep1: |
        NUM_CPUS = 16
      ep2: |
        NUM_CPUS = 32
  - title: a time of day written as on a clock
    hosts:
      ep: |
        START = ClockMin > 1930 || ClockMin < 600
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", severity: warning}
  - title: Sunday as the seventh day
    hosts:
      ep: |
        START = ClockDay == 6 || ClockDay == 7
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:26", severity: warning}
  - title: a slot's state in the master's ad
    hosts:
      ep: |
        MASTER.DAEMON_SHUTDOWN = Activity == "Idle"
    fires: {hosts: [ep], knob: MASTER.DAEMON_SHUTDOWN, at: "50-site.conf:1:26"}
  - title: each daemon shuts down by its own ad
    hosts:
      ep: |
        STARTD.DAEMON_SHUTDOWN = Activity == "Idle" && time() - EnteredCurrentActivity > 900
        MASTER.DAEMON_SHUTDOWN = STARTD_StartTime =?= 0 && time() - DaemonStartTime > 60
  - title: groups sorted by a job's attribute
    hosts:
      cm: |
        GROUP_SORT_EXPR = 0 - JobPrio
    fires: {hosts: [cm], knob: GROUP_SORT_EXPR, at: "50-site.conf:1:23"}
  - title: groups sorted by their usage
    hosts:
      cm: |
        GROUP_SORT_EXPR = GroupResourcesInUse / (GroupQuota + 1)
  - title: a claim that no token has
    hosts:
      cm: |
        SEC_TOKEN_REVOCATION_EXPR = subject =?= "ana@example.org"
    fires: {hosts: [cm], knob: SEC_TOKEN_REVOCATION_EXPR, at: "50-site.conf:1:29"}
  - title: parallel jobs preempt by a priority that slots copy from their job
    hosts:
      ap: "SCHEDD_PREEMPTION_REQUIREMENTS = MY.JobPrio < TARGET.JobPrio\nSCHEDD_PREEMPTION_RANK = 0\n"
      ep: "STARTD_JOB_ATTRS = JobPrio\n"
  - title: a window that starts after the end of the day, to switch it off
    hosts: {ep: "START = ClockMin >= 1441 || Owner == \"ana\"\n"}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", severity: info}
  - title: a cron job publishes True as a string
    hosts:
      ep:
        config: |
          use FEATURE : StartdCronPeriodic(health, 60, /bin/true)
          START = NODE_HEALTH =?= True
        live: {STARTD: {ad: {NODE_HEALTH: '"True"'}}}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:2"}
  - title: a cron job publishes a number as a string
    hosts:
      ep:
        config: |
          use FEATURE : StartdCronPeriodic(health, 60, /bin/true)
          START = NODE_HEALTH > 10
        live: {STARTD: {ad: {NODE_HEALTH: '"42"'}}}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:2"}
  - title: a health check fails, and says why
    hosts:
      ep:
        config: |
          use FEATURE : StartdCronPeriodic(health, 60, /bin/true)
          START = NODE_HEALTH =?= True
        live: {STARTD: {ad: {NODE_HEALTH: '"disk full"'}}}
  - title: the test asks for the string
    hosts:
      ep:
        config: |
          use FEATURE : StartdCronPeriodic(health, 60, /bin/true)
          START = NODE_HEALTH == "true"
        live: {STARTD: {ad: {NODE_HEALTH: '"True"'}}}
  - title: a cron job raises a flag that stops jobs
    hosts:
      ep:
        config: |
          use FEATURE : StartdCronPeriodic(health, 60, /bin/true)
          START = NODE_DRAINED =!= True
        live: {STARTD: {ad: {NODE_DRAINED: 'true'}}}
