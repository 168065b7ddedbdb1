family: topology
severity: warning
summary: A daemon was turned off with condor_off, and nothing takes its place
why: >
  The master leaves such a daemon off until condor_on or a restart, and reports no fault. A schedd, negotiator,
  collector or credd that is off is a warning, and so is a pool in which every startd is off. While other
  execute hosts run, one that is off is info. A daemon that ended itself is off too, so the finding names any
  `DAEMON_SHUTDOWN` that applies to it.

  The rule is quiet for a standby, as long as another host runs that daemon.
fix: When the maintenance is over, run condor_on on the host.
versions: all
evidence: [src/condor_master.V6/masterDaemon.cpp]
examples:
  - title: one execute host is off for maintenance
    hosts: {cm: "", ep1: {live: {STARTD: {state: held}}}, ep2: ""}
    fires: {hosts: [ep1], knob: null, at: null, severity: info}
  - title: every execute host is off
    hosts: {cm: "", ep1: {live: {STARTD: {state: held}}}, ep2: {live: {STARTD: {state: held}}}}
    fires: {hosts: [ep1, ep2], knob: null, at: null, severity: warning}
  - title: the startd ends itself as it starts
    hosts:
      ap: ""
      ep:
        config: "STARTD.DAEMON_SHUTDOWN = time() - EnteredCurrentState < 600\n"
        live: {STARTD: {state: held}}
    fires: {hosts: [ep], knob: STARTD.DAEMON_SHUTDOWN, at: "50-site.conf:1", severity: error, says: ends the startd}
  - title: the schedd is off
    hosts: {cm: "", ap: {live: {SCHEDD: {state: held}}}}
    fires: {hosts: [ap], knob: null, at: null, severity: warning}
  - title: the only negotiator is off
    hosts: {cm: {live: {NEGOTIATOR: {state: held}}}, ep: ""}
    fires: {hosts: [cm], knob: null, at: null, severity: warning}
  - title: a second central manager has the active negotiator
    hosts: {cm: {live: {NEGOTIATOR: {state: held}}}, cm2: ""}
  - title: a standby schedd
    hosts:
      ap1: {config: &standby "MASTER_HA_LIST = SCHEDD\nHA_LOCK_URL = file:/share/spool\nSCHEDD_NAME = ha@\n", live: {SCHEDD: {state: held}}}
      ap2: *standby
