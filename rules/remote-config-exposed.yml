family: security
severity: error
summary: Ordinary or unknown users can change powerful settings remotely
why: >
  With `ENABLE_RUNTIME_CONFIG` or `ENABLE_PERSISTENT_CONFIG`, `SETTABLE_ATTRS_<LEVEL>` says what
  `condor_config_val -set` may change. Whoever can set a security knob or a program's path can run code as
  the daemons do. The rule fires when such a list is at `READ` or `WRITE`, or at a level that allows any
  user from a wildcard of hosts. A short list of policy knobs is fine.
fix: List the few knobs that are needed, in SETTABLE_ATTRS_CONFIG only.
versions: all
evidence: [src/condor_daemon_core.V6/daemon_core.cpp]
examples:
  - title: everyone who can submit can set anything
    hosts: {ep: "ENABLE_RUNTIME_CONFIG = True\nSETTABLE_ATTRS_WRITE = *\n"}
    fires: {hosts: [ep], knob: SETTABLE_ATTRS_WRITE, at: "50-site.conf:2"}
  - title: a program path, for any user of a domain's hosts
    hosts:
      ep: |
        ENABLE_RUNTIME_CONFIG = True
        ALLOW_CONFIG = *.example.org
        SETTABLE_ATTRS_CONFIG = START, USER_JOB_WRAPPER
    fires: {hosts: [ep], knob: SETTABLE_ATTRS_CONFIG, at: "50-site.conf:3:32"}
  - title: policy knobs for users, and everything for one administrator
    hosts:
      ep: |
        ENABLE_RUNTIME_CONFIG = True
        SETTABLE_ATTRS_WRITE = START, StartJobs
        SETTABLE_ATTRS_ADMINISTRATOR = *
  - title: remote configuration is off
    hosts: {ep: "SETTABLE_ATTRS_WRITE = *\n"}
