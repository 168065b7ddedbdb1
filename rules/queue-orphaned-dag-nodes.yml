family: queue
severity: warning
summary: Nodes of a DAG outlive its DAGMan job
why: >
  Idle or running jobs name a DAGMan job that has left the queue, or that was removed more than five minutes ago.
  They keep slots busy with work from a cancelled DAG.

  One node under a removed DAGMan may be its `FINAL` node, and is left alone. The rule needs the whole queue.
fix: Remove them with condor_rm -constraint 'DAGManJobId == ID'.
versions: all
evidence: [src/condor_dagman/dagman_main.cpp]
examples:
  - title: the DAGMan job is gone
    hosts:
      ap: {live: {SCHEDD: {jobs: [{ClusterId: 8, DAGManJobId: 7}]}}}
    fires: {hosts: [ap], knob: null, at: null}
  - title: two nodes an hour after the removal
    hosts:
      ap:
        live:
          SCHEDD:
            jobs: [{ClusterId: 7, JobStatus: 3}, {ClusterId: 8, DAGManJobId: 7}, {ClusterId: 9, DAGManJobId: 7}]
    fires: {hosts: [ap], knob: null, at: null}
  - title: a running DAG, a FINAL node, and a removal just now
    hosts:
      ap:
        live:
          SCHEDD:
            jobs:
              - {ClusterId: 1, JobStatus: 2}
              - {ClusterId: 2, DAGManJobId: 1}
              - {ClusterId: 3, JobStatus: 3}
              - {ClusterId: 4, DAGManJobId: 3}
              - {ClusterId: 4, DAGManJobId: 3}
              - {ClusterId: 5, JobStatus: 3, EnteredCurrentStatus: 1799999980}
              - {ClusterId: 6, DAGManJobId: 5}
              - {ClusterId: 7, DAGManJobId: 5}
  - title: a config tree has no queue
    not_evaluated: true
    hosts: {ap: ""}
