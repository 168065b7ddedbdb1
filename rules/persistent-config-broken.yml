family: sources
severity: error
summary: Persistent configuration is on, and daemons cannot use it
why: >
  With `ENABLE_PERSISTENT_CONFIG`, a daemon exits unless `PERSISTENT_CONFIG_DIR` or `<SUBSYS>_CONFIG` is set, and
  unless each file there belongs to the account that starts it. Tools are not affected by the missing folder, so
  `condor_config_val` looks healthy.
fix: Set PERSISTENT_CONFIG_DIR to a local folder that root owns.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: no folder
    hosts:
      ep: "ENABLE_PERSISTENT_CONFIG = True\n"
    fires: {hosts: [ep], knob: ENABLE_PERSISTENT_CONFIG, at: "50-site.conf:1"}
  - title: a file there belongs to another account
    hosts:
      ep:
        config: "ENABLE_PERSISTENT_CONFIG = True\nPERSISTENT_CONFIG_DIR = /var/lib/condor/set\n"
        live: {files: {/var/lib/condor/set/.config.STARTD: {uid: 64, owner: condor}}}
    fires: {hosts: [ep], knob: PERSISTENT_CONFIG_DIR, at: .config.STARTD}
  - title: a folder is set
    hosts:
      ep: {config: "ENABLE_PERSISTENT_CONFIG = True\nPERSISTENT_CONFIG_DIR = /var/lib/condor/set\n", live: {}}
