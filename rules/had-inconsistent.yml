family: topology
severity: error
summary: Central managers disagree on how they take over from each other
why: >
  HAD keeps one negotiator active only if every central manager has the same HAD_LIST, in the same order, finds
  itself in it, and lets HAD control its negotiator. Without replication user priorities are lost at a failover.
  That is a warning, and info where the site has turned it off itself.
fix: Give all central managers one shared file with the HAD and replication settings.
versions: all
evidence: [src/condor_had/StateMachine.cpp, src/condor_had/AbstractReplicatorStateMachine.cpp]
examples:
  - title: the lists differ in order
    hosts:
      cm:
        files: &had
          config.d/40-had.conf: |
            CONDOR_HOST = cm.example.org, cm2.example.org
            DAEMON_LIST = $(DAEMON_LIST) HAD REPLICATION
            HAD_LIST = cm:51450, cm2:51450
            REPLICATION_LIST = cm:41450, cm2:41450
            HAD_USE_REPLICATION = True
            MASTER_NEGOTIATOR_CONTROLLER = HAD
      cm2: {files: *had, config: "HAD_LIST = cm2:51450, cm:51450\n"}
    fires: {hosts: [cm, cm2], knob: HAD_LIST, at: "50-site.conf:1"}
  - title: the host is not in its own list
    hosts:
      cm: {files: *had}
      cm2: {files: *had, config: "HAD_LIST = cm:51450\n"}
    fires: {hosts: [cm2], knob: HAD_LIST, at: "50-site.conf:1", severity: error}
  - title: the negotiator is not under HAD
    hosts:
      cm: {files: *had}
      cm2: {files: *had, config: "MASTER_NEGOTIATOR_CONTROLLER =\n"}
    fires: {hosts: [cm2], knob: MASTER_NEGOTIATOR_CONTROLLER, at: null, severity: error}
  - title: only one prefers the primary
    hosts:
      cm: {files: *had}
      cm2: {files: *had, config: "HAD_USE_PRIMARY = True\n"}
    fires: {hosts: [cm, cm2], knob: HAD_USE_PRIMARY, at: "50-site.conf:1", severity: error}
  - title: a member is not among the collectors
    hosts:
      cm: {files: *had}
      cm2: {files: *had, config: "COLLECTOR_HOST = cm2\n"}
    fires: {hosts: [cm2], knob: COLLECTOR_HOST, at: "50-site.conf:1", severity: error}
  - title: replication has no daemon
    hosts:
      cm: {files: *had}
      cm2: {files: *had, config: "DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR HAD\n"}
    fires: {hosts: [cm2], knob: DAEMON_LIST, at: "50-site.conf:1", severity: error}
  - title: the checksums differ
    hosts:
      cm: {files: *had}
      cm2: {files: *had, config: "HAD_FIPS_MODE = 0\n"}
    fires: {hosts: [cm, cm2], knob: HAD_FIPS_MODE, at: "50-site.conf:1", severity: warning}
  - title: replication is off
    hosts:
      cm: {files: *had, config: "HAD_USE_REPLICATION = False\n"}
    fires: {hosts: [cm], knob: HAD_USE_REPLICATION, at: null, severity: info}
  - title: two central managers that agree, in other spellings
    hosts:
      cm: {files: *had}
      cm2: {files: *had, config: "HAD_LIST = CM.example.org:51450 cm2:51450\n"}
