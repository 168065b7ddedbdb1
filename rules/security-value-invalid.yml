family: security
severity: error
summary: A security requirement, method or cipher is misspelt
why: >
  HTCondor reads only the first letter of a requirement, so `ON` and `OFF` both mean `OPTIONAL`, and a word
  such as `ALWAYS` ends the process. It drops methods and ciphers that it does not know, and ciphers in
  lower case. The finding is a warning where HTCondor carries on. `YES`, `TRUE`, `NO` and `FALSE` are
  accepted.
fix: Write REQUIRED, PREFERRED, OPTIONAL or NEVER.
versions: all
evidence: [src/condor_io/condor_secman.cpp]
examples:
  - title: a word that ends the daemon
    hosts: {ep: "SEC_DEFAULT_ENCRYPTION = ALWAYS\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_ENCRYPTION, at: "50-site.conf:1:26"}
  - title: a word that means less than it says
    hosts: {ep: "SEC_DEFAULT_ENCRYPTION = ON\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_ENCRYPTION, at: "50-site.conf:1", severity: warning, says: means OPTIONAL}
  - title: an unknown method
    hosts: {ep: "SEC_CLIENT_AUTHENTICATION_METHODS = IDTOKENS, TLS\n"}
    fires: {hosts: [ep], knob: SEC_CLIENT_AUTHENTICATION_METHODS, at: "50-site.conf:1:47", severity: warning}
  - title: the only cipher is in lower case
    hosts: {ep: "SEC_DEFAULT_CRYPTO_METHODS = aes\n"}
    fires: {hosts: [ep], knob: SEC_DEFAULT_CRYPTO_METHODS, at: "50-site.conf:1"}
  - title: accepted spellings, and a Windows method in a shared file
    hosts:
      ep: |
        SEC_DEFAULT_ENCRYPTION = true
        SEC_DEFAULT_AUTHENTICATION_METHODS = NTSSPI, fs, Token
