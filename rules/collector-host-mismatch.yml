family: topology
severity: error
summary: A host reports to no collector, to the wrong one, or to only some
why: >
  Daemons send their ads to each address in COLLECTOR_HOST, which by default is CONDOR_HOST. If that is empty, a
  loopback address, a host without a collector or the wrong port, the host is missing from the pool. If it leaves
  out one of the redundant central managers, the host vanishes at a failover.

  condorlint looks up no names. A name that no inventory host has counts as an alias when the collector has a
  current ad that was sent to it, or when a central manager uses it too and it is not one letter off that host's
  name. Where no collector was asked, such a name is info if most hosts use it, and a warning if few do.
fix: Define CONDOR_HOST once, in a file that all hosts share, and run condor_reconfig.
versions: all
evidence: [src/condor_daemon_client/daemon.cpp, src/condor_master.V6/masterDaemon.cpp]
examples:
  - title: a misspelt central manager on two hosts
    hosts: {cm: "", ap: "", ep1: "CONDOR_HOST = cn.example.org\n", ep2: "CONDOR_HOST = cn.example.org\n"}
    fires: {hosts: [ep1, ep2], knob: CONDOR_HOST, at: "50-site.conf:1", says: COLLECTOR_HOST}
  - title: no central manager is named
    hosts: {ep: {bare: true, config: "use ROLE : Execute\n"}}
    fires: {hosts: [ep], knob: CONDOR_HOST, at: null, says: empty}
  - title: a personal pool's settings left on an execute host
    hosts: {cm: "", ap: "", ep: "CONDOR_HOST = 127.0.0.1\nDAEMON_LIST = MASTER COLLECTOR STARTD\n"}
    fires: {hosts: [ep], knob: CONDOR_HOST, at: "50-site.conf:1", says: loopback}
  - title: a macro of the site's own names the access point
    hosts: {cm: "", ep: "HEAD = ap.example.org\nCONDOR_HOST = $(HEAD)\n", ap: ""}
    fires: {hosts: [ep], knob: HEAD, at: "50-site.conf:1", says: runs no collector}
  - title: the wrong port
    hosts: {cm: "", ep: "COLLECTOR_HOST = $(CONDOR_HOST):9619\n"}
    fires: {hosts: [ep], knob: COLLECTOR_HOST, at: "50-site.conf:1", says: "9619"}
  - title: one of two central managers is left out
    hosts:
      cm: "CONDOR_HOST = cm.example.org, cm2.example.org\n"
      cm2: "CONDOR_HOST = cm2.example.org, cm.example.org\n"
      ep: ""
    fires: {hosts: [ep], knob: CONDOR_HOST, at: null, says: cm2.example.org}
    also: [negotiator-count]
  - title: the central manager has the same misspelling
    hosts: {cm: &slip "CONDOR_HOST = cm.exmaple.org\n", ep: *slip}
    fires: {hosts: [cm, ep], knob: CONDOR_HOST, at: "50-site.conf:1", severity: warning}
  - title: a name that may be an alias, on most hosts
    hosts: {cm: "", ap: &alias "CONDOR_HOST = pool.example.org\n", ep: *alias}
    fires: {hosts: [ap, ep], knob: CONDOR_HOST, at: "50-site.conf:1", severity: info}
  - title: a name that may be an alias, on one host of three
    hosts: {cm: "", ap: "", ep1: "", ep2: *alias}
    fires: {hosts: [ep2], knob: CONDOR_HOST, at: "50-site.conf:1", severity: warning}
  - title: all hosts know cm1 as cm
    hosts: {cm1: "", ep: ""}
  - title: other spellings of one address, and a child collector
    hosts:
      cm: "CHILD = $(COLLECTOR)\nCHILD_ARGS = -p 10002\nDAEMON_LIST = $(DAEMON_LIST) CHILD\n"
      ap: "COLLECTOR_HOST = CM.Example.org:9618\n"
      ep: "COLLECTOR_HOST = cm:10002\n"
  - title: an alias through which the collector gets the host's ads
    live: true
    hosts: {cm: "", ap: "", ep: "CONDOR_HOST = pool.example.org\n"}
  - title: a personal pool
    hosts: {desk: {bare: true, config: "use ROLE : Personal\n"}}
  - title: an execute host has become a pool of its own
    hosts:
      cm: ""
      ap: ""
      ep: |
        DAEMON_LIST = $(DAEMON_LIST), COLLECTOR, NEGOTIATOR, SCHEDD
        CONDOR_HOST = $(FULL_HOSTNAME)
    fires: {hosts: [ep], knob: CONDOR_HOST, at: "50-site.conf:2", says: a pool of its own}
