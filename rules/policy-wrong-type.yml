family: syntax
severity: warning
summary: A policy gives a number or a string where True or False is wanted, or the reverse
why: >
  HTCondor takes any number but 0 as true, and a string as neither true nor false. So a limit that ends up as
  the value of a policy, because a comparison is missing or `? :` binds last, applies to every job at once.
  The rule also reports `1 < x < 4`, a reason that is no string, and a time or size that is True or False.
  A transform must give a standard attribute a value of its type, and a string needs its quotes.
  A quotient of integers has no fraction, so `MemoryUsage / RequestMemory > 1.2` holds only from 2 on.

  0, 1, a bare attribute such as `RequestGPUs`, and a test that is multiplied by a number are usual, and pass.
fix: "Compare the value with something, or add the missing parentheses."
versions: all
evidence: [src/condor_utils/user_job_policy.cpp, src/condor_startd.V6/ResState.cpp]
examples:
  - title: a choice of limits without parentheses
    hosts:
      ap: |
        SYSTEM_PERIODIC_REMOVE = RemoteWallClockTime > MaxHours is undefined ? 86400 : MaxHours * 3600
    fires: {severity: error, hosts: [ap], knob: SYSTEM_PERIODIC_REMOVE, at: "50-site.conf:1:72"}
  - title: a second status without its comparison
    hosts:
      ap: |
        SYSTEM_PERIODIC_REMOVE = (JobStatus == 1 || 5) && NumJobStarts > 10
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_REMOVE, at: "50-site.conf:1:45"}
  - title: a test for a length of time
    hosts:
      ep: |
        MAXJOBRETIREMENTTIME = TARGET.Owner == "ana"
    fires: {hosts: [ep], knob: MAXJOBRETIREMENTTIME, at: "50-site.conf:1:24"}
  - title: numbers that are meant as truth values
    hosts:
      ep: |
        START = TARGET.RequestCpus && SlotID % 2
        MAXJOBRETIREMENTTIME = (TARGET.Owner == "ana") * 3600
  - title: a string without quotes in a transform
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          SET ProjectName physics
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:3:19"}
  - title: a macro of the site's own with a requirement's name
    hosts:
      ap: |
        SUBMIT_REQUIREMENT_MOST_MEMORY = 64000
        SUBMIT_REQUIREMENT_NAMES = Memory
        SUBMIT_REQUIREMENT_Memory = RequestMemory <= $(SUBMIT_REQUIREMENT_MOST_MEMORY)
  - title: a transform copies an attribute that it has tested in another spelling
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Project
        JOB_TRANSFORM_Project @=end
          REQUIREMENTS Project isnt undefined
          SET ProjectName project
        @end
  - title: a share of two integers
    hosts:
      ep: |
        PREEMPT = DiskUsage / Disk > 0.95
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:1:11"}
  - title: a share of real numbers
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = real(DiskUsage) / RequestDisk > 1.5 || RemoteSysCpu / RemoteWallClockTime > 0.9
  - title: a percentage of two integers
    hosts: {ap: "SYSTEM_PERIODIC_HOLD = MemoryUsage / RequestMemory * 100 > 120\n"}
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1:24"}
  - title: memory for each core, with a limit and with a weight
    hosts:
      ep: |
        START = RequestMemory / RequestCpus <= 1.9 * 1024
        RANK = 100 * (RequestMemory / RequestCpus)
