family: topology
severity: info
summary: A policy is set only on hosts that do not run the daemon that reads it
why: >
  Hosts do not share their configuration. `START` on the central manager or `PREEMPTION_REQUIREMENTS` on an
  execute host does nothing, and neither do groups, transforms or limits on jobs. It is a warning, except for
  a startd's settings, which are often left on a host that no longer runs jobs.

  The rule is quiet where any host that runs the daemon sets the knob too, for a constant, and unless every
  host of the pool was read.
fix: Move the line to the hosts that run the daemon.
versions: all
evidence: [src/condor_utils/param_info.in]
examples:
  - title: a hold policy on the central manager
    hosts: {cm: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:1", says: Only the schedd, severity: warning}
  - title: groups on the access point
    hosts: {cm: "", ap: "GROUP_NAMES = physics\nGROUP_QUOTA_physics = 10\n", ep: ""}
    fires: {hosts: [ap], knob: GROUP_NAMES, at: "50-site.conf:1", severity: warning}
  - title: a central manager that once ran jobs
    hosts: {cm: "START = KeyboardIdle > 600\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: START, at: "50-site.conf:1"}
  - title: one file for all hosts, and a safeguard
    hosts:
      cm: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\nSTART = False\n"
      ap: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\n"
      ep: ""
