family: topology
severity: error
summary: Two daemons share a queue, spool, file or name that must be their own
why: >
  Two schedds with one queue log load each other's jobs, and two startds with one execute directory delete each
  other's. Daemons with one name are taken for each other: a credd is named after CREDD_HOST, so a second one
  replaces the first one's ad. A shared log file is a warning.
fix: Give each daemon its own value, with its local name as the knob's prefix.
versions: all
evidence: [src/condor_credd/credd.cpp, src/condor_schedd.V6/schedd_main.cpp]
examples:
  - title: a second schedd has its own spool, but not its own queue log
    hosts:
      ap: |
        JOB_QUEUE_LOG = /ssd/job_queue.log
        SCHEDD2 = $(SCHEDD)
        SCHEDD2_ARGS = -local-name SCHEDD2
        SCHEDD2.SCHEDD_NAME = second
        SCHEDD2.SPOOL = /var/lib/condor/spool2
        DAEMON_LIST = $(DAEMON_LIST) SCHEDD2
    fires: {hosts: [ap], knob: JOB_QUEUE_LOG, at: "50-site.conf:1"}
  - title: two startds with one execute directory
    hosts:
      ep: |
        EXECUTE = /scratch
        STARTD2 = $(STARTD)
        STARTD2_ARGS = -local-name STARTD2
        STARTD2.STARTD_NAME = second
        DAEMON_LIST = $(DAEMON_LIST) STARTD2
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1"}
  - title: one log for two daemons
    hosts: {ep: "STARTD_LOG = $(MASTER_LOG)\n"}
    fires: {hosts: [ep], knob: STARTD_LOG, at: "50-site.conf:1", severity: warning}
  - title: a second credd
    hosts:
      cm: "CREDD_HOST = cm.example.org\nDAEMON_LIST = $(DAEMON_LIST) CREDD\n"
      ep: "CREDD_HOST = cm.example.org\nDAEMON_LIST = $(DAEMON_LIST) CREDD\n"
    fires: {hosts: [ep], knob: DAEMON_LIST, at: "50-site.conf:2"}
  - title: two access points with one schedd name
    hosts: {ap1: "SCHEDD_NAME = queue@\n", ap2: "SCHEDD_NAME = queue@\n"}
    fires: {hosts: [ap1, ap2], knob: SCHEDD_NAME, at: "50-site.conf:1"}
  - title: a second schedd whose files follow its spool
    hosts:
      ap: |
        SCHEDD2 = $(SCHEDD)
        SCHEDD2_ARGS = -local-name SCHEDD2
        SCHEDD2.SCHEDD_NAME = second
        SCHEDD2.SPOOL = /var/lib/condor/spool2
        DAEMON_LIST = $(DAEMON_LIST) SCHEDD2
  - title: one schedd name at two collectors
    hosts: {ap1: "SCHEDD_NAME = queue@\n", ap2: "SCHEDD_NAME = queue@\nSCHEDD.COLLECTOR_HOST = other.example.org\n"}
  - title: names to which each host adds its own, and logs that go to syslog
    hosts: {ap1: "SCHEDD_NAME = queue\nMASTER_LOG = SYSLOG\nSCHEDD_LOG = SYSLOG\n", ap2: "SCHEDD_NAME = queue\n"}
