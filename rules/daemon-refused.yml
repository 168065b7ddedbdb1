family: queue
severity: error
summary: A daemon is denied by another of the pool, or cannot connect or authenticate to it
why: >
  A log shows that an ad, a negotiation or a claim fails again and again between two hosts of the inventory, since the
  last reconfig of both and since it last worked. The finding is on the host that is cut off: the one whose ads are
  lost, whose slots are not claimed, or whose jobs are not matched.

  Only commands that daemons send count. So the rule is quiet about strangers, users' tools and condorlint's own
  queries, and about a pilot on a host whose own daemon is heard.
fix: >
  For a denial, admit the quoted identity at that level on the host that refuses. For a failed authentication, give the
  client a credential that the other end accepts. Else look at firewalls, and at the advertised address.
versions: all
evidence: [src/condor_daemon_core.V6/daemon_core.cpp, src/condor_io/condor_secman.cpp]
examples:
  - title: the collector denies a startd, whose ad grows old
    hosts:
      cm: &denies
        live:
          COLLECTOR:
            log:
              - "01/15/27 07:53:00 PERMISSION DENIED to condor@example.org from host 192.0.2.77 for command 0 (UPDATE_STARTD_AD), access level ADVERTISE_STARTD"
              - "01/15/27 07:58:00 PERMISSION DENIED to condor@example.org from host 192.0.2.77 for command 0 (UPDATE_STARTD_AD), access level ADVERTISE_STARTD"
      ep: {live: {address: 192.0.2.77, STARTD: &unheard {collector_ad: {LastHeardFrom: 1799999500}}}}
    fires: {hosts: [ep], knob: null, at: null, says: denies}
  - title: a startd cannot authenticate
    hosts:
      cm: ""
      ep:
        live:
          STARTD:
            <<: *unheard
            log:
              - "01/15/27 07:53:00 SECMAN: required authentication with collector cm.example.org failed, so aborting command UPDATE_STARTD_AD."
              - "01/15/27 07:58:00 SECMAN: required authentication with collector cm.example.org failed, so aborting command UPDATE_STARTD_AD."
    fires: {hosts: [ep], knob: null, at: null, says: cannot authenticate}
  - title: a stranger is denied
    hosts: {cm: *denies, ep: {live: {STARTD: *unheard}}}
  - title: a pilot is denied, on a host whose own startd is heard
    hosts: {cm: *denies, ep: {live: {address: 192.0.2.77}}}
  - title: a query is denied
    hosts:
      cm:
        live:
          COLLECTOR:
            log:
              - "01/15/27 07:53:00 PERMISSION DENIED to condor@example.org from host 192.0.2.77 for command 5 (QUERY_STARTD_ADS), access level READ"
              - "01/15/27 07:58:00 PERMISSION DENIED to condor@example.org from host 192.0.2.77 for command 5 (QUERY_STARTD_ADS), access level READ"
      ep: {live: {address: 192.0.2.77, STARTD: *unheard}}
  - title: a firewall keeps the schedd from a startd
    hosts:
      ap: &unclaimed
        live:
          SCHEDD:
            log:
              - "01/15/27 07:57:00 (pid:9) Failed to send REQUEST_CLAIM to startd slot1@ep.example.org <192.0.2.77:9618> for alice: SECMAN:2003:TCP connection failed."
              - "01/15/27 07:58:00 (pid:9) Failed to send REQUEST_CLAIM to startd slot1@ep.example.org <192.0.2.77:9618> for alice: SECMAN:2003:TCP connection failed."
              - "01/15/27 07:59:00 (pid:9) Failed to send REQUEST_CLAIM to startd slot1@ep.example.org <192.0.2.77:9618> for alice: SECMAN:2003:TCP connection failed."
      ep: ""
    fires: {hosts: [ep], knob: null, at: null, says: never start here}
  - title: a job has started there since
    hosts: {ap: *unclaimed, ep: {live: {STARTD: {log: ["01/15/27 07:59:30 slot1_1: Changing activity: Idle -> Busy"]}}}}
  - title: that startd is turned off
    hosts: {ap: *unclaimed, ep: {live: {STARTD: {state: held}}}, ep2: ""}
  - title: the schedd denies the negotiator of its own host, and both log it
    hosts:
      cm:
        config: "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, SCHEDD\n"
        live:
          address: 192.0.2.77
          SCHEDD:
            log:
              - "01/15/27 07:58:00 PERMISSION DENIED to condor@example.org from host 192.0.2.77 for command 416 (NEGOTIATE), access level NEGOTIATOR"
              - "01/15/27 07:59:00 PERMISSION DENIED to condor@example.org from host 192.0.2.77 for command 416 (NEGOTIATE), access level NEGOTIATOR"
          NEGOTIATOR:
            log:
              - "01/15/27 07:57:00     Failed to send NEGOTIATE command to alice@example.org (<192.0.2.77:9618?sock=schedd>)"
              - "01/15/27 07:58:00     Failed to send NEGOTIATE command to alice@example.org (<192.0.2.77:9618?sock=schedd>)"
              - "01/15/27 07:59:00     Failed to send NEGOTIATE command to alice@example.org (<192.0.2.77:9618?sock=schedd>)"
      ep: ""
    fires: {hosts: [cm], knob: null, at: null, says: denies, count: 1}
