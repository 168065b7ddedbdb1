family: syntax
severity: warning
summary: "A macro is named without $( )"
why: >
  In an expression a bare name is a ClassAd attribute, not a macro. Unless a list such as `STARTD_ATTRS`
  advertises it, it is undefined. `$NAME` without parentheses stays as text. It is an error where a boolean,
  number or expression is then unreadable.

  Names that any host of the pool advertises, standard attributes, and the variables of a program's command
  line are left alone.
fix: "Write $(NAME)."
versions: all
evidence: [src/condor_utils/config.cpp, src/condor_utils/condor_config.cpp]
examples:
  - title: a bare macro in a policy
    hosts:
      ap: |
        MAX_HOURS = 48
        SYSTEM_PERIODIC_HOLD = RemoteWallClockTime > MAX_HOURS * 3600
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:2:46", says: "$(MAX_HOURS)"}
  - title: one of HTCondor's macros in a number
    hosts:
      ep: |
        NUM_CPUS = DETECTED_CPUS - 1
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1:12", severity: error}
  - title: the shell's form
    hosts:
      ep: |
        EXECUTE = $LOCAL_DIR/execute
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1:11"}
  - title: "an advertised macro, and a program's variable"
    hosts:
      ep: |
        HasScratch = True
        STARTD_ATTRS = HasScratch
        START = HasScratch
        STARTD_CRON_DISK_ARGS = $HOSTNAME
  - title: in a transform
    hosts:
      ap: |
        SITE_MEMORY = 2048
        JOB_TRANSFORM_NAMES = Memory
        JOB_TRANSFORM_Memory = DEFAULT SiteMemory SITE_MEMORY
    fires: {hosts: [ap], knob: JOB_TRANSFORM_Memory, at: "50-site.conf:3:43", says: $(SITE_MEMORY)}
