family: sources
severity: error
summary: HTCondor cannot load the configuration
why: >
  One bad line makes HTCondor refuse the whole configuration. Tools fail at once. Running daemons carry on
  until their next reconfig, and then exit.

  The usual causes are a line without `=`, an unknown `use` template, a missing `endif`, an unclosed `@=`
  block, an `if` that compares two values, a byte-order mark and a UTF-16 file.
fix: Correct the line.
versions: all
evidence: [src/condor_utils/config.cpp, src/condor_utils/condor_config.cpp]
examples:
  - title: a line without an operator
    hosts:
      ep: |
        NUM_CPUS = 4
        START True
    fires: {hosts: [ep], knob: null, at: "50-site.conf:2", says: Correct the line.}
  - title: a misspelt template
    hosts:
      ep: "use ROLE : Excute\n"
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1", says: "`use ROLE : Execute`"}
  - title: a byte-order mark, as Windows PowerShell 5.1 writes it
    hosts:
      ep: {encoding: utf-8-sig, config: "NUM_CPUS = 4\n"}
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1", says: Save the file as ASCII}
  - title: a file that is no configuration
    hosts:
      ep: |
        #!/bin/sh
        echo "NUM_CPUS = $(nproc)"
        exit 0
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1", says: it looks like a script}
  - title: CRLF line ends and a section heading are accepted
    hosts:
      ep: "[HTCONDOR]\r\nNUM_CPUS = 4\r\n"
  - title: a look-alike character in a name is reported as that
    hosts:
      ep: "NUM_CPUS\u00a0= 4\n"
    also: [non-ascii-character]
  - title: a look-alike character on a later line does not explain it
    hosts:
      ep: "no operator here\nNUM_CPUS\u00a0= 4\n"
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1"}
    also: [non-ascii-character]
  - title: a transform that is never closed
    hosts:
      ap: |
        JOB_TRANSFORM_Tag @=end
          REQUIREMENTS WantTag =?= True
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Tag, at: "50-site.conf:1"}
  - title: a line that lost its backslash
    hosts:
      ep: |
        START = (KeyboardIdle > 600) &&
          (LoadAvg < 0.3)
    fires: {hosts: [ep], knob: START, at: "50-site.conf:2"}
