family: security
severity: error
summary: TRUST_DOMAIN does not fit the tokens, or differs from the collector's
why: >
  A client offers only tokens whose issuer is the server's `TRUST_DOMAIN`. When the collector's differs from
  the issuer, hosts drop out as their sessions end: an error where tokens are the only common method. When
  only an execute host's or access point's differs, jobs still run and direct queries to it fail, which is a
  warning. Where the tokens cannot be read, the hosts' values are compared and the finding is a warning.

  The default changed from the collector's name to `UID_DOMAIN` in 10.0, so a 9.x collector that keeps the
  default is reported too. The rule is quiet where tokens are not used.
fix: Set the same literal TRUST_DOMAIN on every host, equal to the issuer that condor_token_list shows.
versions: 9.0 and later
evidence: [src/condor_io/condor_auth_passwd.cpp]
examples:
  - title: the central manager's value changed after the tokens were made
    hosts:
      cm: "TRUST_DOMAIN = new.example.org\n"
      ap: {live: {system: {tokens: [{issuer: example.org, subject: condor@example.org}]}}}
      ep: {live: {system: {tokens: [{issuer: example.org, subject: condor@example.org}]}}}
    fires: {hosts: [cm], knob: TRUST_DOMAIN, at: "50-site.conf:1"}
  - title: one host has a token of another pool
    hosts:
      cm: ""
      ap: {live: {system: {tokens: [{issuer: example.org, subject: condor@example.org}]}}}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          system: {tokens: [{issuer: test.example.org, subject: condor@example.org}]}
          files: {/keys: {kind: missing}, /keys/POOL: {kind: missing}}
    fires: {hosts: [ep], knob: TRUST_DOMAIN, at: null, says: Replace the token}
  - title: only an execute host differs
    hosts: {cm: "", ap: "", ep: "TRUST_DOMAIN = other.example.org\n"}
    fires: {hosts: [ep], knob: TRUST_DOMAIN, at: "50-site.conf:1", severity: warning}
  - title: the collector differs, and the tokens are not known
    hosts: {cm: "TRUST_DOMAIN = other.example.org\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: TRUST_DOMAIN, at: "50-site.conf:1", severity: warning}
  - title: a 9.x collector keeps the default
    hosts:
      cm:
        version: 9.0.17
        bare: true
        config: "use ROLE : CentralManager\nSEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS\n"
    fires: {hosts: [cm], knob: TRUST_DOMAIN, at: null, severity: warning}
    also: [collector-host-mismatch]
  - title: a pool that does not use tokens
    hosts:
      cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nALLOW_DAEMON = $(ALLOW_DAEMON), *.example.org\n"
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nTRUST_DOMAIN = other.example.org\n"
  - title: quotes are the cause, and have a rule of their own
    hosts: {cm: "", ap: "", ep: "TRUST_DOMAIN = \"example.org\"\n"}
    also: [misplaced-quotes]
