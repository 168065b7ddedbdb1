family: security
severity: warning
summary: A token or host certificate that the pool needs expires within 14 days
why: >
  Nothing warns before a token or certificate expires, and cached sessions hide it afterwards until a restart. A token
  counts if a daemon sends it. A certificate counts if SSL or SCITOKENS is the first method that can work on one of the
  pool's connections, or a schedd lists SCITOKENS. One that has expired is an error where no other method is left.
  token-refused reports tokens that have expired.
fix: Renew it before that day.
versions: all
evidence: [src/condor_io/condor_auth_passwd.cpp, src/condor_io/condor_auth_ssl.cpp]
examples:
  - title: a token has a week left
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
              - {issuer: example.org, subject: condor@example.org, signed_with: one, expires: 1800600000}
    fires: {hosts: [ep], knob: SEC_TOKEN_SYSTEM_DIRECTORY, at: null, says: "2027-01-22"}
  - title: the collector's certificate has expired, and SSL is the only method
    hosts:
      cm:
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_SERVER_CERTFILE = /etc/host.crt\nALLOW_DAEMON = $(ALLOW_DAEMON), *.example.org\n"
        live: {files: {/etc/host.crt: {expires: 1799000000}}}
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\n"
    fires: {hosts: [cm], knob: AUTH_SSL_SERVER_CERTFILE, at: "50-site.conf:2", severity: error}
  - title: a token has a month left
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
              - {issuer: example.org, subject: condor@example.org, signed_with: one, expires: 1802600000}
