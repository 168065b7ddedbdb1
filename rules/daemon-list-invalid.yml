family: topology
severity: error
summary: DAEMON_LIST names a daemon that has no program
why: >
  The master looks up each member of DAEMON_LIST as a knob that gives its program. Without that knob it aborts.
  When the file is missing it keeps trying. A list of only MASTER is reported as info. It is a warning
  when a host's second role replaces its first, and the pool is left with no schedd.
fix: Correct the name, or define a knob of that name with the program's path.
versions: all
evidence: [src/condor_master.V6/masterDaemon.cpp]
examples:
  - title: a misspelt daemon
    hosts: {ep: "DAEMON_LIST = MASTER, STARD\n"}
    fires: {hosts: [ep], knob: DAEMON_LIST, at: "50-site.conf:1:23"}
  - title: the program is not installed
    hosts:
      ep:
        config: "WATCH = /opt/watch\nDAEMON_LIST = MASTER STARTD WATCH\n"
        live: {WATCH: {state: stopped}, files: {/opt/watch: {kind: missing}}}
    fires: {hosts: [ep], knob: WATCH, at: "50-site.conf:1"}
  - title: only the master
    hosts: {ep: "DAEMON_LIST = MASTER\n"}
    fires: {hosts: [ep], knob: DAEMON_LIST, at: null, severity: info}
  - title: a daemon of the site's own, with its path
    live: true
    hosts: {ep: "WATCH = /opt/watch\nDAEMON_LIST = master startd watch\n"}
  - title: a second role replaces the pool's only schedd
    hosts: {cm: "", ap: "DAEMON_LIST = MASTER, SCHEDD\nDAEMON_LIST = MASTER, STARTD\n"}
    fires: {hosts: [ap], knob: DAEMON_LIST, at: "50-site.conf:2", severity: warning}
  - title: a common list is overridden on the access point
    live: true
    hosts: {ap: "DAEMON_LIST = MASTER, STARTD\nDAEMON_LIST = MASTER, SCHEDD\n", ep: ""}
