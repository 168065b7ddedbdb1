family: slots
severity: warning
summary: The startd ignores a slot type or NUM_SLOTS
why: >
  A slot type makes slots only with a NUM_SLOTS_TYPE_<N>, and once any type has one, NUM_SLOTS is ignored. The
  host then has another layout than the file suggests. A count of 0 is taken as deliberate. A type is info
  where its file defines several, and another file chooses among them.
fix: Give the type a count, and restart the startd.
versions: all
evidence: [src/condor_startd.V6/slot_builder.cpp, src/condor_startd.V6/ResMgr.cpp]
examples:
  - title: a type without a count
    hosts: {ep: "SLOT_TYPE_1 = cpus=2\nSLOT_TYPE_1_PARTITIONABLE = True\n"}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1"}
  - title: a type beyond the tenth
    hosts: {ep: "SLOT_TYPE_11 = cpus=1\nNUM_SLOTS_TYPE_11 = 1\n"}
    fires: {hosts: [ep], knob: SLOT_TYPE_11, at: "50-site.conf:1", says: MAX_SLOT_TYPES}
  - title: NUM_SLOTS beside a type
    hosts: {ep: "NUM_SLOTS = 4\nNUM_SLOTS_TYPE_1 = 2\n"}
    fires: {hosts: [ep], knob: NUM_SLOTS, at: "50-site.conf:1"}
  - title: type 0
    hosts: {ep: "SLOT_TYPE_0 = cpus=1\n"}
    fires: {hosts: [ep], knob: SLOT_TYPE_0, at: "50-site.conf:1", severity: error}
  - title: NUM_SLOTS alone makes partitionable slots
    hosts: {ep: "NUM_SLOTS = 4\n"}
    fires: {hosts: [ep], knob: NUM_SLOTS, at: "50-site.conf:1", severity: info}
  - title: static slots, a type that is turned off, and the usual way to ask for one partitionable slot
    hosts:
      ep1: "use FEATURE : StaticSlots\nSLOT_TYPE_2 = cpus=1\nNUM_SLOTS_TYPE_2 = 0\n"
      ep2: "NUM_SLOTS = 1\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = 100%\nSLOT_TYPE_1_PARTITIONABLE = True\n"
  - title: a common file offers two types, and the host takes one
    hosts:
      ep:
        config: "SLOT_TYPE_1 = 100%\nSLOT_TYPE_2 = 50%\n"
        files: {config.d/60-host.conf: "NUM_SLOTS_TYPE_1 = 1\n"}
    fires: {hosts: [ep], knob: SLOT_TYPE_2, at: "50-site.conf:2", severity: info}
