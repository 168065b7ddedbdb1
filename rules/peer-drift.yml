family: drift
severity: info
summary: A few hosts are configured otherwise than their peers
why: >
  A host that missed a deployment, or was edited by hand, makes jobs fail there and nowhere else. Peers are
  three or more hosts of one pool with the same daemons, OS and inventory groups. The rule compares what the
  site set, by meaning, and which files are read. It names the macro at the root of a difference once, and is
  a warning when that reaches a policy, `DAEMON_LIST` or a knob on which hosts must agree.

  A host that runs one daemon more than the rest of its inventory group is still their peer, if the pool has
  other hosts for that daemon. Within a kind of machine, one host with another kind's value is drift. In a kind
  of fewer than ten it must have the kind's hardware, and the knob must not be all that tells two other kinds apart.

  Names, addresses, hardware, version defaults and values that each host has its own of are no drift. A tie
  names no culprit, and an unread host has no vote. Hosts that share several differences, or that are many,
  count as a kind of their own and get info only. The rule gives way to any other that names the same knob.
fix: Deploy the peers' files again, or put these hosts in a group of their own in the inventory.
versions: all
evidence: [docs/admin-manual/introduction-to-configuration.rst]
examples:
  - title: one host has another log level
    hosts: {ep1: "", ep2: "", ep3: "STARTD_DEBUG = D_FULLDEBUG\n"}
    fires: {hosts: [ep3], knob: STARTD_DEBUG, at: "50-site.conf:1"}
  - title: a macro differs, and START and RANK derive from it
    hosts:
      ep1: &usual "LIMIT = 4096\nSTART = RequestMemory <= $(LIMIT)\nRANK = $(LIMIT)\n"
      ep2: *usual
      ep3: "LIMIT = 409\nSTART = RequestMemory <= $(LIMIT)\nRANK = $(LIMIT)\n"
    fires: {hosts: [ep3], knob: LIMIT, at: "50-site.conf:1", severity: warning}
  - title: a transform and the list that names it are one difference
    hosts:
      ap1: ""
      ap2: ""
      ap3: "JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Tag\nJOB_TRANSFORM_Tag = SET Tagged True\n"
    fires: {hosts: [ap3], knob: JOB_TRANSFORM_Tag, at: "50-site.conf:1", severity: warning, count: 1}
  - title: one host lacks a knob
    hosts: {ep1: &one "KILL = True\n", ep2: *one, ep3: *one, ep4: ""}
    fires: {hosts: [ep4], knob: KILL, at: null, severity: warning}
  - title: one host lacks a file
    hosts:
      ep1: &deployed {files: {config.d/60-policy.conf: "START = Cpus > 1\nMAX_STARTD_LOG = 1000\n"}}
      ep2: *deployed
      ep3: ""
    fires: {hosts: [ep3], knob: START, at: null, severity: warning, says: 60-policy.conf is not read}
  - title: only the startd's view differs
    hosts: {ep1: "", ep2: "", ep3: "if $(IsStartd)\n  START = False\nendif\n"}
    fires: {hosts: [ep3], knob: START, at: "50-site.conf:2", severity: warning}
  - title: two hosts that share several differences are a kind of their own
    hosts:
      ep1: ""
      ep2: ""
      ep3: ""
      gpu1: &gpu "START = RequestGpus > 0\nHasGpu = True\nSTARTD_ATTRS = HasGpu\n"
      gpu2: *gpu
    fires: {hosts: [gpu1, gpu2], knob: START, at: "50-site.conf:1", says: kind of their own}
  - title: other spellings, other hardware and another version
    hosts:
      ep1: "START = Cpus > 1\nSTARTD_ATTRS = A, B\nA = 1\nB = 2\nTRUST_UID_DOMAIN = true\n"
      ep2: {version: 24.0.10, config: "START = Cpus > 1\nSTARTD_ATTRS = A, B\nA = 1\nB = 2\nTRUST_UID_DOMAIN = true\n"}
      ep3: "start = (cpus>1)\nSTARTD_ATTRS = b a\nA = 1\nB = 2\nTRUST_UID_DOMAIN = TRUE\nNUM_CPUS = 64\n"
  - title: arithmetic, and the case of host names
    hosts:
      ep1: &plain "MAXJOBRETIREMENTTIME = 3600\nALLOW_READ = a.example.org, b.example.org\n"
      ep2: *plain
      ep3: "MaxJobRetirementTime = (60 * 60)\nALLOW_READ = B.Example.org a.example.org\n"
  - title: each host has its own name and serial number, and all name one of them
    hosts:
      ep1: "EXECUTE = /scratch/ep1\nSERIAL = 17\nFILE_SERVER = ep1.example.org\n"
      ep2: "EXECUTE = /scratch/ep2\nSERIAL = 23\nFILE_SERVER = ep1.example.org\n"
      ep3: "EXECUTE = /scratch/ep3\nSERIAL = 42\nFILE_SERVER = ep1.example.org\n"
  - title: a tie, which an unread host does not break
    hosts: {ep1: "", ep2: "", ep3: "START = False\n", ep4: "START = False\n", ep5: {unread: true}}
    not_evaluated: true
  - title: a worker gains a schedd
    hosts:
      ap: ""
      ep1: &worker {groups: [workers]}
      ep2: *worker
      ep3: {groups: [workers], config: "DAEMON_LIST = $(DAEMON_LIST) SCHEDD\n"}
    fires: {hosts: [ep3], knob: DAEMON_LIST, at: "50-site.conf:1", severity: warning, count: 1}
  - title: a worker gains a schedd, and the servers share a group
    hosts:
      cm: {groups: [servers]}
      ap: {groups: [servers]}
      ep1: *worker
      ep2: *worker
      ep3: {groups: [workers], config: "DAEMON_LIST = $(DAEMON_LIST) SCHEDD\n"}
    fires: {hosts: [ep3], knob: DAEMON_LIST, at: "50-site.conf:1", severity: warning, count: 1}
  - title: the pool's only schedd runs on a worker
    hosts:
      ep1: *worker
      ep2: *worker
      ep3: {groups: [workers], config: "DAEMON_LIST = $(DAEMON_LIST) SCHEDD\n"}
  - title: the different host is in a group of its own
    hosts: {ep1: "", ep2: "", ep3: {groups: [gpu], config: "START = RequestGpus > 0\n"}}
