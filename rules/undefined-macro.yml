family: syntax
severity: warning
summary: "A value uses a macro that nothing defines, or one that is not expanded"
why: >
  An undefined `$(NAME)` expands to nothing, which leaves a hole in a path or an expression. `${NAME}`, an
  unclosed `$(` and a default with an operator in it, such as `$(X:a-b)`, stay as text. It is an error where
  a boolean, number or expression is then unreadable. Otherwise a name with `EXTRA`, `ADDITIONAL` or `OPTIONAL`
  is info, since it is left for single hosts to fill.

  A macro with a default, one of HTCondor's optional knobs, a macro that only some branch defines, and the
  bodies of transforms and routes are left alone. `lint` does not blame a fragment for a macro that another
  file may define.
fix: "Define the macro, or correct its name."
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: a misspelt macro in a path
    hosts:
      ep: |
        SCRATCH_ROOT = /scratch
        EXECUTE = $(SCRATCH_ROT)/execute
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:2:11", says: "$(SCRATCH_ROOT)"}
  - title: a hole in a policy
    hosts:
      ep: |
        START = $(SITE_POLICY) && Cpus > 0
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", severity: error}
  - title: braces
    hosts:
      ep: |
        EXECUTE = ${LOCAL_DIR}/execute
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1:11", says: "$(LOCAL_DIR)"}
  - title: no closing parenthesis
    hosts:
      ep: |
        EXECUTE = $(LOCAL_DIR/execute
    fires: {hosts: [ep], knob: EXECUTE, at: "50-site.conf:1:11"}
  - title: a default that HTCondor does not take
    hosts:
      ep: |
        FILESYSTEM_DOMAIN = $(SITE:north-campus)
    fires: {hosts: [ep], knob: FILESYSTEM_DOMAIN, at: "50-site.conf:1:21"}
  - title: "a default, an optional knob, a list's start and a transform"
    hosts:
      ep: |
        EXECUTE = $(SCRATCH:/tmp)/execute
        ALLOW_READ = * $(FLOCK_FROM)
        MINE = $(MINE) a
        JOB_TRANSFORM_Tag = SET Tag $(MY.Owner)
  - title: a place for a host's own additions
    hosts: {ep: "DAEMON_LIST = $(DAEMON_LIST) $(EXTRA_DAEMONS)\n"}
    fires: {hosts: [ep], knob: EXTRA_DAEMONS, at: "50-site.conf:1", severity: info}
