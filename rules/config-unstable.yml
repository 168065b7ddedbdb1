family: sources
severity: warning
summary: A value changes from one read of the configuration to the next
why: >
  Every daemon and tool reads the configuration for itself. A value that differs between two reads in a row, or a
  knob on which hosts must agree that uses `$RANDOM_CHOICE`, `$RANDOM_INTEGER` or `$ENV`, gives processes on one
  host different answers. Random jitter in an interval is intended, and is not reported.

  A random `COLLECTOR_HOST` is info, since a tree of collectors needs it. So is `$ENV` with a default, or under `lint`.
fix: Give the knob one fixed value.
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: a program prints a new value each time
    hosts:
      ep:
        config: "include command : $(CONFIG_ROOT)/name.sh\n"
        files: {name.sh: "#!/bin/sh\necho STARTD_NAME = run$$\n"}
    fires: {hosts: [ep], knob: STARTD_NAME, at: null}
    also: [config-from-program]
  - title: the domain comes from the environment, through a macro
    hosts:
      ep: |
        SITE = $ENV(SITE_DOMAIN)
        UID_DOMAIN = $(SITE)
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1:8"}
  - title: jitter in an interval
    hosts:
      ep: "UPDATE_INTERVAL = $RANDOM_INTEGER(270, 330)\nSEC_DEFAULT_SESSION_DURATION = $RANDOM_INTEGER(80000, 90000)\n"
  - title: hosts are spread over a tree of collectors
    hosts:
      ep: "COLLECTOR_HOST = $(CONDOR_HOST)?sock=collector$RANDOM_INTEGER(1,2)\n"
    fires: {hosts: [ep], knob: COLLECTOR_HOST, at: "50-site.conf:1", severity: info}
  - title: a container's setting, with a default
    hosts:
      ep: "CONDOR_HOST = $ENV(POOL_MANAGER:cm.example.org)\n"
    fires: {hosts: [ep], knob: CONDOR_HOST, at: "50-site.conf:1", severity: info}
