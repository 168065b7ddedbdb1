family: syntax
severity: warning
summary: A policy is set, and another knob keeps the daemon from looking at it
why: >
  `SUSPEND` needs `WANT_SUSPEND`, `WANT_HOLD` needs `PREEMPT`, and `HIBERNATE` needs `HIBERNATE_CHECK_INTERVAL`.
  While `WANT_SUSPEND` is true, `PREEMPT` applies only to suspended jobs, and it ends no job
  under the endless retirement of `use POLICY : Always_Run_Jobs`. HTCondor logs nothing about a policy
  that it never looks at. No release up to 25.14 looks at `SYSTEM_PERIODIC_VACATE`.

  Where the site has itself turned the feature off, as with `WANT_SUSPEND = False`, this is info.
fix: "Set the other knob, or delete the policy."
versions: all
evidence: [src/condor_startd.V6/ResState.cpp, src/condor_negotiator.V6/matchmaker.cpp]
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
