family: windows
severity: warning
summary: This Windows startd can advertise LocalCredd and still refuse the jobs
why: >
  These versions add `LocalCredd` to the slot ad that judges claims only at start-up and reconfig, but to the
  advertised ads at any time. If the credd first answers later, as after a pool-wide restart, `condor_status`
  shows the attribute and jobs match, yet the startd refuses them. This is read from HTCondor's source; no query
  shows the inner ad.

  It is an error when the credd started after the startd last read its configuration. That is a strong hint, not
  proof: a credd that restarts after it has once answered does no harm.
fix: Upgrade to 10.4.0 or later. Until then run condor_reconfig once condor_status shows LocalCredd.
versions: 8.9.7 to 10.3
evidence: [src/condor_startd.V6/ResAttributes.cpp, src/condor_startd.V6/Resource.cpp]
examples:
  - title: a 9.0 execute host with a credd
    hosts:
      ep: &old {os: windows, version: 9.0.16, config: "CREDD_HOST = cm.example.org\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1"}
    also: [runas-owner-not-allowed]
  - title: the credd came up after the startd
    hosts:
      cm:
        os: windows
        config: "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD\n"
        live: {CREDD: {ad: {DaemonStartTime: 1799990000}}}
      ep: {<<: *old, live: {STARTD: {static: true}}}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", severity: error}
    also: [runas-owner-not-allowed, version-span]
  - title: the versions on either side
    hosts:
      ep1: {<<: *old, version: 8.9.6}
      ep2: {<<: *old, version: 10.4.0}
    also: [runas-owner-not-allowed, version-span]
  - title: no credd
    hosts:
      ep: {os: windows, version: 9.0.16}
