family: topology
severity: error
summary: A listed daemon does not run, or the collector has no ad from it
why: >
  A daemon that is stopped, or whose ads do not reach the collector, does nothing for the pool: its slots stay
  idle or its jobs unmatched.

  The rule is quiet for a daemon that was turned off with condor_off (see `daemon-turned-off`), for a standby, and for one update interval
  after the daemon or the collector starts.
fix: Look at this host's COLLECTOR_HOST and security findings, and for refusals in CollectorLog.
versions: all
evidence: [src/condor_master.V6/masterDaemon.cpp, src/condor_collector.V6/collector_engine.cpp]
examples:
  - title: the startd has died
    hosts: {cm: "", ep: {live: {STARTD: {state: stopped}}}}
    fires: {hosts: [ep], knob: DAEMON_LIST, at: null, says: STARTD}
  - title: HTCondor is stopped, which is one finding
    hosts: {cm: "", ep: {live: {MASTER: {state: stopped}, STARTD: {state: stopped}}}}
    fires: {hosts: [ep], knob: DAEMON_LIST, at: null, says: master is stopped}
  - title: the startd answers, and the collector has not heard of it
    hosts: {cm: "", ep: {live: {STARTD: {collector_ad: absent}}}}
    fires: {hosts: [ep], knob: COLLECTOR_HOST, at: null, says: no ad}
  - title: the startd has only just started
    hosts: {cm: "", ep: {live: {STARTD: {collector_ad: absent, ad: {DaemonStartTime: 1799999990}}}}}
  - title: turned off on purpose
    hosts: {cm: "", ep: {live: {STARTD: {state: held}}}}
    also: [daemon-turned-off]
  - title: added to the list, and waiting for a reconfig
    hosts: {cm: "", ep: {live: {MASTER: {running: {DAEMON_LIST: MASTER}}, STARTD: {state: stopped}}}}
    also: [reconfig-needed]
  - title: a wrong CONDOR_HOST is reported as the cause instead
    hosts:
      cm: ""
      ep:
        config: "CONDOR_HOST = cn.example.org\n"
        live: {MASTER: {collector_ad: absent}, STARTD: {collector_ad: absent}}
    also: [collector-host-mismatch]
