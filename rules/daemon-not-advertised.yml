family: topology
severity: error
summary: A listed daemon does not run, or the collector has no ad from it
why: >
  A daemon that is stopped, or whose ads do not reach the collector, does nothing for the pool: its slots stay
  idle or its jobs unmatched.

  The rule is quiet for a daemon that was turned off with condor_off (see `daemon-turned-off`), for a standby, and for one update interval
  after the daemon or the collector starts. Where a finding explains a dead daemon's last words, that one quotes them instead.
fix: Look at this host's COLLECTOR_HOST and security findings, and for refusals in CollectorLog.
versions: all
evidence: [src/condor_master.V6/masterDaemon.cpp, src/condor_collector.V6/collector_engine.cpp]
examples:
  - title: the startd has died
    hosts:
      cm: ""
      ep: {live: {STARTD: {state: stopped}, MASTER: {log: [01/15/27 07:59:00 The STARTD (pid 21) died due to signal 9]}}}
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
  - title: a startd that has died of a faulty setting, which is the one finding
    hosts:
      cm: ""
      ep:
        config: "START = (KeyboardIdle > 60\n"
        live: {STARTD: {state: stopped, log: ['01/15/27 07:59:00 ERROR "Syntax error in START expression" at line 1']}}
    also: [invalid-expression]
  - title: every daemon has left in good order, and MasterLog does not say why
    hosts: {cm: "", ep: {live: {STARTD: {state: stopped}}}}
    not_evaluated: true
