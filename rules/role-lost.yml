family: topology
severity: error
summary: A proposed change takes a daemon, the central manager or all security from a host
why: >
  Deleting or emptying a role file leaves a configuration that is valid, so no other rule objects. At the next
  reconfig the master stops the daemons that are no longer listed, or the host forgets its pool, or it falls
  back to HTCondor's default security.

  Only `plan` and the Ansible role run this rule, since it compares a host with itself before the change.
  Settings that move to another file are no loss.
fix: Keep the file, or move its settings. If the loss is meant, waive role-lost for these hosts or ignore it for this run.
versions: all
evidence: [src/condor_master.V6/master.cpp]
examples:
  - title: the file that made a host a submit host is emptied
    hosts:
      ep: {earlier: "use ROLE : Submit\n", config: ""}
    fires: {hosts: [ep], knob: DAEMON_LIST, at: null, says: schedd would stop}
  - title: the only file with security settings is emptied
    hosts:
      ep: {bare: true, earlier: "SEC_DEFAULT_AUTHENTICATION = REQUIRED\n", config: ""}
    fires: {hosts: [ep], knob: SEC_DEFAULT_AUTHENTICATION, at: null}
    also: [changed-since]
  - title: the only file that names the central manager is emptied
    hosts:
      ep: {bare: true, earlier: "CONDOR_HOST = cm.example.org\n", config: ""}
    fires: {hosts: [ep], knob: CONDOR_HOST, at: null}
    also: [changed-since]
  - title: the same role, written another way
    hosts:
      ep: {earlier: "use ROLE : Submit\n", config: "DAEMON_LIST = $(DAEMON_LIST) SCHEDD\n"}
