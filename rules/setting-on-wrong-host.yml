family: topology
severity: info
summary: A knob is set only where the daemon that reads it does not look
why: >
  Hosts do not share their configuration. `START` on the central manager or `PREEMPTION_REQUIREMENTS` on an
  execute host does nothing, and neither does any other knob that only one daemon reads. It is a warning for the
  policies, groups and limits of a schedd or negotiator, and where a host has just one or two such settings. More of
  them, other numbers, and a startd's knobs that are no policy are info: they are often left on a host that has changed its role.

  The rule is quiet where any host that runs the daemon sets the knob too, for a default value, a path or a constant
  policy, and unless every host of the pool was read.

  A prefix hides a setting in the same way: the starter does not see `STARTD.USER_JOB_WRAPPER`, and a daemon with
  `-local-name` does not see settings that start with its name in `DAEMON_LIST`. The rule also reports an optional
  daemon, such as defrag, that is set up only on the hosts where it belongs and that no host runs. That is info if
  a comment or an unused line still lists the daemon.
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
  - title: a knob of the starter with the startd's prefix
    hosts: {ep: "STARTD.JOB_RENICE_INCREMENT = 10\n"}
    fires: {hosts: [ep], knob: STARTD.JOB_RENICE_INCREMENT, at: "50-site.conf:1", says: the starter, severity: warning}
  - title: a knob of condor_submit with the schedd's prefix
    hosts: {ap: "SCHEDD.JOB_DEFAULT_REQUESTMEMORY = 512\n"}
    fires: {hosts: [ap], knob: SCHEDD.JOB_DEFAULT_REQUESTMEMORY, at: "50-site.conf:1", severity: warning}
  - title: the reader's prefix, a knob of every daemon, and a value that the reader has too
    hosts:
      ep: |
        STARTER.JOB_RENICE_INCREMENT = 10
        STARTD.JOB_RENICE_INCREMENT = 10
        STARTD.NOT_RESPONDING_TIMEOUT = 7200
  - title: a second schedd whose local name is not the prefix of its settings
    hosts:
      ap: |
        SCHEDD2 = $(SCHEDD)
        SCHEDD2_ARGS = -local-name short
        SCHEDD2.SCHEDD_NAME = short
        SCHEDD2.SPOOL = $(LOCAL_DIR)/spool2
        DAEMON_LIST = $(DAEMON_LIST) SCHEDD2
    fires: {hosts: [ap], knob: SCHEDD2_ARGS, at: "50-site.conf:2", severity: error}
  - title: defragmentation without its daemon
    hosts: {cm: "DEFRAG_DRAINING_MACHINES_PER_HOUR = 2\n", ep: ""}
    fires: {hosts: [cm], knob: DEFRAG_DRAINING_MACHINES_PER_HOUR, at: "50-site.conf:1", severity: warning}
  - title: the daemon was taken out
    hosts: {cm: "DEFRAG_DRAINING_MACHINES_PER_HOUR = 2\n#DAEMON_LIST = $(DAEMON_LIST) DEFRAG\n", ep: ""}
    fires: {hosts: [cm], knob: DEFRAG_DRAINING_MACHINES_PER_HOUR, at: "50-site.conf:1"}
  - title: a common file sets up a daemon that may run elsewhere
    hosts: {cm: "DEFRAG_DRAINING_MACHINES_PER_HOUR = 2\n", ep: "DEFRAG_DRAINING_MACHINES_PER_HOUR = 2\n"}
  - title: a submit host renices the jobs of the local universe
    hosts: {cm: "", ap: "JOB_RENICE_INCREMENT = ifThenElse(JobUniverse == 12, 10, 0)\n", ep: ""}
