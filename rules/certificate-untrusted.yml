family: security
severity: warning
summary: Daemons that rely on SSL do not know the issuer of the collector's certificate
why: >
  A client must find a path from the server's certificate to an authority that it trusts. If an intermediate
  authority issued the certificate, the server's file must hold that one's certificate too.

  The rule judges a collector whose file holds one certificate, where SSL is the only method that can work and
  the clients have a CA file with fewer than five. It compares names, not signatures, and does not read the
  system's authorities or `known_hosts`.
fix: Append the intermediate certificate to the server's file, or add its issuer to the clients' CA file.
versions: all
evidence: [src/condor_io/condor_auth_ssl.cpp]
examples:
  - title: the intermediate certificate is left out
    hosts:
      cm:
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_SERVER_CERTFILE = /etc/host.crt\nALLOW_DAEMON = $(ALLOW_DAEMON), *.example.org\n"
        live: {files: {/etc/host.crt: {expires: 1900000000, certificates: [[CN=cm, CN=Campus Servers]]}}}
      ep:
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_CLIENT_CAFILE = /etc/ca.crt\n"
        live: {files: {/etc/ca.crt: {certificates: [[CN=Campus Root, CN=Campus Root]]}}}
    fires: {hosts: [cm], knob: AUTH_SSL_SERVER_CERTFILE, at: "50-site.conf:2", says: Campus Servers}
  - title: the clients have the intermediate certificate
    hosts:
      cm:
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_SERVER_CERTFILE = /etc/host.crt\nALLOW_DAEMON = $(ALLOW_DAEMON), *.example.org\n"
        live: {files: {/etc/host.crt: {expires: 1900000000, certificates: [[CN=cm, CN=Campus Servers]]}}}
      ep:
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_CLIENT_CAFILE = /etc/ca.crt\n"
        live:
          files:
            /etc/ca.crt: {certificates: [[CN=Campus Root, CN=Campus Root], [CN=Campus Servers, CN=Campus Root]]}
