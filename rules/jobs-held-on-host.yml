family: queue
severity: error
summary: Jobs are held on one host, while the same jobs succeed elsewhere
why: >
  Three or more jobs were held on a host for one known reason, such as errno 13, since its last reconfig and since a job
  last succeeded there. Jobs of the same owner and executable succeed on other hosts, and either belong to the same
  cluster or to several owners.

  Without that comparison the holds may be a user's own fault. Then they only add to a finding that explains them, such
  as `encrypt-execute-without-runas-owner`.
fix: Read the reason with condor_q -hold, and look at the settings in which this host differs. Then run condor_release.
versions: all
evidence: [src/condor_utils/condor_holdcodes.h]
examples:
  - title: errno 13 on one host only
    hosts:
      ap:
        live:
          SCHEDD:
            jobs:
              - &held {JobStatus: 5, HoldReasonCode: 12, HoldReasonSubCode: 13, Cmd: '"sim"', LastRemoteHost: '"slot1@ep2.example.org"'}
              - *held
              - *held
            history: [&good {JobStatus: 4, ExitCode: 0, Cmd: '"sim"', LastRemoteHost: '"slot1@ep1.example.org"'}]
      ep1: ""
      ep2: ""
    fires: {hosts: [ep2], knob: null, at: null, says: errno 13}
  - title: a user's jobs that have succeeded nowhere
    hosts: {ap: {live: {SCHEDD: {jobs: [*held, *held, *held]}}}, ep1: "", ep2: ""}
  - title: jobs that their user has put on hold
    hosts:
      ap: {live: {SCHEDD: {jobs: [&own {<<: *held, HoldReasonCode: 1}, *own, *own], history: [*good]}}}
      ep1: ""
      ep2: ""
  - title: one user's jobs are held wherever they run, and another's one job too
    hosts:
      ap: {live: {SCHEDD: {jobs: [&bobs {<<: *held, Owner: '"bob"'}, *bobs, *held], history: [*good]}}}
      ep1: ""
      ep2: ""
  - title: containers start on the other host only
    hosts:
      ap: {live: {SCHEDD: {jobs: [&image {<<: *held, HoldReasonCode: 45}, *image, *image], history: [*good]}}}
      ep1: ""
      ep2: ""
    fires: {hosts: [ep2], knob: null, at: null, says: container}
