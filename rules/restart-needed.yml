family: drift
severity: warning
summary: An edit or upgrade takes effect only when the daemons restart
why: >
  A daemon fixes its CPUs, memory, slots and network address when it starts. After a reconfig it reports the new
  value and goes on using the old one, so the rule compares the files with what the daemon advertises: the
  totals, the number, kind and size of its slots, its address and its shared port. Other knobs that need a
  restart show only until the next reconfig.

  A daemon of another version than the installed one gives info, since the master restarts it by itself, and a
  warning where `MASTER_NEW_BINARY_RESTART` forbids that. Dynamic slots do not count, and a change of
  `DAEMON_LIST` needs only a reconfig.
fix: Restart the daemon with condor_restart, with -peaceful on a busy execute host.
versions: all
evidence: [docs/admin-manual/introduction-to-configuration.rst, src/condor_startd.V6/ResMgr.cpp]
examples:
  - title: NUM_CPUS was raised
    hosts:
      ep: {config: "NUM_CPUS = 16\n", live: {STARTD: {ad: {TotalCpus: 8}}}}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1"}
  - title: MEMORY was raised, and a reconfig hides it
    hosts:
      ep: {config: "MEMORY = 8192\n", live: {STARTD: {ad: {TotalMemory: 4096}}}}
    fires: {hosts: [ep], knob: MEMORY, at: "50-site.conf:1"}
  - title: one slot was split in two
    live: true
    hosts:
      ep: "NUM_CPUS = 8\nSLOT_TYPE_1 = 50%\nNUM_SLOTS_TYPE_1 = 2\n"
    fires: {hosts: [ep], knob: NUM_SLOTS_TYPE_1, at: "50-site.conf:3"}
  - title: a partitionable slot was made static
    live: true
    hosts:
      ep: "SLOT_TYPE_1 = 100%\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1_PARTITIONABLE = False\n"
    fires: {hosts: [ep], knob: SLOT_TYPE_1_PARTITIONABLE, at: "50-site.conf:3"}
  - title: a slot was made smaller
    hosts:
      ep:
        config: "NUM_CPUS = 8\nSLOT_TYPE_1 = cpus=4\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1_PARTITIONABLE = True\n"
        live: {STARTD: {ad: {SlotTypeID: 1}}}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:2"}
  - title: the daemons listen on the old interface
    hosts:
      ep:
        config: "NETWORK_INTERFACE = 198.51.100.7\n"
        live: {address: 192.0.2.7, system: {interfaces: [[eth0, 192.0.2.7], [eth1, 198.51.100.7]]}}
    fires: {hosts: [ep], knob: NETWORK_INTERFACE, at: "50-site.conf:1"}
  - title: the daemons listen on the old port
    live: true
    hosts: {ep: "SHARED_PORT_PORT = 9620\n"}
    fires: {hosts: [ep], knob: SHARED_PORT_PORT, at: "50-site.conf:1"}
  - title: the shared port was turned off
    live: true
    hosts: {ep: "USE_SHARED_PORT = False\n"}
    fires: {hosts: [ep], knob: USE_SHARED_PORT, at: "50-site.conf:1"}
  - title: IPv6 was turned off, with no reconfig yet
    hosts:
      ep: {config: "ENABLE_IPV6 = False\n", live: {MASTER: {running: {ENABLE_IPV6: auto}}}}
    fires: {hosts: [ep], knob: ENABLE_IPV6, at: "50-site.conf:1"}
  - title: an upgrade that the master may not apply
    hosts:
      ep: {config: "MASTER_NEW_BINARY_RESTART = NEVER\n", live: {STARTD: {version: 24.0.10}}}
    fires: {hosts: [ep], knob: null, at: null, says: MASTER_NEW_BINARY_RESTART}
  - title: an upgrade that the master will apply
    hosts:
      ep: {live: {STARTD: {version: 24.0.10}}}
    fires: {hosts: [ep], knob: null, at: null, severity: info}
  - title: jobs run in dynamic slots
    hosts:
      ep: {config: "NUM_CPUS = 8\n", live: {STARTD: {ad: {TotalSlots: 5, NumDynamicSlots: 4}}}}
  - title: DAEMON_LIST has changed
    hosts:
      ep: {live: {MASTER: {running: {DAEMON_LIST: MASTER}}}}
    also: [reconfig-needed]
  - title: the daemon detects less memory than a login does
    hosts:
      ep: {live: {STARTD: {ad: {DetectedMemory: 1000, TotalMemory: 1000}}}}
