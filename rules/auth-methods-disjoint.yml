family: security
severity: error
summary: Two daemons must authenticate and have no usable method in common
why: >
  A client offers `SEC_CLIENT_AUTHENTICATION_METHODS`, and a server the list of the command's level; both
  fall back to `SEC_DEFAULT_AUTHENTICATION_METHODS`. `FS` works only within one host, `NTSSPI` only on
  Windows, tokens only for a client that has a token or a signing key, and `SSL` only for a server that has
  a certificate. Authentication that is only preferred counts where the allow list needs an identity. Daemons
  keep their sessions through a reconfig, so the host often vanishes only at its next restart. `PASSWORD` does not
  serve users, who cannot read the pool's password.

  The rule is quiet where neither side needs authentication, between the daemons of one master, and between
  a schedd and a startd that share the match password. `KERBEROS`, `SCITOKENS` and any certificate are
  taken to work.
fix: List one method, such as IDTOKENS, on both sides.
versions: all
evidence: [src/condor_io/condor_secman.cpp]
examples:
  - title: one execute host has only SSL
    hosts: {cm: "", ap: "", ep1: "", ep2: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\n"}
    fires: {hosts: [ep2], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1", says: between hosts}
  - title: the central manager is the odd one out
    hosts: {cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = KERBEROS\n", ap: "", ep1: "", ep2: ""}
    fires: {hosts: [cm], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1"}
  - title: an access point is reported once, not again as the negotiator's server
    hosts: {cm: "", ap: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\n", ep: ""}
    fires: {hosts: [ap], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1"}
  - title: without the match password, the schedd has to authenticate to the startd
    hosts:
      cm: ""
      ap: ""
      ep: |
        SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION = False
        SEC_DAEMON_AUTHENTICATION_METHODS = SSL
    fires: {hosts: [ep], knob: SEC_DAEMON_AUTHENTICATION_METHODS, at: "50-site.conf:2"}
  - title: a host has neither a token nor a key
    hosts:
      cm: ""
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live: {system: {tokens: []}, files: {/keys: {kind: missing}, /keys/POOL: {kind: missing}}}
    fires: {hosts: [ep], knob: SEC_TOKEN_SYSTEM_DIRECTORY, at: null}
  - title: the same method in another spelling, and a DAEMON list that the match password bypasses
    hosts:
      cm: ""
      ap: "SEC_CLIENT_AUTHENTICATION_METHODS = token\n"
      ep: "SEC_DAEMON_AUTHENTICATION_METHODS = SSL\n"
  - title: authentication is only preferred, and the allow list needs an identity
    hosts:
      cm: &preferred |
        SEC_DEFAULT_AUTHENTICATION = PREFERRED
        SEC_DEFAULT_ENCRYPTION = OPTIONAL
        SEC_DEFAULT_INTEGRITY = OPTIONAL
      ep:
        config: *preferred
        files: {config.d/60-methods.conf: "SEC_CLIENT_AUTHENTICATION_METHODS = KERBEROS\n"}
    fires: {hosts: [ep], knob: SEC_CLIENT_AUTHENTICATION_METHODS, at: "60-methods.conf:1"}
  - title: the collector has only SSL, and no certificate
    hosts:
      cm:
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_SERVER_CERTFILE = /host.crt\n"
        live: {files: {/host.crt: {kind: missing}}}
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\n"
    fires: {hosts: [cm], knob: AUTH_SSL_SERVER_CERTFILE, at: "50-site.conf:2", says: certificate}
  - title: an SSL client needs no certificate
    hosts:
      cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nALLOW_DAEMON = $(ALLOW_DAEMON), *.example.org\n"
      ep:
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_SERVER_CERTFILE = /host.crt\n"
        live: {files: {/host.crt: {kind: missing}}}
  - title: a host can advertise, but not register with its CCB broker
    hosts:
      cm: |
        SEC_DAEMON_AUTHENTICATION_METHODS = FS
        SEC_ADVERTISE_STARTD_AUTHENTICATION_METHODS = IDTOKENS
        SEC_ADVERTISE_MASTER_AUTHENTICATION_METHODS = IDTOKENS
      ep: "CCB_ADDRESS = $(COLLECTOR_HOST)\n"
    fires: {hosts: [cm], knob: SEC_DAEMON_AUTHENTICATION_METHODS, at: "50-site.conf:1", says: CCB broker}
  - title: a misspelt method is the cause, and has a rule of its own
    hosts: {cm: "", ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKNS\n"}
    also: [security-value-invalid]
  - title: users are left with the pool's password
    hosts: {ap: "SEC_WRITE_AUTHENTICATION_METHODS = PASSWORD\nSEC_CLIENT_AUTHENTICATION_METHODS = FS, PASSWORD\n"}
    fires: {hosts: [ap], knob: SEC_WRITE_AUTHENTICATION_METHODS, at: "50-site.conf:1", severity: warning, says: cannot submit}
