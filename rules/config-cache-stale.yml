family: sources
severity: warning
summary: The cache of an `include command into` is older than its program
why: >
  HTCondor runs the program only while the cache file is absent. After an edit to the program, or to the file that
  includes it, the old output stays in force through every reconfig and restart.
fix: Delete the cache file and run condor_reconfig.
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: the program was edited after the cache was written
    hosts:
      ep:
        config: "include command into $(CONFIG_ROOT)/cpus.cache : $(CONFIG_ROOT)/cpus.sh\n"
        files: {cpus.sh: "#!/bin/sh\necho NUM_CPUS = 2\n", cpus.cache: "NUM_CPUS = 4\n"}
        live: {files: {cpus.sh: {modified: 1799999000}}}
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1", says: cpus.sh}
    also: [config-from-program]
  - title: the cache is the newest
    hosts:
      ep:
        config: "include command into $(CONFIG_ROOT)/cpus.cache : $(CONFIG_ROOT)/cpus.sh\n"
        files: {cpus.sh: "#!/bin/sh\necho NUM_CPUS = 2\n", cpus.cache: "NUM_CPUS = 2\n"}
        live: {files: {cpus.cache: {modified: 1799999000}}}
    also: [config-from-program]
