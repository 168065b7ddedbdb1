family: queue
severity: warning
summary: The shadows of several jobs keep failing
why: >
  Three or more jobs of one schedd each have three or more shadow exceptions, or far more shadow starts than job
  starts, or five runs that ended at once without completing. Jobs that have since run for an hour, been idle for a
  day, or waited since before a reconfig of their last host, do not count.

  The finding quotes the last exception in ShadowLog. Failures on many execute hosts point to the submit host. A schedd that runs
  another version than the installed one is shown with it.
fix: Remove the cause that ShadowLog or the StarterLog of the last host gives, and see to any restart-needed or identity findings on these hosts first.
versions: all
evidence: [src/condor_schedd.V6/schedd.cpp]
examples:
  - title: exceptions on two execute hosts
    hosts:
      ap:
        live:
          SCHEDD:
            jobs:
              - &failing {NumShadowExceptions: 4, LastRemoteHost: '"slot1@ep1.example.org"'}
              - *failing
              - {NumShadowExceptions: 6, LastRemoteHost: '"slot1@ep2.example.org"'}
    fires: {hosts: [ap], knob: null, at: null, says: points to this submit host}
  - title: shadows start and jobs do not, after an upgrade without a restart
    hosts:
      ap: {live: {SCHEDD: {version: 24.0.1, jobs: [&stuck {NumShadowStarts: 9, NumJobStarts: 0}, *stuck, *stuck]}}}
    fires: {hosts: [ap], knob: null, at: null, says: condor_restart}
  - title: one unlucky job, and jobs that were only preempted
    hosts:
      ap: {live: {SCHEDD: {jobs: [*failing, &evicted {NumShadowStarts: 12, NumJobStarts: 11}, *evicted, *evicted]}}}
  - title: jobs that have since been running for hours
    hosts:
      ap:
        live:
          SCHEDD:
            jobs: [&well {NumShadowExceptions: 4, JobStatus: 2, EnteredCurrentStatus: 1799980000}, *well, *well]
  - title: jobs that fail by themselves and are retried, or are held and released
    hosts:
      ap:
        live:
          SCHEDD:
            jobs:
              - &retried {NumShadowStarts: 9, NumJobStarts: 9, NumJobCompletions: 9, RemoteWallClockTime: 9}
              - *retried
              - *retried
              - &released {NumShadowStarts: 9, NumJobStarts: 0, NumHolds: 9, RemoteWallClockTime: 9}
              - *released
              - *released
