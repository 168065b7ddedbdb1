family: security
severity: error
summary: A host requires a security feature and turns off what it depends on
why: >
  Encryption and integrity need authentication, and all three need negotiation. A required feature also
  needs a usable method or cipher. HTCondor refuses every connection at a level whose settings break this. A
  feature that is only preferred or optional is switched off instead.
fix: Turn on the feature that the other depends on, or require neither.
versions: all
evidence: [src/condor_io/condor_secman.cpp]
examples:
  - title: reading needs no authentication, but still inherits required encryption
    hosts: {cm: "SEC_READ_AUTHENTICATION = NEVER\n"}
    fires: {hosts: [cm], knob: SEC_READ_AUTHENTICATION, at: "50-site.conf:1", says: READ level}
  - title: negotiation is off
    hosts: {ep: "SEC_DEFAULT_NEGOTIATION = NEVER\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_NEGOTIATION, at: "50-site.conf:1"}
  - title: a Linux host has only a Windows method
    hosts: {ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = NTSSPI\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1"}
  - title: the dependent features are not required
    hosts:
      cm: |
        SEC_READ_AUTHENTICATION = NEVER
        SEC_READ_ENCRYPTION = PREFERRED
        SEC_READ_INTEGRITY = OPTIONAL
