family: versions
severity: warning
summary: RANK stops preempting when the default slot becomes partitionable in 23.0
why: >
  Before 23.0 a host without slot types has a static slot for each core, where a job that RANK prefers takes the
  place of another. From 23.0 it has one partitionable slot. This is a warning when --target-version reaches
  23.0, and info on a host that is already there.
fix: "Add `use FEATURE : StaticSlots` if you rely on that preemption."
versions: 23.0.0 and later
evidence: [src/condor_startd.V6/slot_builder.cpp]
examples:
  - title: a preferred owner, before an upgrade
    target_version: "23.0"
    hosts: {ep: {version: 10.1.0, config: "RANK = Owner == \"alice\"\n"}}
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1"}
  - title: the same after it
    live: true
    hosts: {ep: "RANK = Owner == \"alice\"\n"}
    fires: {hosts: [ep], knob: RANK, at: "50-site.conf:1", severity: info}
  - title: static slots, and a constant rank
    hosts:
      ep1: {config: "use FEATURE : StaticSlots\nRANK = Owner == \"alice\"\n", live: {STARTD: {static: true}}}
      ep2: "RANK = 1 + 1\n"
  - title: a config tree, which was never upgraded
    hosts: {ep: "RANK = Owner == \"alice\"\n"}
