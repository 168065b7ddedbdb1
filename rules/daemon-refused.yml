family: queue
severity: error
summary: A daemon is denied by another host of the pool, or cannot authenticate to it
why: >
  A log shows that an ad, a negotiation or a claim fails again and again between two hosts of the inventory, since the
  last reconfig of both. The finding is on the host whose daemon is refused.

  Only commands that daemons send count. So the rule is quiet about strangers, users' tools and condorlint's own
  queries, and about a pilot on a host whose own daemon is heard.
fix: For a denial, admit the quoted identity at that level on the host that refuses. Else give this host a credential that the other accepts.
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
    fires: {hosts: [ep], knob: null, at: null, says: denied}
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
