family: topology
severity: info
summary: A knob is set only on hosts that do not run the daemon that reads it
why: >
  Hosts do not share their configuration. `START` on the central manager or `PREEMPTION_REQUIREMENTS` on an
  execute host does nothing, and neither does any other knob that only one daemon reads. It is a warning for the
  policies, groups and limits of a schedd or negotiator, and where a host has just one or two such settings. More of
  them, other numbers, and a startd's knobs that are no policy are info: they are often left on a host that has changed its role.

  The rule is quiet where any host that runs the daemon sets the knob too, for a default value, a path or a constant
  policy, and unless every host of the pool was read.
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
    hosts: {cm: "START = KeyboardIdle > 600\nRANK = JobPrio\nNUM_SLOTS = 2\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: START, at: "50-site.conf:1", count: 3}
  - title: a lone START on the access point
    hosts: {cm: "", ap: "START = TARGET.RequestCpus < 4\n", ep: ""}
    fires: {hosts: [ap], knob: START, at: "50-site.conf:1", severity: warning}
  - title: a knob of the negotiator on an execute host
    hosts: {cm: "", ap: "", ep: "NEGOTIATOR_CONSIDER_PREEMPTION = False\n"}
    fires: {hosts: [ep], knob: NEGOTIATOR_CONSIDER_PREEMPTION, at: "50-site.conf:1", severity: warning}
  - title: an interval of the negotiator on an execute host
    hosts: {cm: "", ap: "", ep: "NEGOTIATOR_CYCLE_DELAY = 5\n"}
    fires: {hosts: [ep], knob: NEGOTIATOR_CYCLE_DELAY, at: "50-site.conf:1"}
  - title: a concurrency limit on the access point
    hosts: {cm: "", ap: "# Ten licences\nMATLAB_LIMIT = 10\n", ep: ""}
    fires: {hosts: [ap], knob: MATLAB_LIMIT, at: "50-site.conf:2", severity: warning}
  - title: a default value, a macro of the site's own, and a knob for the local universe
    hosts: {cm: "", ap: "NEGOTIATOR_INTERVAL = 60\nTIME_LIMIT = 10\nENABLE_CHIRP = False\n", ep: ""}
  - title: one file for all hosts, and a safeguard
    hosts:
      cm: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\nSTART = False\n"
      ap: "SYSTEM_PERIODIC_HOLD = NumJobStarts > 20\n"
      ep: ""
  - title: a policy that the negotiator reads too
    hosts: {cm: "SLOT_WEIGHT = Cpus + Memory / 4096\n", ap: "", ep: ""}
  - title: a macro that ends in _LIMIT, far from any word of licences
    hosts: {cm: "", ap: "FILE_LIMIT = 100\n# The licence server\nSERVER = lm.example.org\n", ep: ""}
