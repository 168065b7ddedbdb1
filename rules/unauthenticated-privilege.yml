family: security
severity: error
summary: Anyone who reaches the port can do more than read
why: >
  With `CLAIMTOBE` a client picks its own name, so only the host part of an allow list protects anything; a
  limited host list makes this a warning. An allow list of `*` admits strangers when authentication is not
  required or `ANONYMOUS` is accepted. Above `WRITE` it also does where the site has set up SSL and asks for no client
  certificate, which is a warning. `QUEUE_ALL_USERS_TRUSTED` lets every user act as any other.

  The rule is quiet for the `READ` and `CLIENT` levels, for `*` behind required, strong authentication,
  where a deny list closes the gap, and for daemons that listen on loopback only.
fix: Require authentication with a strong method, such as IDTOKENS, and name the identities in the allow list.
versions: all
evidence: [src/condor_io/condor_ipverify.cpp, src/condor_schedd.V6/qmgmt.cpp]
examples:
  - title: CLAIMTOBE makes the user names in the lists worthless
    hosts: {cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = IDTOKENS, CLAIMTOBE\n"}
    fires: {hosts: [cm], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1:48"}
  - title: CLAIMTOBE for a few hosts
    hosts:
      ap: |
        SEC_WRITE_AUTHENTICATION_METHODS = CLAIMTOBE
        ALLOW_WRITE = *.example.org
    fires: {hosts: [ap], knob: SEC_WRITE_AUTHENTICATION_METHODS, at: "50-site.conf:1", severity: warning}
    also: [auth-methods-disjoint]
  - title: everyone is allowed, and nobody has to authenticate
    hosts: {ep: {bare: true, config: "DAEMON_LIST = MASTER, STARTD\nALLOW_ADMINISTRATOR = *\n"}}
    fires: {hosts: [ep], knob: ALLOW_ADMINISTRATOR, at: "50-site.conf:2"}
    also: [collector-host-mismatch]
  - title: everyone is allowed, and may stay anonymous
    hosts: {ap: "ALLOW_WRITE = *\nSEC_WRITE_AUTHENTICATION_METHODS = FS, ANONYMOUS\n"}
    fires: {hosts: [ap], knob: SEC_WRITE_AUTHENTICATION_METHODS, at: "50-site.conf:2"}
  - title: the schedd trusts all users
    hosts: {ap: "QUEUE_ALL_USERS_TRUSTED = True\n"}
    fires: {hosts: [ap], knob: QUEUE_ALL_USERS_TRUSTED, at: "50-site.conf:1"}
  - title: weak methods for reading only, and an open list behind strong authentication
    hosts: {ap: "ALLOW_WRITE = *\nSEC_READ_AUTHENTICATION_METHODS = FS, CLAIMTOBE, ANONYMOUS\n"}
  - title: daemons that listen on loopback only
    hosts:
      ap: |
        SEC_DEFAULT_AUTHENTICATION_METHODS = CLAIMTOBE
        NETWORK_INTERFACE = 127.0.0.1
        BIND_ALL_INTERFACES = False
  - title: SSL needs no client certificate, and the deny list has the wrong name
    hosts:
      cm: |
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS, SSL
        AUTH_SSL_SERVER_CERTFILE = /etc/host.crt
        ALLOW_DAEMON = *
        DENY_DAEMON = anonymous@*
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:3", severity: warning}
  - title: SSL beside an open WRITE level, and unmapped daemons are denied
    hosts:
      cm: |
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS, SSL
        AUTH_SSL_SERVER_CERTFILE = /etc/host.crt
        ALLOW_WRITE = *
        ALLOW_DAEMON = *
        DENY_DAEMON = *@unmapped
