family: windows
severity: error
summary: A Windows startd has CREDD_HOST but advertises no LocalCredd
why: >
  The startd advertises `LocalCredd` only after the credd has once answered it. Without the attribute no
  `run_as_owner` job matches, and nothing else looks wrong.

  A startd gets `CREDD_TEST_INTERVAL` plus `UPDATE_INTERVAL`, ten minutes by default, after each start or reconfig.
fix: >
  Look for refusals in the credd's log, store the same pool password on both hosts with condor_store_cred -c add,
  then run condor_reconfig.
versions: all
evidence: [src/condor_startd.V6/ResAttributes.cpp, docs/platform-specific/microsoft-windows.rst]
examples:
  - title: no LocalCredd a day after the start
    hosts:
      cm: &credd {os: windows, config: "DAEMON_LIST = $(DAEMON_LIST), CREDD\n"}
      ep: &silent {os: windows, config: "CREDD_HOST = cm.example.org\n", live: {STARTD: {ad: {LocalCredd: null}}}}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1"}
    also: [runas-owner-not-allowed]
  - title: reconfigured a minute ago
    hosts:
      cm: *credd
      ep: {<<: *silent, live: {STARTD: {ad: {LocalCredd: null, DaemonLastReconfigTime: 1799999940}}}}
    also: [runas-owner-not-allowed]
  - title: the credd has answered
    live: true
    hosts:
      cm: *credd
      ep: {os: windows, config: "CREDD_HOST = cm.example.org\n"}
    also: [runas-owner-not-allowed]
  - title: Linux never advertises it
    live: true
    hosts:
      cm: ""
      ep: "CREDD_HOST = cm.example.org\n"
  - title: nothing tells how long the startd has been trying
    not_evaluated: true
    hosts:
      ep: *silent
    also: [runas-owner-not-allowed]
