family: queue
severity: warning
summary: A change to or from daylight saving can upset this host
why: >
  Before 8.2.4 a Windows master restarts its daemons when the clocks change, and before 8.4.10 a job with a cron
  schedule can crash the schedd then. Later versions are not known to be affected. This reports exposure only.

  Execute hosts in different time zones that share a policy with `ClockMin` or `ClockDay` are noted, since both are
  local time.
fix: Upgrade HTCondor.
versions: before 8.4.10; policies in all
evidence: [src/condor_master.V6/masterDaemon.cpp, src/condor_startd.V6/ResAttributes.cpp]
examples:
  - title: an old Windows master
    hosts:
      ep: &old {os: windows, version: 8.2.3, live: {STARTD: {static: true}, system: {observes_dst: true}}}
    fires: {hosts: [ep], knob: MASTER_NEW_BINARY_RESTART, at: null}
  - title: an old schedd
    hosts:
      ap: {version: 8.4.9, live: {system: {observes_dst: true}}}
    fires: {hosts: [ap], knob: null, at: null, says: cron schedule}
  - title: one night-time policy in two zones
    hosts:
      ep1: &night "START = ClockMin > 1080\n"
      ep2: {config: *night, live: {system: {utc_offset: -18000, observes_dst: true}}}
    fires: {hosts: [ep1, ep2], knob: START, at: "50-site.conf:1", severity: info}
  - title: a fixed version, restarts turned off, and a zone that never changes
    hosts:
      ap: {version: 8.4.10, live: {system: {observes_dst: true}}}
      ep1: {<<: *old, config: "MASTER_NEW_BINARY_RESTART = NEVER\n"}
      ep2: {<<: *old, live: {STARTD: {static: true}, system: {observes_dst: false}}}
