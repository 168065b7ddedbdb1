family: topology
severity: error
summary: The collector forgets ads before the next update is due
why: >
  The collector drops an ad after CLASSAD_LIFETIME seconds. If daemons send theirs no more often than that, hosts
  come and go. Below twice the interval, one lost update is enough. That is info, or a warning if an update may not
  even be two minutes late.
fix: Make CLASSAD_LIFETIME about three times the longest update interval.
versions: all
evidence: [src/condor_collector.V6/collector_engine.cpp]
examples:
  - title: a lifetime below every default interval
    hosts: {cm: "CLASSAD_LIFETIME = 120\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: CLASSAD_LIFETIME, at: "50-site.conf:1"}
  - title: an interval with no room for a lost update
    hosts: {cm: "", ep: "UPDATE_INTERVAL = 10 * 60\n"}
    fires: {hosts: [ep], knob: UPDATE_INTERVAL, at: "50-site.conf:1", severity: info}
  - title: an interval with no room for a late update
    hosts: {cm: "", ep: "UPDATE_INTERVAL = 14 * 60\n"}
    fires: {hosts: [ep], knob: UPDATE_INTERVAL, at: "50-site.conf:1", severity: warning}
  - title: the ad has a lifetime of its own
    hosts: {cm: "", ep: "UPDATE_INTERVAL = 1200\nClassAdLifetime = 3600\nSTARTD_ATTRS = ClassAdLifetime\n"}
