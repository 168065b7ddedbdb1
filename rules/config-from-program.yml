family: sources
severity: warning
summary: A program prints part of the configuration
why: >
  HTCondor runs such a program at every read: when a daemon starts or reconfigures, for each shadow and starter,
  and for each tool. If its output changes, a long-running daemon and a new `condor_submit` disagree though no
  file changed. The finding lists the knobs that the program supplies, and first those on which hosts must agree.

  The forms are `LOCAL_CONFIG_FILE = program |`, `include : program |`, `include command : program` and
  `include command into FILE : program`. Once FILE exists, `condor_config_val -config` shows the last as a plain
  file. An include in a branch that is not taken is not reported. Under `lint`, which cannot see the output, it is info.
fix: Have the program write a file from cron or configuration management, and run condor_reconfig after it.
versions: all
evidence: [src/condor_utils/config.cpp, src/condor_utils/condor_config.cpp, src/condor_tools/config_val.cpp]
examples:
  - title: a piped local file decides the credd's name through a macro
    hosts:
      ep:
        config: |
          LOCAL_CONFIG_FILE = $(CONFIG_ROOT)/site.sh |
          CREDD_HOST = $(SITE_MANAGER)
        files: {site.sh: "#!/bin/sh\necho SITE_MANAGER = cm.example.org\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: Hosts must agree on CREDD_HOST}
  - title: an included command
    hosts:
      ep:
        config: "include command : $(CONFIG_ROOT)/cpus.sh all\n"
        files: {cpus.sh: "#!/bin/sh\necho NUM_CPUS = 2\n"}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1", says: It supplies NUM_CPUS}
  - title: an include that ends in a bar
    hosts:
      ep:
        config: "include : $(CONFIG_ROOT)/cpus.sh |\n"
        files: {cpus.sh: "#!/bin/sh\necho NUM_CPUS = 2\n"}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1"}
  - title: a cached command, which HTCondor lists as a plain file
    hosts:
      ep:
        config: "include command into $(CONFIG_ROOT)/cpus.cache : $(CONFIG_ROOT)/cpus.sh\n"
        files: {cpus.sh: "#!/bin/sh\necho NUM_CPUS = 2\n", cpus.cache: "NUM_CPUS = 4\n"}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1", says: cached}
  - title: a cached command on its first run
    hosts:
      ep:
        config: "include command into $(CONFIG_ROOT)/cpus.cache : $(CONFIG_ROOT)/cpus.sh\n"
        files: {cpus.sh: "#!/bin/sh\necho NUM_CPUS = 2\n"}
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1", says: cached}
  - title: a bar in an ordinary value, and commands in a branch that is not taken
    hosts:
      ep: |
        START = Owner == "alice" || Owner == "bob"
        if defined SITE_INVENTORY
          include command : /usr/local/bin/inventory
          include command into /var/cache/inventory : /usr/local/bin/inventory
        endif
