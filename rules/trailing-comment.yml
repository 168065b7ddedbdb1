family: syntax
severity: warning
summary: A comment at the end of a line has become part of the value
why: >
  `#` starts a comment only at the start of a line. Anywhere else it stays in the value: a path or domain is
  silently wrong, and each word joins a list. It is an error where it spoils a boolean, number or
  expression.

  A `#` in a string, an `@=` block, a URL, a regular expression or a program's argument is data.
fix: Move the comment to a line of its own.
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: after a domain
    hosts:
      ep: |
        FILESYSTEM_DOMAIN = example.org # shared homes
    fires: {hosts: [ep], knob: FILESYSTEM_DOMAIN, at: "50-site.conf:1:33"}
  - title: after a number
    hosts:
      ep: |
        NUM_CPUS = 4 #2 are spare
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1:14", severity: error}
  - title: in a macro that a policy uses
    hosts:
      ep: |
        IDLE = 900 # seconds
        START = KeyboardIdle > $(IDLE)
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:12", severity: error}
  - title: "data, and a branch that is not taken"
    hosts:
      ep: |
        START = Owner != "a # b"
        DOCS = https://example.org/wiki#pool
        COLLECTOR_NAME = Pool #2
        if defined OLD_POOL
          NUM_CPUS = 4 # old
        endif
