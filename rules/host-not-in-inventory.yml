family: inventory
severity: info
summary: The collector knows hosts that the inventory lacks
why: >
  condorlint checks only the hosts of the inventory, so a clean report says nothing of these. Hosts that --limit
  left out, or that could not be read, are not reported.
fix: Add the hosts to the inventory, or find out why they are in the pool.
versions: all
evidence: [src/condor_collector.V6/collector_engine.cpp]
examples:
  - title: a new execute host
    hosts:
      cm: {live: {COLLECTOR: {other_ads: [{MyType: '"DaemonMaster"', Machine: '"new.example.org"'}]}}}
    fires: {hosts: [cm], knob: null, at: null, says: 1 host}
  - title: a listed host that could not be read
    hosts:
      cm: {live: {COLLECTOR: {other_ads: [{MyType: '"DaemonMaster"', Machine: '"EP.example.org"'}]}}}
      ep: {unread: true}
    not_evaluated: true
  - title: every host is listed
    live: true
    hosts: {cm: "", ep: ""}
