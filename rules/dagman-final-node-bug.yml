family: versions
severity: warning
summary: This release mishandles the removal of a DAG with a FINAL node
why: >
  From 7.7.5 to 8.3.6, removing a DAG with a FINAL node and retries can submit its other nodes again. Until 23.0.3
  the DAGMan job can stay in state X, which is info. No setting causes or avoids either fault, and the
  configuration does not show whether any DAG has such a node.
fix: Upgrade the access point to 23.0.3 or later.
versions: 7.7.5 to 23.0.2
evidence: [src/condor_dagman/dagman_main.cpp]
examples:
  - title: a release that submits nodes again
    hosts: {ap: {version: 8.2.10}}
    fires: {hosts: [ap], knob: null, at: null}
  - title: a release that leaves the job in the queue
    hosts: {ap: {version: 10.1.0}}
    fires: {hosts: [ap], knob: null, at: null, severity: info}
  - title: a fixed access point, and an old execute host
    hosts: {ap: {version: 23.0.3}, ep: {version: 10.1.0}}
