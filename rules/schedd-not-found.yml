family: topology
severity: warning
summary: A setting names a schedd that does not exist
why: >
  Tools send jobs to the schedd that `SCHEDD_HOST` names. A schedd runs parallel jobs only on hosts whose
  `DedicatedScheduler` has its exact name, which is the full name of its host, after any `SCHEDD_NAME` and an `@`.

  The rule is quiet for a host that is not in the inventory or was not read.
fix: Use a name that `condor_status -schedd` prints.
versions: all
evidence: [src/condor_daemon_client/daemon.cpp, src/condor_schedd.V6/dedicated_scheduler.cpp]
examples:
  - title: the tools are sent to the central manager
    hosts: {cm: "", ap: "SCHEDD_HOST = $(CONDOR_HOST)\n"}
    fires: {hosts: [ap], knob: SCHEDD_HOST, at: "50-site.conf:1"}
  - title: the central manager as the dedicated scheduler
    hosts:
      cm: ""
      ap: ""
      ep: |
        DedicatedScheduler = "DedicatedScheduler@$(CONDOR_HOST)"
    fires: {hosts: [ep], knob: DedicatedScheduler, at: "50-site.conf:1", says: runs no schedd}
  - title: the short name of the submit host
    hosts:
      ap: ""
      ep: |
        DedicatedScheduler = "DedicatedScheduler@ap"
    fires: {hosts: [ep], knob: DedicatedScheduler, at: "50-site.conf:1", says: ap.example.org}
  - title: the right names, and a schedd elsewhere
    hosts:
      cm: ""
      ap: "SCHEDD_HOST = ap\n"
      ep1: |
        DedicatedScheduler = "DedicatedScheduler@ap.example.org"
      ep2: |
        DedicatedScheduler = "DedicatedScheduler@mpi.example.net"
  - title: the schedd has a name of its own
    hosts:
      ap: "SCHEDD_NAME = mpi\n"
      ep1: |
        DedicatedScheduler = "DedicatedScheduler@ap.example.org"
      ep2: |
        DedicatedScheduler = "DedicatedScheduler@mpi@ap.example.org"
    fires: {hosts: [ep1], knob: DedicatedScheduler, at: "50-site.conf:1", says: mpi@ap.example.org}
