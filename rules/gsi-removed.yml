family: security
severity: warning
summary: The configuration still uses GSI, which HTCondor has removed
why: >
  From 9.3.0 HTCondor drops `GSI` from method lists and logs warnings, and it ignores `GSI_DAEMON_*` and
  `GRIDMAP`. It is an error when a list has no other method that works between hosts, and info where
  one is left. `lint` warns where only FS is left, which serves a pool of one host. Delegating a job's X.509
  proxy still works.
fix: Move to IDTOKENS or SSL, and remove the GSI settings.
versions: 9.3.0 and later
evidence: [src/condor_io/condor_secman.cpp]
examples:
  - title: GSI beside another method
    hosts: {ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = GSI, IDTOKENS\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1:38", severity: info}
  - title: GSI alone
    hosts: {ep: "SEC_DAEMON_AUTHENTICATION_METHODS = GSI\n"}
    fires: {hosts: [ep], knob: SEC_DAEMON_AUTHENTICATION_METHODS, at: "50-site.conf:1", severity: error}
  - title: a leftover setting
    hosts: {ep: "GSI_DAEMON_DIRECTORY = /etc/grid-security\n"}
    fires: {hosts: [ep], knob: GSI_DAEMON_DIRECTORY, at: "50-site.conf:1", severity: info}
  - title: a version that has GSI, and proxy delegation on a new one
    hosts:
      ep: {version: 9.0.17, config: "SEC_DEFAULT_AUTHENTICATION_METHODS = GSI\n"}
      ap: "DELEGATE_JOB_GSI_CREDENTIALS = False\n"
    also: [version-span]
  - title: only FS is left, which does not reach another host
    hosts: {ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, GSI\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1", severity: error}
