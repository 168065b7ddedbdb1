family: syntax
severity: error
summary: "A line looks like an assignment, and does something else"
why: >
  HTCondor accepts these without a word. `A += 1` replaces the value before 25.11. `A B = 1` sets A. `use
  ROLE = Execute` applies no template. `else if` is a plain else. Two assignments on one line, as a template
  can write them, give the first a wrong value and leave the second unset. `A : 1` works, but is obsolete,
  and is a warning. So are `include = FILE`, and `ROLE = Execute` where nothing uses the macro and the host lacks that role.

  Values that consist of `key=value` pairs, and `@=` blocks, are left alone.
fix: "Write one NAME = value on each line."
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: "+= before 25.11"
    hosts:
      ep: |
        DAEMON_LIST += KBDD
    fires: {hosts: [ep], knob: DAEMON_LIST, at: "50-site.conf:1:1", says: "$(DAEMON_LIST) KBDD"}
  - title: a space in a name
    hosts:
      ep: |
        NUM CPUS = 4
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1:1"}
  - title: use with an equals sign
    hosts:
      ep: |
        use FEATURE = GPUs
    fires: {hosts: [ep], knob: null, at: "50-site.conf:1:1", says: "use FEATURE : GPUs"}
  - title: the obsolete colon
    hosts:
      ep: |
        NUM_CPUS : 4
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1:1", severity: warning}
  - title: two lines joined
    hosts:
      ep: |
        Room = "b2"HasScratch = True
        STARTD_ATTRS = Room HasScratch
    fires: {hosts: [ep], knob: HasScratch, at: "50-site.conf:1:12"}
  - title: else if
    hosts:
      ep: |
        if defined BIG
          NUM_CPUS = 8
        else if defined SMALL
          NUM_CPUS = 2
        endif
    fires: {hosts: [ep], knob: null, at: "50-site.conf:3:1", says: elif}
  - title: "+= from 25.11"
    hosts:
      ep:
        version: "25.11.0"
        config: |
          DAEMON_LIST += KBDD
  - title: pairs inside a value
    hosts:
      ep: |
        SLOT_TYPE_1 = cpus = 1, MEMORY = 1024
        STARTER_JOB_ENVIRONMENT = "NUM_CPUS = 1"
        MASTER_ENVIRONMENT = A=1 NUM_CPUS=2
    also: [invalid-value, invalid-value, slot-type-ignored]
  - title: a role is set as a macro
    hosts: {cm: "ROLE = Submit\nuse ROLE : CentralManager\n"}
    fires: {hosts: [cm], knob: ROLE, at: "50-site.conf:1", says: "use ROLE : Submit", severity: warning}
  - title: an include with an equals sign
    hosts: {ep: "include = /etc/condor/site.conf\n"}
    fires: {hosts: [ep], knob: include, at: "50-site.conf:1", severity: warning}
  - title: a label that says what the host is, and a macro that is used
    hosts: {ep: "ROLE = Execute\nPOLICY = Desktop\nCONDOR_ADMIN = $(POLICY)@example.org\n"}
