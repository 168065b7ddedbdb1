family: topology
severity: warning
summary: Shared port settings put daemons on another port than intended
why: >
  Several knobs decide the one port that a host's daemons share, and some override others without a word. The
  daemons then listen where the firewall does not expect them, or cannot make their sockets. Hosts may differ in
  port, since each advertises its own.
fix: State the port once, in SHARED_PORT_PORT or on a central manager in COLLECTOR_HOST, and restart.
versions: all
evidence: [src/condor_master.V6/masterDaemon.cpp, src/condor_io/shared_port_endpoint.cpp]
examples:
  - title: listed, and turned off
    hosts: {ep: "USE_SHARED_PORT = False\nDAEMON_LIST = MASTER STARTD SHARED_PORT\n"}
    fires: {hosts: [ep], knob: USE_SHARED_PORT, at: "50-site.conf:1"}
  - title: the collector's port wins on a central manager
    hosts: {cm: "SHARED_PORT_PORT = 9620\n"}
    fires: {hosts: [cm], knob: SHARED_PORT_PORT, at: "50-site.conf:1", says: "9618"}
  - title: COLLECTOR_PORT moves an execute host's port too
    hosts: {ep: "COLLECTOR_PORT = 9700\n"}
    fires: {hosts: [ep], knob: COLLECTOR_PORT, at: "50-site.conf:1"}
  - title: a socket name on a host without a shared port
    hosts: {cm: "USE_SHARED_PORT = False\n", ep: "COLLECTOR_HOST = $(CONDOR_HOST)?sock=collector\n"}
    fires: {hosts: [ep], knob: COLLECTOR_HOST, at: "50-site.conf:1"}
  - title: a socket directory that is too long for macOS
    hosts:
      ep:
        os: macos
        config: &long "PART = /a-rather-long-folder-name-indeed\nDAEMON_SOCKET_DIR = $(PART)$(PART)$(PART)\n"
    fires: {hosts: [ep], knob: DAEMON_SOCKET_DIR, at: "50-site.conf:2"}
  - title: Linux does without that directory
    hosts: {ep: *long}
  - title: hosts on different ports
    hosts:
      cm: "COLLECTOR_HOST = $(CONDOR_HOST):9620\nSHARED_PORT_PORT = 9620\n"
      ep: "COLLECTOR_PORT = 9620\nSHARED_PORT_PORT = 9618\n"
  - title: a socket that no collector has
    hosts:
      cm: ""
      ep: "COLLECTOR_HOST = cm.example.org:9618?sock=collector2\n"
    fires: {hosts: [ep], knob: COLLECTOR_HOST, at: "50-site.conf:1", says: no collector has}
  - title: the socket of a second collector
    hosts:
      cm: |
        SECOND = $(COLLECTOR)
        SECOND_ARGS = -f -local-name SECOND -sock collector2
        SECOND.COLLECTOR_LOG = $(LOG)/SecondLog
        SECOND.CONDOR_VIEW_HOST = $(COLLECTOR_HOST)
        DAEMON_LIST = $(DAEMON_LIST) SECOND
      ep: "COLLECTOR_HOST = cm.example.org:9618?sock=collector2\n"
