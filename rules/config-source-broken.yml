family: sources
severity: error
summary: A file or folder that the configuration names cannot be read
why: >
  A missing include, or a missing `LOCAL_CONFIG_FILE` entry while `REQUIRE_LOCAL_CONFIG_FILE` is true, stops every
  daemon and tool. So does a list that mixes files and a command. A missing `LOCAL_CONFIG_DIR` is skipped in silence
  (a warning), and a missing optional file is info. On an access point, ordinary users must be able to read every
  source too. HTCondor ends a line at a NUL byte, so it may take a UTF-16 file for an empty one.

  `include ifexist` is quiet, and so is the optional `condor_config.local` that packages name.
fix: Correct the path, create the file, or repair the program.
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: a required local file is missing
    hosts:
      ep: {files: {condor_config: "LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/ep.local\n"}}
    fires: {hosts: [ep], knob: LOCAL_CONFIG_FILE, at: "condor_config:1"}
  - title: an included file is missing
    hosts:
      ep: "include : $(CONFIG_ROOT)/gpus.conf\n"
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1"}
  - title: a list that mixes a file and a command
    hosts:
      ep: "LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/ep.local, /bin/true |\n"
    fires: {hosts: [ep], knob: LOCAL_CONFIG_FILE, at: "50-site.conf:1", says: mixes files and a command}
  - title: a piped program fails
    hosts:
      ep: {config: "LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/site.sh |\n", files: {site.sh: "#!/bin/sh\nexit 3\n"}}
    fires: {hosts: [ep], knob: LOCAL_CONFIG_FILE, at: "50-site.conf:1", says: program}
  - title: a NUL byte makes the next setting part of a comment
    hosts:
      ep: "# limits\0\nNUM_CPUS = 4\n"
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1", says: NUL byte}
  - title: a misspelt folder
    hosts:
      ep: "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/confg.d\n"
    fires: {hosts: [ep], knob: LOCAL_CONFIG_DIR, at: "50-site.conf:1", severity: warning}
  - title: an optional file is missing
    hosts:
      ep: "REQUIRE_LOCAL_CONFIG_FILE = false\nLOCAL_CONFIG_FILE = $(CONFIG_ROOT)/ep.local\n"
    fires: {hosts: [ep], knob: LOCAL_CONFIG_FILE, at: "50-site.conf:2", severity: info}
  - title: users of an access point cannot read a file
    hosts:
      ap: {config: "MAX_JOBS_RUNNING = 100\n", live: {files: {config.d/50-site.conf: {mode: "600"}}}}
    fires: {hosts: [ap], knob: null, at: 50-site.conf}
  - title: a package's optional file, and an optional include
    live: true
    hosts:
      ap: |
        REQUIRE_LOCAL_CONFIG_FILE = false
        LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/condor_config.local
        include ifexist : $(CONFIG_ROOT)/gpus.conf
