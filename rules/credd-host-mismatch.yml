family: windows
severity: error
summary: Submit and execute hosts spell CREDD_HOST differently
why: >
  On Windows, `condor_submit` copies `CREDD_HOST` into the requirements of a `run_as_owner` job, and the startd
  advertises its own as `LocalCredd`. The two are compared as text, so letter case, a short name or a port is
  enough to keep the job idle while other jobs run.

  Idle jobs that still ask for a name that no slot advertises are reported too. A pool that is split between
  credds, so that each submit host has execute hosts, is only noted.
fix: Use the very same text on all hosts, run condor_reconfig, and submit waiting jobs again.
versions: all
evidence: [src/condor_utils/submit_utils.cpp, src/condor_startd.V6/ResAttributes.cpp]
examples:
  - title: another letter case
    hosts:
      ap: &ap {os: windows, config: "CREDD_HOST = cm.example.org\n"}
      ep: {os: windows, config: "CREDD_HOST = CM.example.org\nSTARTER_ALLOW_RUNAS_OWNER = True\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: letter case}
  - title: a port on one side
    hosts:
      ap: *ap
      ep: {os: windows, config: "CREDD_HOST = cm.example.org:9620\nSTARTER_ALLOW_RUNAS_OWNER = True\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: the port}
  - title: one of two submit hosts uses the short name
    hosts:
      ap1: *ap
      ap2: {os: windows, config: "CREDD_HOST = cm\n"}
      ep: &ep {os: windows, config: "CREDD_HOST = cm.example.org\nSTARTER_ALLOW_RUNAS_OWNER = True\n"}
    fires: {hosts: [ap2], knob: CREDD_HOST, at: "50-site.conf:1", says: short name}
  - title: another credd
    hosts:
      ap: *ap
      ep: &other {os: windows, config: "CREDD_HOST = old.example.org\nSTARTER_ALLOW_RUNAS_OWNER = True\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: different hosts}
  - title: a pool split between two credds
    hosts:
      ap1: *ap
      ap2: {os: windows, config: "CREDD_HOST = old.example.org\n"}
      ep1: *ep
      ep2: *other
    fires: {hosts: [ep1, ep2], knob: CREDD_HOST, at: "50-site.conf:1", severity: info}
  - title: a job from before the credd moved
    hosts:
      cm: &credd {os: windows, config: "DAEMON_LIST = $(DAEMON_LIST), CREDD\n"}
      ap:
        <<: *ap
        live: {SCHEDD: {jobs: [{Requirements: '(TARGET.LocalCredd =?= "old.example.org")'}]}}
      ep: *ep
    fires: {hosts: [ap], knob: CREDD_HOST, at: null, says: condor_qedit}
  - title: one text everywhere, also in the queue
    hosts:
      cm: *credd
      ap:
        <<: *ap
        live: {SCHEDD: {jobs: [{Requirements: '(TARGET.LocalCredd =?= "cm.example.org")'}]}}
      ep: *ep
  - title: a startd that only awaits a reconfig is reported as drift
    hosts:
      ap: *ap
      ep: {<<: *ep, live: {STARTD: {ad: {LocalCredd: '"old.example.org"'}}}}
    also: [localcredd-drift]
  - title: hosts that take no run_as_owner jobs
    hosts:
      ap: *ap
      ep1: {os: windows, config: "CREDD_HOST = old.example.org\n"}
      ep2: "CREDD_HOST = old.example.org\n"
    also: [runas-owner-not-allowed]
