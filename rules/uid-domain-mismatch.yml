family: identity
severity: warning
summary: Submit and execute hosts have different UID domains
why: >
  A Unix execute host runs a job as its owner only if both hosts have the same `UID_DOMAIN`, in any letter case.
  Otherwise the job still matches, and runs as `nobody` or a slot user. `TRUST_UID_DOMAIN` and `SOFT_UID_DOMAIN`
  do not change that. With one `FILESYSTEM_DOMAIN` it is an error: the job then works in the owner's folder and
  is held for lack of permission.

  A pool that transfers files, and has slot users or leaves the knob at its default, is only noted. So is a pilot
  that keeps the default: a startd that calls itself a glidein, or sets `STARTD_NOCLAIM_SHUTDOWN`. Hosts that
  never run jobs as the owner are left out. Windows does not choose the account by this knob, but a value set
  differently there is reported for its effect on authentication.
fix: Use one value wherever the accounts are the same. TRUST_DOMAIN defaults to it, so pin that first.
versions: all
evidence: [src/condor_starter.V6.1/jic_shadow.cpp, src/condor_utils/condor_config.cpp]
examples:
  - title: a typing error on one execute host
    hosts:
      ap: ""
      ep1: ""
      ep2: "UID_DOMAIN = exmaple.org\nTRUST_UID_DOMAIN = True\n"
    fires: {hosts: [ep2], knob: UID_DOMAIN, at: "50-site.conf:1", says: as nobody}
  - title: the same with a shared file system
    hosts:
      ap: "FILESYSTEM_DOMAIN = example.org\n"
      ep: "FILESYSTEM_DOMAIN = example.org\nUID_DOMAIN = exmaple.org\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:2", severity: error, says: held}
  - title: the submit host is the odd one out
    hosts:
      cm: ""
      ap: "UID_DOMAIN = exmaple.org\n"
      ep: ""
    fires: {hosts: [ap], knob: UID_DOMAIN, at: "50-site.conf:1"}
  - title: every host keeps the default
    hosts:
      ap: &default "UID_DOMAIN = $(FULL_HOSTNAME)\n"
      ep1: *default
      ep2: "UID_DOMAIN =\n"
    fires: {hosts: [ep1, ep2], knob: UID_DOMAIN, at: null, severity: info}
  - title: a pilot
    hosts:
      ap: ""
      ep: "UID_DOMAIN = $(FULL_HOSTNAME)\nSTARTD_NOCLAIM_SHUTDOWN = 1200\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1", severity: info}
  - title: the same on a host that stays
    hosts:
      ap: ""
      ep: "UID_DOMAIN = $(FULL_HOSTNAME)\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1", severity: warning}
  - title: another domain, with slot users
    hosts:
      ap: ""
      ep: "UID_DOMAIN = lab.example.org\nSLOT1_USER = slot1\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1", severity: info}
    also: [slot-user-invalid]
  - title: a Windows execute host sets another value
    hosts:
      ap: ""
      ep: {os: windows, config: "UID_DOMAIN = EXAMPLE\n"}
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1", says: TRUST_DOMAIN}
  - title: letter case is ignored
    hosts:
      ap: ""
      ep: "UID_DOMAIN = Example.ORG\n"
  - title: hosts that never run jobs as the owner
    hosts:
      ap: ""
      ep1: "UID_DOMAIN = lab.example.org\nSTARTER_ALLOW_RUNAS_OWNER = False\n"
      ep2: {config: "UID_DOMAIN = lab.example.org\n", live: {STARTD: {running: {REAL_UID: 1000}}}}
  - title: the submit host did not answer
    not_evaluated: true
    hosts:
      ap: {unread: true}
      ep: "UID_DOMAIN = exmaple.org\n"
  - title: quotes and wildcards are reported as that
    hosts:
      ap: ""
      ep1: "UID_DOMAIN = \"example.org\"\n"
      ep2: "UID_DOMAIN = *\n"
    also: [misplaced-quotes, uid-domain-wildcard]
