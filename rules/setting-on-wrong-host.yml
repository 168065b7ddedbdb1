family: topology
severity: info
summary: A policy is set only on hosts that do not run the daemon that reads it
why: >
  Hosts do not share their configuration. `START` on the central manager or `PREEMPTION_REQUIREMENTS` on an
  execute host does nothing.

  The rule is quiet where any host that runs the daemon sets the knob too, for a constant, and unless every
  host of the pool was read.
fix: Move the line to the hosts that run the daemon.
versions: all
evidence: [src/condor_utils/param_info.in]
examples:
  - title: a hold policy on the central manager
    hosts: {cm: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1", says: Only the schedd}
  - title: one file for all hosts, and a safeguard
    hosts:
      cm: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\nSTART = False\n"
      ap: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\n"
      ep: ""
