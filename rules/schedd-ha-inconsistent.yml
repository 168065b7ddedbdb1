family: topology
severity: error
summary: The hosts of a highly available schedd lack one name, lock or spool
why: >
  The hosts that list a schedd in MASTER_HA_LIST take turns at one queue. They need the same lock, so that only
  one runs it, the same spool, and the same SCHEDD_NAME. HTCondor adds the host's name to a name without an @.
fix: Give the hosts one shared file with SCHEDD_NAME, SPOOL and HA_LOCK_URL.
versions: all
evidence: [src/condor_master.V6/masterDaemon.cpp, src/condor_utils/get_daemon_name.cpp]
examples:
  - title: a name without an @
    hosts:
      ap1: "SCHEDD_NAME = queue\nMASTER_HA_LIST = SCHEDD\nSPOOL = /nfs/q\nHA_LOCK_URL = file:/nfs/q\n"
      ap2: "SCHEDD_NAME = queue\nMASTER_HA_LIST = SCHEDD\nSPOOL = /nfs/q\nHA_LOCK_URL = file:/nfs/q\n"
    fires: {hosts: [ap1, ap2], knob: SCHEDD_NAME, at: "50-site.conf:1"}
  - title: no lock
    hosts: {ap: "SCHEDD_NAME = queue@\nMASTER_HA_LIST = SCHEDD\n"}
    fires: {hosts: [ap], knob: HA_LOCK_URL, at: null}
  - title: different spools
    hosts:
      ap1: "SCHEDD_NAME = queue@\nMASTER_HA_LIST = SCHEDD\nSPOOL = /nfs/q\nHA_LOCK_URL = file:/nfs/q\n"
      ap2: "SCHEDD_NAME = queue@\nMASTER_HA_LIST = SCHEDD\nSPOOL = /srv/q\nHA_LOCK_URL = file:/nfs/q\n"
    fires: {hosts: [ap1, ap2], knob: SPOOL, at: "50-site.conf:3"}
  - title: a lock each
    hosts:
      ap1: "SCHEDD_NAME = queue@\nMASTER_HA_LIST = SCHEDD\nHA_LOCK_URL = file:/nfs/$(HOSTNAME)\n"
      ap2: "SCHEDD_NAME = queue@\nMASTER_HA_LIST = SCHEDD\nHA_LOCK_URL = file:/nfs/$(HOSTNAME)\n"
    fires: {hosts: [ap1, ap2], knob: HA_LOCK_URL, at: "50-site.conf:3"}
  - title: one queue on two hosts, and another beside it
    hosts:
      ap1: "SCHEDD_NAME = queue@\nMASTER_HA_LIST = SCHEDD\nSPOOL = /nfs/q\nHA_LOCK_URL = file:/nfs/q\n"
      ap2: "SCHEDD_NAME = queue@\nMASTER_HA_LIST = SCHEDD\nSPOOL = /nfs/q/\nHA_SCHEDD_LOCK_URL = file:/nfs/q\n"
      ap3: "SCHEDD_NAME = other@\nMASTER_HA_LIST = SCHEDD\nSPOOL = /nfs/o\nHA_LOCK_URL = file:/nfs/o\n"
