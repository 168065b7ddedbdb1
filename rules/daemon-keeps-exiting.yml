family: queue
severity: error
summary: A daemon fails again and again, and the master keeps restarting it
why: >
  MasterLog has three or more failures of one daemon since the master's last start or reconfig, and they have not
  stopped. The finding quotes the last, and the daemon's fatal error if it gave one. A daemon that is down just now is
  reported by `daemon-not-advertised`, with the same quotation.
fix: Remove the cause that the quoted lines give. After a signal, look for a core file in LOG and for the kernel's OOM killer.
versions: all
evidence: [src/condor_master.V6/masterDaemon.cpp]
examples:
  - title: the startd crashes every ten minutes
    hosts:
      ep:
        live:
          MASTER:
            log: &crashes
              - 01/15/27 07:35:00 The STARTD (pid 21) died due to signal 11 (Segmentation fault)
              - 01/15/27 07:45:00 The STARTD (pid 22) died due to signal 11 (Segmentation fault)
              - 01/15/27 07:55:00 The STARTD (pid 23) exited with status 4
    fires: {hosts: [ep], knob: null, at: null}
  - title: it has now been up for an hour
    hosts: {ep: {live: {MASTER: {log: *crashes}, system: {clock: 1800003600}}}}
  - title: restarts that an administrator asked for
    hosts:
      ep:
        live:
          MASTER:
            log:
              - 01/15/27 07:57:00 The STARTD (pid 21) exited with status 0
              - 01/15/27 07:58:00 The STARTD (pid 22) exited with status 0
              - 01/15/27 07:59:00 The STARTD (pid 23) exited with status 0
