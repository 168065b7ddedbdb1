family: syntax
severity: error
summary: Macros refer to each other in a loop
why: >
  HTCondor loads such a configuration, and then never returns from the look-up of any macro in the loop, or
  of a knob that uses one. The daemon or tool hangs.

  A macro that names itself is no loop: it takes the value that it had before that line.
fix: "Break the loop: give one of these macros a value that does not use the others."
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: "two macros that use each other, and a knob that uses them"
    hosts:
      ep: |
        BIG = $(SMALL) * 2
        SMALL = $(BIG) / 2
        START = Memory > $(BIG)
    fires: {hosts: [ep], knob: SMALL, at: "50-site.conf:1:9", says: BIG -> SMALL -> BIG}
  - title: a loop through one of HTCondor's defaults
    hosts:
      ep: |
        LOCAL_DIR = $(LOG)/..
    fires: {hosts: [ep], knob: LOCAL_DIR, at: "50-site.conf:1"}
  - title: a loop in a configuration that does not load
    hosts:
      ep: |
        A = $(B)
        B = $(A)
        START True
    fires: {hosts: [ep], knob: A, at: "50-site.conf:1"}
    also: [config-parse-error]
  - title: a macro that extends itself
    hosts:
      ep: |
        START = Memory > 1
        START = $(START) && Cpus > 0
        STARTD.START = $(START) && Disk > 0
