family: sources
severity: warning
summary: A value comes from outside the config files, and overrides them
why: >
  `_CONDOR_` variables in a daemon's environment, `condor_config_val -set` and `-rset` all beat the files, so edits
  there do nothing. A variable for a knob that no file sets is quiet, since containers are configured so. The rule
  also fires when the collecting account's `~/.condor/user_config` changes what condorlint reads.
fix: Move the value to a config file, then remove it with condor_config_val -unset or -runset.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: the service's environment overrides a file
    hosts:
      ep: {config: "START = True\n", live: {STARTD: {running: {START: {raw: "False", from: <Environment>}}}}}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1", says: _CONDOR_START}
  - title: a runtime setting
    hosts:
      ep: {live: {STARTD: {running: {START: {raw: "False", from: <runtime>}}}}}
    fires: {hosts: [ep], knob: START, at: null, says: next restart}
  - title: a persistent setting
    hosts:
      ep:
        config: "ENABLE_PERSISTENT_CONFIG = True\nPERSISTENT_CONFIG_DIR = $(CONFIG_ROOT)/set\nSTART = True\n"
        files:
          set/.config.STARTD: "RUNTIME_CONFIG_ADMIN = start\n"
          set/.config.STARTD.start: "START = False\n"
        live: {}
    fires: {hosts: [ep], knob: START, at: ".config.STARTD.start:1", says: persistent}
  - title: a container that is configured by its environment
    hosts:
      ep: {live: {STARTD: {running: {START: {raw: "False", from: <Environment>}}}}}
  - title: the collecting account's own file
    hosts:
      ep: &personal
        config: "include : $(CONFIG_ROOT)/.condor/user_config\n"
        files: {.condor/user_config: "START = False\n"}
    fires: {hosts: [ep], knob: START, at: "user_config:1", says: collecting account}
  - title: the daemons of a personal pool read that file too
    hosts:
      ep: {<<: *personal, live: {MASTER: {running: {REAL_UID: "1000"}}}}
