family: queue
severity: warning
summary: A host's clock is off from the central manager's
why: >
  A wrong clock makes tokens expire early or late, and spoils the times in ads and logs. More than a minute, beyond
  the error of the measurement, is a warning. More than 20 minutes is an error, because correcting that much at once
  makes the master restart every daemon. Time zones do not matter.

  When most hosts agree against the central manager, it is the one reported. A host that could not be reached is
  judged by its master's ad in the collector.
fix: Run time synchronization on the host.
versions: all
evidence: [src/condor_daemon_core.V6/daemon_core.cpp, src/condor_master.V6/master.cpp]
examples:
  - title: five minutes ahead
    hosts:
      cm: ""
      ep: {live: {system: {clock_offset: 300}}}
    fires: {hosts: [ep], knob: null, at: null}
  - title: the central manager is an hour behind all the others
    hosts:
      cm: {live: {system: {clock_offset: -3600}}}
      ap: ""
      ep: ""
    fires: {hosts: [cm], knob: null, at: null, severity: error, says: Drain}
  - title: an unreachable host, by its ad
    hosts:
      cm:
        live:
          COLLECTOR:
            other_ads:
              - {MyType: '"DaemonMaster"', Machine: '"ep.example.org"', MyCurrentTime: 1799999700, LastHeardFrom: 1800000000}
      ep: {unread: true}
    fires: {hosts: [ep], knob: null, at: null}
  - title: a slow connection, and another time zone
    hosts:
      cm: ""
      ep1: {live: {system: {clock_offset: 70, clock_error: 15}}}
      ep2: {live: {system: {utc_offset: 7200}}}
  - title: only the controller's clock is wrong
    hosts:
      cm: &off {live: {system: {clock_offset: 5000}}}
      ep: *off
