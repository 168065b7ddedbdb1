family: syntax
severity: warning
summary: A policy is set, and another knob keeps it from having an effect
why: >
  `SUSPEND` needs `WANT_SUSPEND`, `WANT_HOLD` needs `PREEMPT`, and `HIBERNATE` needs `HIBERNATE_CHECK_INTERVAL`.
  While `WANT_SUSPEND` is true, `PREEMPT` applies only to suspended jobs, and it ends no job
  under the endless retirement of `use POLICY : Always_Run_Jobs`. HTCondor logs nothing about a policy
  that it never looks at. No release up to 25.14 looks at `SYSTEM_PERIODIC_VACATE`.

  Where the site has itself turned the feature off, as with `WANT_SUSPEND = False`, this is info.

  A limit that is added as `$(PREEMPT) && ...` is lost behind the default, False. `$(START) || ...` behind the default
  True is info, since shared files add exceptions in that way. A `SYSTEM_PERIODIC_RELEASE` that only waits undoes a
  `SYSTEM_PERIODIC_HOLD` on a count that never falls, and the job goes round for ever. So it does under
  a `PREEMPT` that counts from `QDate`, unless `START` reads that too.

  Order does the same to transforms and routes: `DEFAULT` comes after `condor_submit` has set the attribute, a
  transform picks jobs by what a later one sets, or a route for all jobs, with no limit of its own, precedes a route for some.
  A transform that sets the `Requirements` of all jobs without the old value discards what their owners asked for.
