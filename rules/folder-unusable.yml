family: paths
severity: error
summary: A folder for logs, locks or state is missing, or closed to the daemon that needs it
why: >
  A daemon that cannot open its log exits, also at a reconfig, and it opens the log as HTCondor's account, not as root.
  The master makes SPOOL, LOCK, RUN and a few more as it starts, if the folder above them exists; it does not make LOG
  in time. The finding says what happens, and is an error only where jobs or daemons stop. Access control lists are not
  read, so on Windows only a missing folder is found.
fix: Create the folder for HTCondor's account, or correct the path.
versions: all
evidence: [src/condor_utils/dprintf_setup.cpp, src/condor_master.V6/master.cpp]
examples:
  - title: the startd's log is in a missing folder
    hosts:
      ep: {config: "STARTD_LOG = /logs/StartLog\n", live: {files: {/logs: {kind: missing}, /logs/StartLog: {kind: missing}}}}
    fires: {hosts: [ep], knob: STARTD_LOG, at: "50-site.conf:1", says: the startd exits}
  - title: root made the log folder
    hosts: {ep: {config: "LOG = /logs\n", live: {files: {/logs: {kind: directory, mode: "755"}}}}}
    fires: {hosts: [ep], knob: LOG, at: "50-site.conf:1", says: not writable}
  - title: a spool that the master will make, and a log folder of its own
    hosts:
      ap:
        config: "SPOOL = /data/spool\nLOG = /logs\nLOCK = /logs\nJOB_QUEUE_LOG = $(SPOOL)/queue\n"
        live:
          SCHEDD: {running: {SPOOL: /var/spool/condor}}
          files:
            /data: {kind: directory, mode: "755"}
            /data/spool: {kind: missing}
            /data/spool/queue: {kind: missing}
            /logs: {kind: directory, mode: "755", owner: condor, uid: 64}
  - title: a log on the daemon's own output, as in a container
    hosts:
      ep:
        config: "LOG = /logs\nLOCK = /logs\nMASTER_LOG = /dev/stdout\n"
        live:
          files:
            /dev/stdout: {mode: "600", owner: root, uid: 0}
            /logs: {kind: directory, mode: "755", owner: condor, uid: 64}
