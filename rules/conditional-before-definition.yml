family: sources
severity: warning
summary: An `if` tests a macro that is only set later
why: >
  A macro in a value is expanded after all files are read, but an `if` is decided at its own line. A switch that
  is set further down, or in a later file, changes nothing. The rule fires only where the later value would have
  decided the test the other way. Supplying a default under `if ! defined` is quiet.
fix: Set the macro before the `if`.
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: the switch is in a later file
    hosts:
      ep:
        config: "if defined HAS_SCRATCH\n  EXECUTE = /scratch\nendif\n"
        files: {config.d/90-host.conf: "HAS_SCRATCH = True\n"}
    fires: {hosts: [ep], knob: HAS_SCRATCH, at: "50-site.conf:1"}
  - title: a default is changed too late, through another macro
    hosts:
      ep: |
        IS_DESKTOP = False
        BE_POLITE = $(IS_DESKTOP)
        if $(BE_POLITE)
          START = KeyboardIdle > 900
        endif
        IS_DESKTOP = True
    fires: {hosts: [ep], knob: START, at: "50-site.conf:6", says: IS_DESKTOP is only changed later}
  - title: a default under a test, and a later value that decides the same way
    hosts:
      ep: |
        if ! defined SCRATCH
          SCRATCH = /scratch
        endif
        if defined SCRATCH
          EXECUTE = $(SCRATCH)
        endif
        SCRATCH = /data
  - title: a scratch macro that is set before each test
    hosts:
      ep: |
        WANTED = True
        if $(WANTED)
          NUM_CPUS = 2
        endif
        WANTED = False
        if $(WANTED)
          MEMORY = 100
        endif
