family: security
severity: error
summary: Hosts of one trust domain hold different signing keys or pool passwords
why: >
  A server checks a token with its own copy of the key that the token names. A collector without a `POOL`
  key makes one up, so two central managers differ unless the key was copied, and tokens stop working at
  failover. A different key on another host that has a token is a warning: jobs run, and direct queries to
  it fail. A different pool password shuts a host out.

  Keys are compared by a keyed digest, and never leave the host. Reading them takes root; otherwise the rule
  is not evaluated. A host without a key is normal, and Windows pool passwords are not compared.
fix: Copy the central manager's key to each host that checks tokens, or remove it where it is not needed.
versions: all
evidence: [src/condor_io/condor_auth_passwd.cpp]
examples:
  - title: a second central manager made its own key
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
      cm2:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: two, mode: "600"}}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
    fires: {hosts: [cm2], knob: SEC_TOKEN_POOL_SIGNING_KEY_FILE, at: null}
    also: [negotiator-count]
  - title: an execute host has a good token and another key
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          system: {tokens: [{issuer: example.org, subject: condor@example.org}]}
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: two, mode: "600"}}
    fires: {hosts: [ep], knob: SEC_TOKEN_POOL_SIGNING_KEY_FILE, at: null, severity: warning}
  - title: the pool password differs
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: two, mode: "600"}}
    fires: {hosts: [ep], knob: SEC_PASSWORD_FILE, at: null}
  - title: the collector lacks the key that a token names
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          system: {tokens: [{key_id: WORKERS, issuer: example.org, subject: condor@example.org}]}
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {kind: missing}}
    fires: {hosts: [cm], knob: SEC_PASSWORD_DIRECTORY, at: null, says: WORKERS}
  - title: equal keys, and an execute host without one
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
      ap:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          system: {tokens: [{issuer: example.org, subject: condor@example.org}]}
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {kind: missing}}
  - title: the keys cannot be read
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {digest: one, mode: "600"}}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: directory, entries: [POOL]}, /keys/POOL: {readable: false, mode: "600"}}
    not_evaluated: true
