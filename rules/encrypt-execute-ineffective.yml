family: windows
severity: error
summary: ENCRYPT_EXECUTE_DIRECTORY is on, and nothing is encrypted
why: >
  From 23.10.1 Linux encrypts only the logical volumes that `STARTD_ENFORCE_DISK_LIMITS` creates; older versions
  need eCryptfs. Without them the slots do not advertise `HasEncryptExecuteDirectory`.
  `DISABLE_EXECUTE_DIRECTORY_ENCRYPTION` overrides the knob on Linux, while on Windows it only turns away the jobs
  that ask for encryption.

  Idle jobs that ask for encryption when no slot offers it get a warning.
fix: Set up STARTD_ENFORCE_DISK_LIMITS with LVM on the execute hosts, and install cryptsetup.
versions: 8.3.3 and later
evidence: [src/condor_startd.V6/Starter.cpp, src/condor_startd.V6/startd_main.cpp, src/condor_starter.V6.1/starter.cpp]
examples:
  - title: no disk limits
    hosts:
      ep: "ENCRYPT_EXECUTE_DIRECTORY = True\n"
    fires: {hosts: [ep], knob: STARTD_ENFORCE_DISK_LIMITS, at: "50-site.conf:1"}
  - title: turned on and off at once
    hosts:
      ep: &both "ENCRYPT_EXECUTE_DIRECTORY = True\nDISABLE_EXECUTE_DIRECTORY_ENCRYPTION = True\n"
    fires: {hosts: [ep], knob: DISABLE_EXECUTE_DIRECTORY_ENCRYPTION, at: "50-site.conf:2"}
  - title: the same on Windows
    hosts:
      ep: {os: windows, config: *both}
    fires: {hosts: [ep], knob: DISABLE_EXECUTE_DIRECTORY_ENCRYPTION, at: "50-site.conf:2", severity: warning}
    also: [encrypt-execute-without-runas-owner]
  - title: an older startd without eCryptfs
    live: true
    hosts:
      ep: {version: 23.0.3, config: "ENCRYPT_EXECUTE_DIRECTORY = True\n"}
    fires: {hosts: [ep], knob: ENCRYPT_EXECUTE_DIRECTORY, at: "50-site.conf:1", says: eCryptfs}
  - title: a job asks for what no slot offers
    hosts:
      cm: ""
      ap: &asking {live: {SCHEDD: {jobs: [{EncryptExecuteDirectory: true}]}}}
      ep: ""
    fires: {hosts: [ap], knob: null, at: null, severity: warning}
  - title: the slots offer it
    hosts:
      cm: ""
      ap: *asking
      ep:
        config: &limits "ENCRYPT_EXECUTE_DIRECTORY = True\nSTARTD_ENFORCE_DISK_LIMITS = True\n"
        live: {STARTD: {ad: {HasEncryptExecuteDirectory: true}}}
  - title: the files alone cannot tell whether cryptsetup works
    not_evaluated: true
    hosts:
      ep: *limits
