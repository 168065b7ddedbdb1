family: jobs
severity: error
summary: Jobs that can run today would run nowhere after a proposed change
why: >
  An ordinary job from each submit host, the declared jobs, and the jobs in the queues and in recent history are
  rehearsed on the pool as it is and as it would be. These would be refused, match no slot, or be stopped within
  their first minutes.

  Only `plan` and the Ansible role run this rule. A change that leaves other hosts to take the work passes, and so
  does a policy that acts only on jobs that run long or use too much. The plan lists what each of those costs.
fix: Correct the marked clause or value. If these jobs are meant to stop, waive change-stops-jobs or ignore it for this run.
versions: all
evidence: [src/condor_negotiator.V6/matchmaker.cpp, src/condor_startd.V6/Resource.cpp]
examples:
  - title: the last host is drained
    hosts:
      ap: ""
      ep1: "START = False\n"
      ep2: {earlier: "", config: "START = False\n"}
    ignore: [changed-since, jobs-cannot-run]
    fires: {hosts: [ep2], knob: START, at: "50-site.conf:1:9", says: Ordinary jobs}
  - title: slots shrink below what a queued job asks for
    hosts:
      ap: {live: {SCHEDD: {jobs: [{RequestMemory: 3000}]}}}
      ep: {earlier: "MEMORY = 4000\n", config: "MEMORY = 2000\n"}
    ignore: [changed-since]
    fires: {hosts: [ep], knob: MEMORY, at: "50-site.conf:1:10", says: 1 queued job}
  - title: one host of two is drained
    hosts:
      ap: ""
      ep1: ""
      ep2: {earlier: "", config: "START = False\n"}
    ignore: [changed-since, peer-drift]
