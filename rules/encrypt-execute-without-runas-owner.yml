family: windows
severity: warning
summary: Windows jobs get an encrypted directory under a slot account
why: >
  Windows encrypts the execute directory with the keys of the job's account. Users report that under the
  generated slot accounts some jobs are held with errno 13, more often on hosts with many slots, and run when
  released. The cause is not known, and no release claims a fix. Before 8.8.10, and in 8.9.0 to 8.9.7, such jobs
  fail to start, which makes this an error.

  Where running as owner is allowed but neither `START` nor the submit hosts insist on it, this is only noted.
  Jobs that ask for encryption themselves, in the queue or through `SUBMIT_ATTRS`, are exposed in the same way.
fix: >
  Run jobs as their owner (CREDD_HOST, STARTER_ALLOW_RUNAS_OWNER = True and run_as_owner = true), or encrypt the
  whole volume instead.
versions: all
evidence: [src/condor_starter.V6.1/starter.cpp, src/condor_starter.V6.1/job_info_communicator.cpp]
examples:
  - title: encryption, with running as owner left off
    hosts:
      ep: {os: windows, config: "ENCRYPT_EXECUTE_DIRECTORY = True\n"}
    fires: {hosts: [ep], knob: ENCRYPT_EXECUTE_DIRECTORY, at: "50-site.conf:1", says: errno 13}
  - title: a version in which such jobs do not start
    hosts:
      ep: {os: windows, version: 8.9.7, config: "ENCRYPT_EXECUTE_DIRECTORY = True\n"}
    fires: {hosts: [ep], knob: ENCRYPT_EXECUTE_DIRECTORY, at: "50-site.conf:1", severity: error}
  - title: allowed, but left to each job
    hosts:
      ap: {os: windows}
      ep: &allowed {os: windows, config: "ENCRYPT_EXECUTE_DIRECTORY = True\nSTARTER_ALLOW_RUNAS_OWNER = True\n"}
    fires: {hosts: [ep], knob: ENCRYPT_EXECUTE_DIRECTORY, at: "50-site.conf:1", severity: info}
  - title: the submit host makes every job ask for encryption
    hosts:
      ap: {os: windows, config: "EncryptExecuteDirectory = True\nSUBMIT_ATTRS = EncryptExecuteDirectory\n"}
      ep: {os: windows}
    fires: {hosts: [ap], knob: EncryptExecuteDirectory, at: "50-site.conf:1"}
  - title: a queued job asks for it
    hosts:
      ap: {os: windows, live: {SCHEDD: {jobs: [{EncryptExecuteDirectory: true}]}}}
      ep: {os: windows}
    fires: {hosts: [ap], knob: null, at: null, says: Queued jobs}
  - title: START takes only run_as_owner jobs
    hosts:
      ep:
        os: windows
        config: |
          ENCRYPT_EXECUTE_DIRECTORY = True
          STARTER_ALLOW_RUNAS_OWNER = True
          START = KeyboardIdle > 600 && TARGET.RunAsOwner =?= True
  - title: each submit host insists on running as owner
    hosts:
      ap1: {os: windows, config: "RunAsOwner = True\nSUBMIT_ATTRS = RunAsOwner\n"}
      ap2: {os: windows, config: "JOB_TRANSFORM_NAMES = Owner\nJOB_TRANSFORM_Owner = SET RunAsOwner True\n"}
      ap3: {os: windows, config: "SUBMIT_REQUIREMENT_NAMES = Owner\nSUBMIT_REQUIREMENT_Owner = RunAsOwner\n"}
      ep: *allowed
    also: [jobs-cannot-run, jobs-cannot-run, peer-drift]
  - title: a queued job that also runs as its owner
    hosts:
      ap: {os: windows, live: {SCHEDD: {jobs: [{EncryptExecuteDirectory: true, RunAsOwner: true}]}}}
      ep: {os: windows, config: "STARTER_ALLOW_RUNAS_OWNER = True\n"}
  - title: Linux
    hosts:
      ep: "ENCRYPT_EXECUTE_DIRECTORY = True\nSTARTER_ALLOW_RUNAS_OWNER = False\n"
    also: [encrypt-execute-ineffective]
  - title: synthetic holds with errno 13 make it an error
    hosts:
      ap:
        live:
          SCHEDD:
            jobs:
              - &denied {JobStatus: 5, HoldReasonCode: 12, HoldReasonSubCode: 13, LastRemoteHost: '"slot1@ep.example.org"'}
              - *denied
              - *denied
      ep: {os: windows, config: "ENCRYPT_EXECUTE_DIRECTORY = True\nSTARTER_ALLOW_RUNAS_OWNER = False\n"}
    fires: {hosts: [ep], knob: ENCRYPT_EXECUTE_DIRECTORY, at: "50-site.conf:1", severity: error}
  - title: the same jobs are also held on a host that does not encrypt
    hosts:
      ap:
        live:
          SCHEDD:
            jobs: [*denied, *denied, *denied, &too {<<: *denied, LastRemoteHost: '"slot1@ep2.example.org"'}, *too, *too]
      ep: {os: windows, config: "ENCRYPT_EXECUTE_DIRECTORY = True\nSTARTER_ALLOW_RUNAS_OWNER = False\n"}
      ep2: {os: windows}
    fires: {hosts: [ep], knob: ENCRYPT_EXECUTE_DIRECTORY, at: "50-site.conf:1", severity: warning}
