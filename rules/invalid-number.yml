family: syntax
severity: error
summary: "A numeric knob is not a number, or is out of range"
why: >
  The daemon exits when it first reads the knob. Numbers take no units, quotes or thousands separators, and
  most must fit in 32 bits.

  Arithmetic and functions are fine, and so are the knobs with units of their own, such as log sizes and
  cron periods.
fix: "Give a plain number, in the unit that the knob counts in."
versions: all
evidence: [src/condor_utils/condor_config.cpp]
examples:
  - title: a unit
    hosts:
      ep: |
        UPDATE_INTERVAL = 5min
    fires: {hosts: [ep], knob: UPDATE_INTERVAL, at: "50-site.conf:1", says: without a unit}
  - title: more than 32 bits
    hosts:
      ap: |
        MAX_JOBS_RUNNING = 3000000000
    fires: {hosts: [ap], knob: MAX_JOBS_RUNNING, at: "50-site.conf:1:20", says: at most}
  - title: below the range
    hosts:
      ep: |
        MEMORY = 1024 - 4096
    fires: {hosts: [ep], knob: MEMORY, at: "50-site.conf:1:10", says: at least 0}
  - title: "arithmetic, and a log size"
    hosts:
      ep: |
        MEMORY = MIN({4 * 1024, $(DETECTED_MEMORY)})
        MAX_STARTD_LOG = 10 Mb
