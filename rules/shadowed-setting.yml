family: sources
severity: warning
summary: A later assignment discards an earlier one
why: >
  The last assignment wins. That is how a site overrides a common setting, so it is only info. It is a warning where
  something that was meant is lost:

  A list such as `*_ATTRS`, `*_JOBLIST` or `*_NAMES` is replaced by one with only new members, as when `$(KNOB)` was
  forgotten. For `ALLOW_*`, and a `DAEMON_LIST` with `MASTER`, the earlier line must itself have been an
  addition. A comment above that calls the line an override makes it info, and so does a banner that calls the file
  generated. Or `KNOB` comes after a `SUBSYS.KNOB` that hides it from the only daemon that reads it. Or a `use`
  template replaces a setting of the same file, or the slot type of an earlier template there.

  A `PREEMPT` or `WANT_HOLD` that replaces the limit of a template such as `Hold_If_Memory_Exceeded` is a warning.
  So is, within one file, a `DAEMON_LIST` that leaves only helper daemons after `use ROLE`, and a site's macro with two
  values that are each followed by a line that uses it: both lines get the last.

  Quiet: `X = $(X) more`, equal values, a conditional override, separate branches, and any other override of a template or a
  packaged file.
fix: Delete the line that loses, or extend the value with `KNOB = $(KNOB) ...`.
versions: all
evidence: [docs/admin-manual/introduction-to-configuration.rst]
examples:
  - title: a later file replaces a list of cron jobs
    hosts:
      ep:
        config: "STARTD_CRON_JOBLIST = $(STARTD_CRON_JOBLIST) disk\n"
        files: {config.d/60-gpu.conf: "STARTD_CRON_JOBLIST = gpu\n"}
    fires: {hosts: [ep], knob: STARTD_CRON_JOBLIST, at: "60-gpu.conf:1", says: loses disk}
  - title: twice in one file
    hosts:
      ep: "NUM_CPUS = 4\nMEMORY = 8000\nnum_cpus = 2\n"
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:3", severity: info}
  - title: a list is stated anew, with one member fewer
    hosts:
      ep: "Site = 1\nRack = 7\nSTARTD_ATTRS = Site Rack\nSTARTD_ATTRS = Rack\n"
    fires: {hosts: [ep], knob: STARTD_ATTRS, at: "50-site.conf:4", severity: info}
  - title: an addition to an allow list is lost
    hosts:
      ep: "ALLOW_CONFIG = $(ALLOW_CONFIG) ana@example.org\nALLOW_CONFIG = ben@example.org\n"
    fires: {hosts: [ep], knob: ALLOW_CONFIG, at: "50-site.conf:2", says: loses ana}
  - title: a common setting is overridden for one daemon
    hosts:
      ep: "START = False\nSTARTD.START = True\n"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1", severity: info}
  - title: a list is replaced by a wider one
    hosts:
      ep: "ALLOW_CLIENT = monitor@example.org\nALLOW_CLIENT = *@*\n"
    fires: {hosts: [ep], knob: ALLOW_CLIENT, at: "50-site.conf:2", severity: info}
  - title: a later file overrides a value
    hosts:
      ep: {config: "NUM_CPUS = 4\n", files: {config.d/60-host.conf: "NUM_CPUS = 2\n"}}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "60-host.conf:1", severity: info}
  - title: an include comes first, and the file overrides its list
    hosts:
      ep:
        config: "include : $(CONFIG_ROOT)/common\nSTARTD_ATTRS = Rack\nRack = 7\n"
        files: {common: "STARTD_ATTRS = Site\n"}
    fires: {hosts: [ep], knob: STARTD_ATTRS, at: "50-site.conf:2", says: loses Site}
  - title: a prefix hides the plain knob
    hosts:
      ep: "STARTD.START = False\nSTART = True\n"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:2"}
  - title: a template comes after the site's own policy
    hosts:
      ep: "START = TARGET.RequestCpus < 4\nuse POLICY : Always_Run_Jobs\n"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1", says: replaces it}
  - title: a template that extends the site's value, or repeats it
    hosts:
      ep: "START = True\nuse POLICY : Always_Run_Jobs\nPREEMPT = Cpus > 9\nuse POLICY : Preempt_If_Memory_Exceeded\n"
  - title: additions, equal values, branches and an overridden template
    hosts:
      ep: |
        use POLICY : Desktop
        START = True
        START = $(START) && TARGET.RequestCpus < 4
        MEMORY = 8000
        MEMORY = 8000
        NUM_CPUS = 4
        if version >= 9.0
          NUM_CPUS = 2
        else
          NUM_CPUS = 1
        endif
  - title: an identity is tied to the pool's hosts
    hosts:
      ep: |
        ALLOW_CONFIG = admin@*, operator@*
        ALLOW_CONFIG = admin@example.org/cm.example.org
    fires: {hosts: [ep], knob: ALLOW_CONFIG, at: "50-site.conf:2", severity: info}
  - title: a template's memory limit is replaced
    hosts:
      ep: |
        use POLICY : Hold_If_Memory_Exceeded
        PREEMPT = TotalJobRunTime > 86400
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:2:1"}
  - title: a template's limit is extended, and another's is written out
    hosts:
      ep1: |
        use POLICY : Hold_If_Memory_Exceeded
        PREEMPT = ($(PREEMPT)) || TotalJobRunTime > 86400
      ep2: |
        use POLICY : Hold_If_Memory_Exceeded
        PREEMPT = ($(MEMORY_EXCEEDED)) || TotalJobRunTime > 86400
  - title: two templates for one slot type
    hosts: {ep: "use FEATURE : PartitionableSlot(1, 75%)\nuse FEATURE : PartitionableSlot(1, 25%)\n"}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:2", says: number of the type}
  - title: a slot type for each template
    hosts: {ep: "use FEATURE : PartitionableSlot(1, 50%)\nuse FEATURE : PartitionableSlot(2, 50%)\n"}
  - title: the same slot template twice
    hosts: {ep: "use FEATURE : PartitionableSlot(1, 100%)\nuse FEATURE : PartitionableSlot(1, 100%)\n"}
  - title: one macro has a value for each of two policies
    hosts:
      ap: |
        MAX_WALL = 259200
        SYSTEM_PERIODIC_HOLD = RemoteWallClockTime > $(MAX_WALL)
        MAX_WALL = 86400
        SYSTEM_PERIODIC_REMOVE = InteractiveJob =?= True && RemoteWallClockTime > $(MAX_WALL)
    fires: {hosts: [ap], knob: MAX_WALL, at: "50-site.conf:3:1", severity: warning, says: SYSTEM_PERIODIC_HOLD}
  - title: a macro is overridden after its only use
    hosts:
      ap: |
        MAX_WALL = 259200
        SYSTEM_PERIODIC_HOLD = RemoteWallClockTime > $(MAX_WALL)
        MAX_WALL = 86400
    fires: {hosts: [ap], knob: MAX_WALL, at: "50-site.conf:3:1", severity: info}
  - title: a macro is overridden together with its user
    hosts:
      ap: |
        MAX_WALL = 259200
        SYSTEM_PERIODIC_HOLD = RemoteWallClockTime > $(MAX_WALL)
        MAX_WALL = 86400
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && RemoteWallClockTime > $(MAX_WALL)
    fires: {hosts: [ap], knob: MAX_WALL, at: "50-site.conf:3:1", severity: info, count: 2}
  - title: a plain list discards the role
    hosts:
      ep: |
        use ROLE : Execute
        DAEMON_LIST = MASTER, SHARED_PORT
    fires: {hosts: [ep], knob: DAEMON_LIST, at: "50-site.conf:2:1", severity: warning}
  - title: a list restates the role
    hosts:
      ep: |
        use ROLE : Execute
        DAEMON_LIST = MASTER, STARTD, SHARED_PORT
  - title: a host is taken out of service
    hosts:
      ep: |
        use ROLE : Execute
        DAEMON_LIST = MASTER
