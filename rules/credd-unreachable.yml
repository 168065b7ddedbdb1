family: windows
severity: error
summary: CREDD_HOST leads to no Windows credd
why: >
  With a port in `CREDD_HOST`, clients connect straight to it. Without one they ask the collector for a credd ad
  with the host's full name, and the credd names itself after its own `CREDD_HOST`. Either way the host must be
  Windows and run a credd.

  From 25.0 `CREDD_PORT` has no default, so the once usual `$(CONDOR_HOST):$(CREDD_PORT)` ends in a colon. A name
  that is not in the inventory is judged only by the collector's ads.
fix: Use the credd host's full name without a port, also on that host, and have CREDD in its DAEMON_LIST.
versions: all
evidence: [src/condor_daemon_client/daemon.cpp, src/condor_credd/credd.cpp, src/condor_utils/param_info.in]
examples:
  - title: the host runs no credd
    hosts:
      cm: {os: windows}
      ep: &ep {os: windows, config: "CREDD_HOST = cm.example.org\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: runs no credd}
    also: [runas-owner-not-allowed]
  - title: a Linux credd
    hosts:
      cm: "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD\n"
      ep: *ep
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: not Windows}
    also: [runas-owner-not-allowed]
  - title: the credd is down
    hosts:
      cm: {os: windows, config: "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD\n", live: {CREDD: {state: stopped}}}
      ep: *ep
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: not running}
    also: [daemon-not-advertised, runas-owner-not-allowed]
  - title: the credd advertises another name
    hosts:
      cm: &cm {os: windows, config: "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD\n"}
      ep: {os: windows, config: "CREDD_HOST = credd.example.org\n", live: {}}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: named credd.example.org}
    also: [runas-owner-not-allowed]
  - title: the wrong port
    hosts:
      cm: {os: windows, config: "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD\nCREDD_ARGS = -p 9620\n"}
      ep: {os: windows, config: "CREDD_HOST = cm.example.org:9621\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: port 9621}
    also: [runas-owner-not-allowed]
  - title: a port that is no number
    hosts:
      cm: *cm
      ep: {os: windows, config: "CREDD_HOST = cm.example.org:CREDD_PORT\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: no number}
    also: [runas-owner-not-allowed]
  - title: a bare IPv6 address is no name for the collector to know
    live: true
    hosts:
      cm: *cm
      ep: {os: windows, config: "CREDD_HOST = fd00::\n"}
    also: [runas-owner-not-allowed]
  - title: CREDD_PORT has lost its default
    hosts:
      ep: &by-port {os: windows, config: "CREDD_HOST = $(CONDOR_HOST):$(CREDD_PORT)\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: ends in a colon}
    also: [runas-owner-not-allowed]
  - title: the same line in 24.0
    hosts:
      cm: {<<: *cm, version: 24.0.10}
      ep: {<<: *by-port, version: 24.0.10}
    also: [runas-owner-not-allowed]
  - title: the collector knows the credd, also by its short name
    live: true
    hosts:
      cm: *cm
      ep1: *ep
      ep2: {os: windows, config: "CREDD_HOST = CM\n"}
    also: [runas-owner-not-allowed]
  - title: a credd outside the inventory
    hosts:
      ep: *ep
    also: [runas-owner-not-allowed]
  - title: the credd advertises the short name, and clients look for the full one
    live: true
    hosts:
      cm: &short {os: windows, config: "DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD\nCREDD_HOST = cm\n"}
      ep: {os: windows, config: "CREDD_HOST = cm\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: named cm.example.org}
    also: [runas-owner-not-allowed]
  - title: on its own host the credd is found without the collector
    live: true
    hosts:
      cm: *short
