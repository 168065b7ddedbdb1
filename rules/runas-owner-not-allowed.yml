family: windows
severity: warning
summary: run_as_owner jobs match, and then run under another account
why: >
  A Windows startd with `CREDD_HOST` attracts `run_as_owner` jobs whatever `STARTER_ALLOW_RUNAS_OWNER` says, and on
  Windows that knob is off by default. The job then runs under a slot account, with no error. On Unix the rule
  fires when hosts of one UID domain disagree.

  It stays quiet when the value depends on the job, or `START` looks at `RunAsOwner`.
fix: Set STARTER_ALLOW_RUNAS_OWNER = True, or add TARGET.RunAsOwner =!= True to START.
versions: all
evidence: [src/condor_starter.V6.1/job_info_communicator.cpp, src/condor_starter.V6.1/starter_v61_main.cpp]
examples:
  - title: a credd, and the knob left at its default
    hosts:
      ep: {os: windows, config: "CREDD_HOST = cm.example.org\n"}
    fires: {hosts: [ep], knob: STARTER_ALLOW_RUNAS_OWNER, at: "50-site.conf:1"}
  - title: Unix hosts of one domain disagree
    hosts:
      ep1: ""
      ep2: "STARTER_ALLOW_RUNAS_OWNER = False\n"
    fires: {hosts: [ep2], knob: STARTER_ALLOW_RUNAS_OWNER, at: "50-site.conf:1"}
  - title: allowed, allowed for some, or refused in START
    hosts:
      ep1: {os: windows, config: "CREDD_HOST = cm.example.org\nSTARTER.STARTER_ALLOW_RUNAS_OWNER = True\n"}
      ep2: {os: windows, config: "CREDD_HOST = cm.example.org\nSTARTER_ALLOW_RUNAS_OWNER = TARGET.Owner == \"alice\"\n"}
      ep3: {os: windows, config: "CREDD_HOST = cm.example.org\nSTART = TARGET.RunAsOwner =!= True\n"}
    also: [peer-drift, peer-drift, peer-drift]
  - title: the refusing host is in another UID domain
    hosts:
      ep1: ""
      ep2: "STARTER_ALLOW_RUNAS_OWNER = False\nUID_DOMAIN = guests.example.org\n"
