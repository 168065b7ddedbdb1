family: jobs
severity: error
summary: A job that the inventory declares can run on none of its hosts
why: >
  Each entry of `jobs` is work that must always be able to run on at least one host of its `runs_on`. From no
  submit host does this one get there.
fix: Correct the marked clause or value, or change the declared job.
versions: all
evidence: [src/condor_utils/submit_utils.cpp, src/condor_startd.V6/Resource.cpp]
examples:
  - title: the slots are too small
    hosts:
      ap: ""
      ep: |
        MEMORY = 16000
        NUM_SLOTS_TYPE_1 = 2
        SLOT_TYPE_1 = cpus=1, memory=50%
    inventory:
      jobs: [{name: big, submit: "request_memory = 12000", runs_on: "ep*"}]
    fires: {hosts: [ep], knob: SLOT_TYPE_1, at: "50-site.conf:3:15", says: big}
  - title: one partitionable slot has room
    hosts: {ap: "", ep: "MEMORY = 16000\n"}
    inventory:
      jobs: [{name: big, submit: "request_memory = 12000", runs_on: "ep*"}]