fix: "Set the other knob, or delete the policy."
versions: all
evidence: [src/condor_startd.V6/ResState.cpp, src/condor_negotiator.V6/matchmaker.cpp, src/condor_job_router/JobRouter.cpp]
examples:
  - title: SUSPEND alone
    hosts:
      ep: |
        SUSPEND = TotalLoadAvg - TotalCondorLoadAvg > 2
    fires: {hosts: [ep], knob: SUSPEND, at: "50-site.conf:1:1"}
  - title: a hold without an eviction
    hosts:
      ep: |
        WANT_HOLD = TotalJobRunTime > 86400
    fires: {hosts: [ep], knob: WANT_HOLD, at: "50-site.conf:1:1"}
  - title: an eviction that waits for a suspension
    hosts:
      ep: |
        WANT_SUSPEND = True
        PREEMPT = TotalJobRunTime > 86400
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:2:1"}
  - title: turned off by the site
    hosts:
      ep: |
        SUSPEND = KeyboardIdle < 60
        WANT_SUSPEND = False
    fires: {hosts: [ep], knob: SUSPEND, at: "50-site.conf:1:1", severity: info}
  - title: suspension for vanilla jobs
    hosts:
      ep: |
        SUSPEND = KeyboardIdle < 60
        WANT_SUSPEND_VANILLA = True
  - title: a policy that HTCondor loads and never evaluates
    hosts:
      ap: |
        SYSTEM_PERIODIC_VACATE = time() - EnteredCurrentStatus > 86400
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_VACATE, at: "50-site.conf:1:1", says: never evaluate}
  - title: a limit after a template that lets jobs retire for ever
    hosts:
      ep: |
        use POLICY : Always_Run_Jobs
        PREEMPT = TotalJobRunTime > 86400
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:2:1", says: retire}
  - title: a limit after a day of retirement
    hosts:
      ep: |
        MAXJOBRETIREMENTTIME = 86400
        PREEMPT = TotalJobRunTime > 3600
  - title: a limit joined to the default with &&
    hosts:
      ep: |
        PREEMPT = $(PREEMPT) && TotalJobRunTime > 86400
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:1:25", severity: warning}
  - title: an exception joined to the default
    hosts:
      ep: |
        PREEMPT = $(PREEMPT) && Owner != "ana" && TotalJobRunTime > 600
  - title: a limit that the site has switched off
    hosts:
      ep: |
        ENFORCE = False
        PREEMPT = $(ENFORCE) && TotalJobRunTime > 86400
  - title: a user let in where all may run
    hosts:
      ep: |
        START = $(START) || Owner == "ana"
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:21", severity: info}
  - title: every hold is released
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = JobRunCount > 10
        SYSTEM_PERIODIC_RELEASE = time() - EnteredCurrentStatus > 1800
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_RELEASE, at: "50-site.conf:2:27"}
  - title: a hold is released a few times
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = JobRunCount > 10
        SYSTEM_PERIODIC_RELEASE = time() - EnteredCurrentStatus > 1800 && NumHolds < 3
  - title: a default for what every job has
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Disk
        JOB_TRANSFORM_Disk @=end
          DEFAULT RequestDisk 4000000
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Disk, at: "50-site.conf:3:3"}
  - title: a default for what condor_submit is told to leave out
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Disk
        JOB_TRANSFORM_Disk @=end
          DEFAULT RequestDisk 4000000
        @end
        JOB_DEFAULT_REQUESTDISK = undefined
  - title: a transform before the one that it depends on
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Limit Tag
        JOB_TRANSFORM_Limit @=end
          REQUIREMENTS IsLarge
          SET ConcurrencyLimits "large"
        @end
        JOB_TRANSFORM_Tag @=end
          EVALSET IsLarge RequestMemory > 64000
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_NAMES, at: "50-site.conf:2"}
  - title: a later transform fills in what users may give
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Limit Tag
        JOB_TRANSFORM_Limit @=end
          REQUIREMENTS IsLarge
          SET ConcurrencyLimits "large"
        @end
        JOB_TRANSFORM_Tag @=end
          DEFAULT IsLarge False
        @end
  - title: a route for all jobs before a route for some
    hosts:
      ap: |
        JOB_ROUTER_ROUTE_NAMES = All Large
        JOB_ROUTER_ROUTE_All @=end
          UNIVERSE vanilla
        @end
        JOB_ROUTER_ROUTE_Large @=end
          REQUIREMENTS RequestMemory > 64000
          UNIVERSE vanilla
        @end
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
    fires: {hosts: [ap], knob: JOB_ROUTER_ROUTE_NAMES, at: "50-site.conf:1"}
  - title: a route that takes the overflow
    hosts:
      ap: |
        JOB_ROUTER_ROUTE_NAMES = All Large
        JOB_ROUTER_ROUTE_All @=end
          UNIVERSE vanilla
          MaxIdleJobs = 20
        @end
        JOB_ROUTER_ROUTE_Large @=end
          REQUIREMENTS RequestMemory > 64000
          UNIVERSE vanilla
        @end
        DAEMON_LIST = $(DAEMON_LIST) JOB_ROUTER
  - title: a job rests once, after its third start
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && NumJobStarts == 3
        SYSTEM_PERIODIC_RELEASE = time() - EnteredCurrentStatus > 3600
  - title: a transform replaces the requirements of all jobs
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          SET Requirements TARGET.OpSysMajorVer > 8
        @end
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Site, at: "50-site.conf:3:3"}
  - title: a transform keeps a copy of the requirements
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          COPY Requirements Asked
          SET Requirements Asked && TARGET.OpSysMajorVer > 8
        @end
  - title: a transform replaces the requirements of local jobs
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = Site
        JOB_TRANSFORM_Site @=end
          REQUIREMENTS JobUniverse == 12
          SET Requirements TARGET.TotalLocalJobsRunning < 5
        @end
  - title: a limit on run time counts from submission
    hosts:
      ep: |
        PREEMPT = time() - TARGET.QDate > 12 * 3600
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:1:11"}
  - title: old jobs are neither kept nor started
    hosts:
      ep: |
        PREEMPT = time() - TARGET.QDate > 12 * 3600
        START = time() - TARGET.QDate < 11 * 3600
  - title: old jobs get an hour
    hosts:
      ep: |
        PREEMPT = time() - TARGET.QDate > 12 * 3600 && TotalJobRunTime > 3600
