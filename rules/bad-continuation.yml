family: syntax
severity: error
summary: A backslash at the end of a line swallows the next line
why: >
  A final backslash always continues the line, also at the end of a Windows folder and with spaces after it.
  The next assignment becomes part of the value. If a comment follows, its last character joins the value,
  and the value ends there.

  A commented-out line that keeps its own backslash does no harm.
fix: "Remove the backslash, or write the value as an @= block."
versions: all
evidence: [src/condor_utils/config.cpp]
examples:
  - title: a Windows folder
    hosts:
      ep: |
        EXECUTE = D:\execute\
        NUM_CPUS = 4
    fires: {hosts: [ep], knob: NUM_CPUS, at: "50-site.conf:1:21"}
  - title: a comment in place of a list's last member
    hosts:
      ap: |
        FLOCK_TO = a.example.org, \
        #  b.example.org
    fires: {hosts: [ap], knob: FLOCK_TO, at: "50-site.conf:1:27", says: last character}
  - title: "a commented-out member, and the pairs of a slot type"
    hosts:
      ep: |
        FLOCK_TO = a.example.org, \
        #  b.example.org, \
          c.example.org
        SLOT_TYPE_1 = cpus = 1, \
          MEMORY = 1024
    also: [slot-type-ignored]
  - title: the pairs of registry keys
    hosts:
      ep: |
        STARTD_PUBLISH_WINREG = Perl = HKLM\Software\Perl\BinDir; \
          BytesAvail = HKPD\Memory\Available Bytes
