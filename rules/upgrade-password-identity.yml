family: versions
severity: warning
summary: A list knows the PASSWORD method's identity only by its old name
why: >
  Between two hosts on 23.9 or later, `PASSWORD` authenticates daemons as `condor@password`, and no longer
  as `condor_pool@` with the UID domain. Daemons then authenticate and are refused. It is a warning before
  the upgrade, with `--target-version`, and an error once two hosts have made it. `condor@*` and
  `condor_pool@*` match both names.
  A config tree does not tell its host's version, so there it is a note unless a target version is given.
fix: Add condor@password beside the condor_pool entry.
versions: 23.9.6 and later
evidence: [src/condor_io/condor_auth_passwd.cpp, src/condor_io/condor_ipverify.cpp]
examples:
  - title: a config tree, whose host may run any version
    hosts:
      cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\nALLOW_DAEMON = condor_pool@example.org\n"
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:2", severity: info}
  - title: both ends are upgraded
    live: true
    hosts:
      cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\nALLOW_DAEMON = condor_pool@example.org\n"
      ep: ""
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:2", severity: error}
    also: [auth-methods-disjoint]
  - title: before the upgrade
    target_version: "24.0"
    hosts:
      cm:
        version: 23.0.3
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\nALLOW_DAEMON = condor_pool@example.org\n"
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:2"}
  - title: lists that match the new name
    hosts:
      cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\nALLOW_DAEMON = condor_pool@example.org, condor@password\n"
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\nALLOW_DAEMON = condor_pool@*\n"
