family: topology
severity: error
summary: The pool has no negotiator, or several that compete
why: >
  Without a negotiator no job is matched. Two that serve the same slots and jobs make matches that collide, and
  each keeps its own fair share. Negotiators under HAD, or with different constraints, are fine.
fix: Run one negotiator, put them under HAD, or give each its own NEGOTIATOR_SLOT_CONSTRAINT.
versions: all
evidence: [src/condor_negotiator.V6/matchmaker.cpp]
examples:
  - title: the central manager runs only a collector
    hosts: {cm: "DAEMON_LIST = MASTER COLLECTOR\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: DAEMON_LIST, at: "50-site.conf:1"}
  - title: the access point runs one too
    hosts: {cm: "", ap: "DAEMON_LIST = $(DAEMON_LIST) NEGOTIATOR\n"}
    fires: {hosts: [cm, ap], knob: DAEMON_LIST, at: "50-site.conf:1"}
  - title: each has its own slots
    hosts:
      cm: "NEGOTIATOR_SLOT_CONSTRAINT = TotalGPUs =?= undefined\n"
      cm2: "NEGOTIATOR_SLOT_CONSTRAINT = TotalGPUs > 0\n"
  - title: HAD chooses one
    hosts:
      cm: "DAEMON_LIST = $(DAEMON_LIST) HAD\nMASTER_NEGOTIATOR_CONTROLLER = HAD\n"
      cm2: "DAEMON_LIST = $(DAEMON_LIST) HAD\nMASTER_NEGOTIATOR_CONTROLLER = HAD\n"
    also: [had-inconsistent, had-inconsistent]
  - title: the central manager is not in the inventory
    hosts: {ap: "", ep: ""}
    not_evaluated: true
