family: sources
severity: error
summary: An account other than root can change the configuration of a root master
why: >
  Whoever can write a config file, its folder or a program that it runs can make the master run anything as root.
  It is a warning when that is only the `condor` account. Personal pools and Windows hosts are not judged.
fix: Give the files to root, with mode 0644, and 0755 for folders and programs.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: a file that everyone can write
    hosts:
      ep: {live: {files: {config.d/50-site.conf: {mode: "666"}}}}
    fires: {hosts: [ep], knob: null, at: 50-site.conf, says: every account}
  - title: a user owns a program that the configuration runs
    hosts:
      ep:
        config: "include command : $(CONFIG_ROOT)/cpus.sh\n"
        files: {cpus.sh: "#!/bin/sh\necho NUM_CPUS = 2\n"}
        live: {files: {cpus.sh: {uid: 1000, owner: alice}}}
    fires: {hosts: [ep], knob: null, at: cpus.sh, says: alice}
    also: [config-from-program]
  - title: the condor account owns the folder
    hosts:
      ep: {live: {files: {config.d: {uid: 64, owner: condor}}}}
    fires: {hosts: [ep], knob: null, at: config.d, severity: warning}
  - title: a personal pool
    hosts:
      ep: {live: {MASTER: {running: {REAL_UID: "1000"}}, files: {config.d: {uid: 1000, owner: alice}}}}
