family: syntax
severity: warning
summary: A policy compares values that are in different units
why: >
  Memory requests and `MemoryUsage` are in MiB. `ResidentSetSize`, `ImageSize` and all that concerns disks are in
  KiB. `QDate` and `EnteredCurrentStatus` are dates, and no lengths of time. A policy that mixes them hits
  nearly every job, or none. A `SLOT_WEIGHT` of `TotalCpus` counts the machine where the slot is meant.

  A margin, such as twice the request, passes. A fixed limit below 32 MiB or from 8 TiB up is reported
  too, as info where it may be meant.
fix: "Convert one side, so that both have the same unit."
versions: all
evidence: [docs/classad-attributes/job-classad-attributes.rst]
examples:
  - title: KiB against MiB
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && ResidentSetSize > RequestMemory
    fires: {severity: error, hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1:42"}
  - title: a conversion where none is needed
    hosts:
      ep: |
        PREEMPT = TARGET.MemoryUsage > Memory * 1024
    fires: {hosts: [ep], knob: PREEMPT, at: "50-site.conf:1:11"}
  - title: a date for an age
    hosts:
      ap: |
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && EnteredCurrentStatus > 86400
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_REMOVE, at: "50-site.conf:1:44"}
  - title: twice the request
    hosts:
      ap: |
        SYSTEM_PERIODIC_HOLD = ResidentSetSize > 2 * 1024 * RequestMemory
  - title: each slot weighs as much as the machine
    hosts:
      ep: |
        SLOT_WEIGHT = TotalMemory / 4096
    fires: {hosts: [ep], knob: SLOT_WEIGHT, at: "50-site.conf:1:15"}
  - title: each slot weighs its share of the machine
    hosts:
      ep: |
        SLOT_WEIGHT = 32.0 * Memory / TotalMemory
