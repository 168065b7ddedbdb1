family: identity
severity: warning
summary: TRUST_UID_DOMAIN is on, and almost anyone may act as a schedd
why: >
  With `TRUST_UID_DOMAIN` the execute host runs a job under whichever account, other than root, the schedd names.
  That is sound only while `DAEMON` access is kept to the pool's own daemons. The rule fires when `ALLOW_DAEMON`
  admits every user of a wildcard host, or when `CLAIMTOBE` is accepted at that level. The knob alone is no finding.
fix: Limit ALLOW_DAEMON to the daemons' own identity, such as condor@$(TRUST_DOMAIN), and do not accept CLAIMTOBE.
versions: all
evidence: [src/condor_starter.V6.1/jic_shadow.cpp, src/condor_scripts/get_htcondor]
examples:
  - title: a whole domain has DAEMON access
    hosts:
      ep: "TRUST_UID_DOMAIN = True\nALLOW_DAEMON = condor@example.org, *.example.org\n"
    fires: {hosts: [ep], knob: ALLOW_DAEMON, at: "50-site.conf:2:36"}
  - title: the daemon's name can simply be claimed, where unauthenticated-privilege is ignored
    ignore: [unauthenticated-privilege]
    hosts:
      ep: "TRUST_UID_DOMAIN = True\nSEC_DAEMON_AUTHENTICATION_METHODS = IDTOKENS, CLAIMTOBE\n"
    fires: {hosts: [ep], knob: TRUST_UID_DOMAIN, at: "50-site.conf:2:47", says: CLAIMTOBE}
  - title: only the daemons' identity, also as HTCondor's installer sets it up
    hosts:
      ep1: "TRUST_UID_DOMAIN = True\n"
      ep2: {bare: true, config: "CONDOR_HOST = cm.example.org\nuse role:get_htcondor_execute\nTRUST_UID_DOMAIN = True\n"}
  - title: jobs never run as their owner
    hosts:
      ep: "TRUST_UID_DOMAIN = True\nALLOW_DAEMON = *\nSTARTER_ALLOW_RUNAS_OWNER = False\n"
  - title: the opening itself is already reported
    hosts:
      ep: "TRUST_UID_DOMAIN = True\nSEC_DAEMON_AUTHENTICATION_METHODS = IDTOKENS, CLAIMTOBE\n"
    also: [unauthenticated-privilege]
