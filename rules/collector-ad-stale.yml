family: drift
severity: warning
summary: The collector's copy of an ad is behind the daemon's own
why: >
  The negotiator matches jobs against the collector's copies. When a running daemon's updates do not arrive,
  or a second daemon sends ads under the same name, jobs are matched on wrong data and then refused.

  The rule compares `UidDomain`, `FileSystemDomain`, `LocalCredd`, `CondorVersion`, `MyAddress` and `Start`
  with the daemon's own ad. It also fires when the copy is older than two update intervals and a minute. It is
  quiet for offline and absent ads, and for one interval, or at least a minute, after a start or reconfig.
fix: >
  Look for failed updates in the daemon's log and the CollectorLog, and for a second daemon with the same name.
versions: all
evidence: [src/condor_collector.V6/collector_engine.cpp]
examples:
  - title: the collector has another UidDomain
    hosts:
      cm: ""
      ep: {live: {STARTD: {collector_ad: {UidDomain: '"old.example.org"'}}}}
    fires: {hosts: [ep], knob: null, at: null, says: differs}
  - title: the collector has another Start expression
    hosts:
      cm: ""
      ep: {live: {STARTD: {collector_ad: {Start: Cpus > 4}}}}
    fires: {hosts: [ep], knob: null, at: null, says: differs}
  - title: no update from either daemon for 14 minutes
    hosts:
      cm: ""
      ep:
        live:
          MASTER: {collector_ad: {LastHeardFrom: 1799999160}}
          STARTD: {collector_ad: {LastHeardFrom: 1799999160}}
    fires: {hosts: [ep], knob: null, at: null, says: missed two or more updates}
  - title: the startd was reconfigured just now, and its update is on the way
    hosts:
      cm: ""
      ep:
        config: "STARTD_ADDRESS_FILE = /var/log/condor/.startd_address\n"
        live:
          STARTD: {collector_ad: {Start: Cpus > 4}}
          files: {/var/log/condor/.startd_address: {modified: 1799999998}}
  - title: one update is missing
    hosts:
      cm: ""
      ep: {live: {STARTD: {collector_ad: {LastHeardFrom: 1799999500}}}}
  - title: an offline ad is old by design
    hosts:
      cm: ""
      ep: {live: {STARTD: {collector_ad: {LastHeardFrom: 1799990000, Offline: true}}}}
  - title: no collector is in the inventory
    live: true
    hosts: {ep: ""}
    not_evaluated: true
