family: syntax
severity: error
summary: A macro function cannot work with its argument
why: >
  `$INT`, `$REAL`, `$RANDOM_INTEGER`, `$CHOICE` and the like end the process when an argument is unusable.
  That happens at the look-up, so a daemon can run for a long time before it exits.

  Only the knob with the function is reported, not those that use it.
fix: "Give the function a number, or the name of a macro that holds one."
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: "$INT of text, used by another knob"
    hosts:
      ep: |
        SIZE = large
        HALF = $INT(SIZE)
        RESERVED_MEMORY = $(HALF)
    fires: {hosts: [ep], knob: HALF, at: "50-site.conf:2:8", says: SIZE is large}
  - title: a random range the wrong way round
    hosts:
      ep: |
        UPDATE_INTERVAL = $RANDOM_INTEGER(400, 200)
    fires: {hosts: [ep], knob: UPDATE_INTERVAL, at: "50-site.conf:1:19"}
  - title: "$INT of arithmetic"
    hosts:
      ep: |
        SIZE = 4096 / 2
        RESERVED_MEMORY = $INT(SIZE)
  - title: a transform, whose macros get their values from each job
    hosts:
      ap: |
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Threads
        JOB_TRANSFORM_Threads @=end
          EVALMACRO threads RequestCpus * 2
          SET Threads $INT(threads)
        @end
