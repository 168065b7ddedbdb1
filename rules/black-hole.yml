family: queue
severity: error
summary: Jobs fail at once on one host, while the same jobs succeed elsewhere
why: >
  Five jobs have ended within 20 seconds with an error, on a host where no job has succeeded since. Three are enough if
  they end with 126 or 127, or are started again and again. Jobs of the same owner and executable succeed on other hosts, and hardly ever fail there.

  One bad submission may well land on one host. So jobs of the same cluster must succeed only elsewhere, or several owners
  must be hit, or the program must never have started: a USER_JOB_WRAPPER that the working hosts do not have, and whose
  program is gone, ends every job with 127.
  What failed before the host's last reconfig does not count.
fix: >
  Stop the host with condor_off -peaceful -daemon startd. Look at the settings in which it differs, at the programs that
  its wrapper runs, and at the error file of a failed job.
versions: all
evidence: [src/condor_starter.V6.1/os_proc.cpp]
examples:
  - title: one cluster fails on one host only
    hosts:
      ap: &hit
        live:
          SCHEDD:
            history:
              - &bad {JobStatus: 4, ExitCode: 127, Cmd: '"/bin/sim"', JobCurrentStartDate: 1799996399, LastRemoteHost: '"slot1@ep2.example.org"'}
              - *bad
              - *bad
              - &good {<<: *bad, ExitCode: 0, LastRemoteHost: '"slot1@ep1.example.org"'}
      ep1: ""
      ep2: ""
    fires: {hosts: [ep2], knob: null, at: null}
  - title: the host has been reconfigured since
    hosts: {ap: *hit, ep1: "", ep2: {live: {STARTD: {ad: {DaemonLastReconfigTime: 1799999000}}}}}
  - title: a job has succeeded there since
    hosts:
      ap: {live: {SCHEDD: {history: [*bad, *bad, *bad, *good, {<<: *bad, ExitCode: 0, EnteredCurrentStatus: 1799999000}]}}}
      ep1: ""
      ep2: ""
  - title: the last jobs of a cluster fail, on a host that ran its first
    hosts:
      ap: {live: {SCHEDD: {history: [*bad, *bad, *bad, *good, {<<: *bad, ExitCode: 0, EnteredCurrentStatus: 1799990000}]}}}
      ep1: ""
      ep2: ""
  - title: three jobs of a cluster have bad input
    hosts: {ap: {live: {SCHEDD: {history: [&own {<<: *bad, ExitCode: 1}, *own, *own, *good]}}}, ep1: "", ep2: ""}
  - title: a user mends the job, and submits it again
    hosts: {ap: {live: {SCHEDD: {history: [*bad, *bad, *bad, {<<: *good, ClusterId: 2}]}}}, ep1: "", ep2: ""}
  - title: the program fails on the other host too
    hosts: {ap: {live: {SCHEDD: {history: [*bad, *bad, *bad, *good, {<<: *good, ExitCode: 1}]}}}, ep1: "", ep2: ""}
  - title: jobs are matched there again and again, which is one finding
    hosts:
      ap:
        live:
          SCHEDD:
            jobs:
              - &again {NumShadowStarts: 6, NumJobStarts: 6, RemoteWallClockTime: 6, Cmd: '"/bin/sim"', LastRemoteHost: '"slot1@ep2.example.org"'}
              - *again
              - *again
            history: [*good]
      ep1: ""
      ep2: ""
    fires: {hosts: [ep2], knob: null, at: null}
  - title: the jobs hold themselves when they fail, and the starter says why
    hosts:
      ap: {live: {SCHEDD: {jobs: [&held {<<: *bad, JobStatus: 5, HoldReasonCode: 3}, *held, *held], history: [*good]}}}
      ep1: ""
      ep2: {live: {STARTD: {child_log: ["01/15/27 07:59:00 couldn't create dir /scratch/dir_1: Read-only file system"]}}}
    fires: {hosts: [ep2], knob: null, at: null}
  - title: two hosts that worked have broken at once
    hosts:
      ap:
        live:
          SCHEDD:
            history:
              - {<<: *bad, ExitCode: 0, ClusterId: 2, EnteredCurrentStatus: 1799990000}
              - {<<: *bad, ExitCode: 0, ClusterId: 2, EnteredCurrentStatus: 1799990000, LastRemoteHost: '"slot1@ep3.example.org"'}
              - &third {<<: *bad, LastRemoteHost: '"slot1@ep3.example.org"'}
              - *third
              - *third
              - *bad
              - *bad
              - *bad
              - *good
      ep1: ""
      ep2: ""
      ep3: ""
    fires: {hosts: [ep2, ep3], knob: null, at: null}
  - title: a user mends a script that ended with 127, in a pool where every host has the same wrapper
    hosts:
      ap: {live: {SCHEDD: {history: [*bad, *bad, *bad, {<<: *good, ClusterId: 2}]}}}
      ep1: &wrapped {config: "USER_JOB_WRAPPER = /opt/wrap\n", live: {files: {/opt/wrap: {mode: "755"}}}}
      ep2: *wrapped
  - title: only the failing host has a wrapper
    hosts: {ap: {live: {SCHEDD: {history: [*bad, *bad, *bad, {<<: *good, ClusterId: 2}]}}}, ep1: "", ep2: *wrapped}
    fires: {hosts: [ep2], knob: null, at: null}
