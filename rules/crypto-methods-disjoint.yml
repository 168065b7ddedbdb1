family: security
severity: error
summary: Two daemons need encryption or integrity and share no cipher
why: >
  The server picks the first cipher of its list that the client also has. Without one, a connection that
  requires encryption or integrity fails. It is only a note when both sides have AES and the server's order
  picks an older cipher. The rule is quiet where neither feature is in use.
fix: Remove the setting, or list AES on both sides.
versions: all
evidence: [src/condor_io/condor_secman.cpp]
examples:
  - title: a host has only a cipher that the collector dropped
    hosts:
      cm: "SEC_DEFAULT_CRYPTO_METHODS = AES\n"
      ap: ""
      ep: "SEC_DEFAULT_CRYPTO_METHODS = BLOWFISH\n"
    fires: {hosts: [ep], knob: SEC_DEFAULT_CRYPTO_METHODS, at: "50-site.conf:1"}
  - title: the collector prefers an old cipher
    hosts: {cm: "SEC_DEFAULT_CRYPTO_METHODS = 3DES, AES\n", ep: ""}
    fires: {hosts: [cm], knob: SEC_DEFAULT_CRYPTO_METHODS, at: "50-site.conf:1", severity: info}
  - title: the default list includes the other side's cipher
    hosts: {cm: "", ep: "SEC_DEFAULT_CRYPTO_METHODS = BLOWFISH\n"}
