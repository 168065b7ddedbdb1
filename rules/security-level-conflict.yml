family: security
severity: error
summary: One side requires a security feature that the other refuses
why: >
  Authentication, encryption, integrity and negotiation are each agreed from the two sides' requirements.
  `REQUIRED` against `NEVER` ends the connection. Every other combination connects, and `OPTIONAL` on both
  sides turns the feature off. Cached sessions can hide the conflict until a restart.
fix: Raise the NEVER side to OPTIONAL or more.
versions: all
evidence: [src/condor_io/condor_secman.cpp]
examples:
  - title: an execute host turns encryption off
    hosts: {cm: "", ap: "", ep: "SEC_DEFAULT_ENCRYPTION = NEVER\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_ENCRYPTION, at: "50-site.conf:1", says: client refuses encryption}
  - title: the collector refuses what all its clients require
    hosts: {cm: "SEC_DAEMON_INTEGRITY = NEVER\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: SEC_DAEMON_INTEGRITY, at: "50-site.conf:1", says: server refuses integrity}
  - title: OPTIONAL goes along with REQUIRED
    hosts: {cm: "", ap: "", ep: "SEC_DEFAULT_ENCRYPTION = OPTIONAL\n"}
  - title: the credd refuses the encryption that a Windows execute host requires
    hosts:
      cm:
        os: windows
        config: "DAEMON_LIST = $(DAEMON_LIST) CREDD\nCREDD.SEC_DAEMON_ENCRYPTION = NEVER\n"
      ep: {os: windows, config: "CREDD_HOST = cm.example.org\n"}
    fires: {hosts: [cm], knob: CREDD.SEC_DAEMON_ENCRYPTION, at: "50-site.conf:2", severity: warning}
    also: [runas-owner-not-allowed]
