family: security
severity: error
summary: A peer will refuse the token that a host's daemons send it
why: >
  A daemon sends the first token, by file name, that has the server's issuer and one of its key names, and tries no
  other. The server refuses it if it has expired, is older than SEC_TOKEN_MAX_AGE, was signed with another key, is
  revoked, or lacks the level that the daemon needs: DAEMON does not include ADVERTISE_STARTD. Cached sessions hide this
  until a restart. It is a warning where another method may work. Tokens and keys need root to read, and on Linux the
  signatures are compared only if the key's host has Python 3.
fix: Make a new token with condor_token_create on the central manager.
versions: "9.0 and later"
evidence: [src/condor_io/condor_auth_passwd.cpp, src/condor_daemon_core.V6/daemon_command.cpp]
examples:
  - title: the key was rotated on the central manager, and the workers hold only tokens
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          system: {tokens: []}
          files:
            /keys: {kind: directory, mode: "700", entries: [POOL]}
            /keys/POOL: {mode: "600", digest: two}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: missing}, /keys/POOL: {kind: missing}}
          system:
            tokens:
              - {issuer: example.org, subject: condor@example.org, signed_with: one}
    fires: {hosts: [cm], knob: SEC_TOKEN_POOL_SIGNING_KEY_FILE, at: null, says: not signed}
  - title: an expired token comes before the new one
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          system: {tokens: []}
          files:
            /keys: {kind: directory, mode: "700", entries: [POOL]}
            /keys/POOL: {mode: "600", digest: one}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: missing}, /keys/POOL: {kind: missing}}
          system:
            tokens:
              - {issuer: example.org, subject: condor@example.org, signed_with: one, file: a, expires: 1799990000}
              - {issuer: example.org, subject: condor@example.org, signed_with: one, file: b}
    fires: {hosts: [ep], knob: SEC_TOKEN_SYSTEM_DIRECTORY, at: null, says: expired}
  - title: the token's scope lacks the startd's level
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          system: {tokens: []}
          files:
            /keys: {kind: directory, mode: "700", entries: [POOL]}
            /keys/POOL: {mode: "600", digest: one}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: missing}, /keys/POOL: {kind: missing}}
          system:
            tokens:
              - {issuer: example.org, subject: condor@example.org, signed_with: one, scope: "condor:/DAEMON condor:/READ"}
    fires: {hosts: [ep], knob: SEC_TOKEN_SYSTEM_DIRECTORY, at: null, says: -authz ADVERTISE_STARTD}
  - title: a revocation that is undefined revokes every token
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_TOKEN_REVOCATION_EXPR = kid == \"OLD\"\n"
        live:
          system: {tokens: []}
          files:
            /keys: {kind: directory, mode: "700", entries: [POOL]}
            /keys/POOL: {mode: "600", digest: one}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: missing}, /keys/POOL: {kind: missing}}
          system:
            tokens:
              - {issuer: example.org, subject: condor@example.org, signed_with: one}
    fires: {hosts: [cm], knob: SEC_TOKEN_REVOCATION_EXPR, at: "50-site.conf:2"}
  - title: a worker with a token and no key, and another token revoked
    hosts:
      cm:
        config: "SEC_PASSWORD_DIRECTORY = /keys\nSEC_TOKEN_REVOCATION_EXPR = jti == \"a1\"\n"
        live:
          system: {tokens: []}
          files:
            /keys: {kind: directory, mode: "700", entries: [POOL]}
            /keys/POOL: {mode: "600", digest: one}
      ep:
        config: "SEC_PASSWORD_DIRECTORY = /keys\n"
        live:
          files: {/keys: {kind: missing}, /keys/POOL: {kind: missing}}
          system:
            tokens:
              - {issuer: example.org, subject: condor@example.org, signed_with: one, token_id: b2, scope: "condor:/ADVERTISE_STARTD condor:/ADVERTISE_MASTER"}
              - {issuer: example.org, subject: condor@example.org, signed_with: one, file: unused, expires: 1799990000}
