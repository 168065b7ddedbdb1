family: slots
severity: error
summary: The slots need more than the startd has, or a slot type does not parse
why: >
  The startd divides NUM_CPUS, MEMORY less RESERVED_MEMORY, disk and custom resources among its slots when it
  starts, and gives each at least one CPU. If they do not fit, it aborts, or from 24.2.1 goes on with missing or
  broken slots. A reconfig does not show the fault. Backfill slots are added up on their own.
fix: Lower the counts or the shares, or write the shares as fractions.
versions: all
evidence: [src/condor_startd.V6/slot_builder.cpp, src/condor_startd.V6/ResAttributes.cpp]
examples:
  - title: more CPUs than the host has
    hosts:
      ep: {config: "SLOT_TYPE_1 = cpus=4\nNUM_SLOTS_TYPE_1 = 3\n", live: {detected: {NUM_CPUS: 8}}}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1", says: 12 CPUs}
  - title: the reserve is forgotten
    hosts:
      ep: "SLOT_TYPE_1 = mem=4096\nNUM_SLOTS_TYPE_1 = 2\nNUM_CPUS = 2\nMEMORY = 8192\nRESERVED_MEMORY = 512\n"
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1", says: "7,680"}
  - title: fractions above the whole, on any hardware
    hosts: {ep: "SLOT_TYPE_1 = 1/2\nNUM_SLOTS_TYPE_1 = 3\n"}
    fires: {hosts: [ep], knob: NUM_SLOTS_TYPE_1, at: "50-site.conf:2", says: 150%}
  - title: a custom resource
    hosts: {ep: "SLOT_TYPE_1 = Licences=2\nNUM_SLOTS_TYPE_1 = 2\nMACHINE_RESOURCE_Licences = 3\n"}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1", says: licences}
  - title: more slots than CPUs
    hosts: {ep: "NUM_SLOTS = 8\nNUM_CPUS = 4\n"}
    fires: {hosts: [ep], knob: NUM_SLOTS, at: "50-site.conf:1"}
  - title: thirds of four CPUs, where each slot's remainder is lost
    hosts: {ep: "SLOT_TYPE_1 = 1/3\nNUM_SLOTS_TYPE_1 = 3\nNUM_CPUS = 4\n"}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1", says: 5 CPUs}
  - title: a misspelt resource
    hosts: {ep: {version: 24.0.10, config: "SLOT_TYPE_1 = cores=2\nNUM_SLOTS_TYPE_1 = 1\n"}}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1:15", says: aborts}
  - title: one type takes the whole disk, and the other is left to auto
    hosts:
      ep: "SLOT_TYPE_1 = cpus=1, disk=100%\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_2 = cpus=1\nNUM_SLOTS_TYPE_2 = 1\nNUM_CPUS = 2\n"
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1", says: 100% of the disk}
  - title: disk sizes, in KB, beyond the volume
    hosts:
      ep:
        config: "SLOT_TYPE_1 = cpus=1, disk=61440000\nNUM_SLOTS_TYPE_1 = 2\nNUM_CPUS = 2\n"
        live: {system: {execute_disk_mb: 100000}}
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:1", says: "120,000 MB"}
  - title: the whole host, and again as backfill
    hosts:
      ep: |
        NUM_CPUS = 8
        MEMORY = 8192
        use FEATURE : PartitionableSlot(1)
        use FEATURE : PartitionableSlot(2)
        SLOT_TYPE_2_BACKFILL = True
  - title: a config tree does not show the hardware
    hosts: {ep: "SLOT_TYPE_1 = cpus=4096\nNUM_SLOTS_TYPE_1 = 1\n"}
    not_evaluated: true
  - title: each slot asks for all the GPUs of a list
    hosts:
      ep: "MACHINE_RESOURCE_GPUs = CUDA0, CUDA1\nNUM_CPUS = 8\nSLOT_TYPE_1 = cpus=4, GPUs=2\nNUM_SLOTS_TYPE_1 = 2\n"
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:3", says: the startd has 2}
