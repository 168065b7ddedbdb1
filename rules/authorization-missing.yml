family: security
severity: error
summary: An allow or deny list shuts out the pool's daemons, users or administrators
why: >
  Since 8.9 a level without an allow list admits nobody, and `DAEMON` no longer falls back to `ALLOW_WRITE`.
  A collector that has only `ALLOW_WRITE` therefore stays empty after an upgrade. A list of hosts that
  leaves out a known peer is a warning, since DNS may know more names. So is `user@hostname`, which names a
  domain and not a host, a refusal of the negotiator or of tools, and an `ALLOW_CLIENT` or `DENY_CLIENT`
  that rejects a server's host.

  It also reports a schedd that refuses every user of its own host, as `FS` or `NTSSPI` and the map file name
  them; users whom the map file puts in a domain that no list has; and an `ALLOW_ADMINISTRATOR` that no
  method can satisfy. A schedd that admits mapped or Kerberos users and no local ones is only noted. A Windows
  credd to which only service accounts may write is a warning. A daemon that shares only `NTSSPI` with its collector
  needs an entry with a short Windows domain.

  A partner in `FLOCK_FROM` that may not advertise its schedd is a warning. So is the negotiator of a pool in
  `FLOCK_TO` that the schedd refuses, which matters only with match passwords turned off.

  With `SSL` and `SCITOKENS`, a name that the map file does not fit gets the domain `unmapped`. The map file
  does not apply to `IDTOKENS` and `PASSWORD`. The first method in the server's list that succeeds gives the
  identity. `SSL` is taken to succeed where the site has named the server's certificate and the client's authorities.
  A config tree has the address in its `NETWORK_INTERFACE`, unless it seems to be behind NAT, as where that
  address is private and the list has only public networks.

  The rule is quiet where `LEGACY_ALLOW_SEMANTICS` or a higher level supplies the access, and where a match
  depends on a netgroup, a DNS alias, a realm in `krb5.conf`, or a token, certificate or map that was not read.
fix: Set ALLOW_DAEMON and ALLOW_NEGOTIATOR to the daemons' identities.
versions: 8.9.0 and later
evidence: [src/condor_io/condor_ipverify.cpp, src/condor_utils/condor_perms.cpp]
examples:
  - title: the collector has ALLOW_WRITE and no ALLOW_DAEMON
    hosts: {cm: "ALLOW_DAEMON =\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: null}
  - title: the collector denies everyone
    hosts: {cm: "DENY_DAEMON = *\n", ep: ""}
    fires: {hosts: [cm], knob: DENY_DAEMON, at: "50-site.conf:1"}
  - title: a list of hosts leaves one out
    hosts: {cm: "ALLOW_DAEMON = cm.example.org, ep*.example.org\n", ap: "", ep: ""}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:1", severity: warning}
  - title: the token's identity is not listed
    hosts:
      cm: ""
      ep: {live: {system: {tokens: [{issuer: example.org, subject: worker@example.org}]}}}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: null}
  - title: a host name in the place of a domain
    hosts:
      cm: |
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, MUNGE
        ALLOW_DAEMON = condor@example.org, condor@ep.example.org
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, MUNGE\n"
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:2", severity: warning, says: not a host}
  - title: a list that used to admit daemons
    hosts: {cm: "ALLOW_WRITE_COLLECTOR = *.example.org\n"}
    fires: {hosts: [cm], knob: ALLOW_WRITE_COLLECTOR, at: "50-site.conf:1", severity: info}
  - title: the old fallback is switched on
    hosts: {cm: "ALLOW_DAEMON =\nLEGACY_ALLOW_SEMANTICS = True\n", ap: "", ep: ""}
  - title: a netgroup or an alias may match
    hosts: {cm: "ALLOW_DAEMON = +workers, alias.example.org\n", ep: ""}
  - title: each host has a token subject of its own, and only the second is not listed
    hosts:
      cm: "ALLOW_DAEMON = ep1@example.org\n"
      ep1: {live: {system: {tokens: [{issuer: example.org, subject: ep1@example.org}]}}}
      ep2: {live: {system: {tokens: [{issuer: example.org, subject: ep2@example.org}]}}}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:1"}
  - title: the lists name identities, and nothing asks for authentication
    hosts:
      cm: &optional |
        SEC_DEFAULT_AUTHENTICATION = OPTIONAL
        SEC_DEFAULT_ENCRYPTION = OPTIONAL
        SEC_DEFAULT_INTEGRITY = OPTIONAL
      ap: *optional
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: null, says: do not authenticate}
  - title: an execute host does not trust the collector's host
    hosts: {cm: "", ep: "ALLOW_CLIENT = *.example.com\n"}
    fires: {hosts: [ep], knob: ALLOW_CLIENT, at: "50-site.conf:1", severity: warning}
  - title: the right to advertise is enough for CCB, and the client's list holds the collector
    hosts:
      cm: |
        ALLOW_DAEMON =
        ALLOW_ADVERTISE_MASTER = condor@example.org
        ALLOW_ADVERTISE_STARTD = condor@example.org
      ep: "CCB_ADDRESS = $(COLLECTOR_HOST)\nALLOW_CLIENT = *@example.org/*.example.org\n"
  - title: the host-based template admits only the host's own daemons, whatever ALLOW_WRITE says
    hosts:
      cm:
        bare: true
        config: |
          use ROLE : CentralManager
          use SECURITY : HOST_BASED
          CONDOR_HOST = cm.example.org
          ALLOW_WRITE = *.example.org
      ep: {bare: true, config: "use ROLE : Execute\nuse SECURITY : HOST_BASED\nCONDOR_HOST = cm.example.org\n"}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:2", severity: warning}
  - title: users in a domain that they do not have
    hosts:
      cm: ""
      ap: |
        SEC_WRITE_AUTHENTICATION_METHODS = FS
        ALLOW_WRITE = *@ap.example.org
    fires: {hosts: [ap], knob: ALLOW_WRITE, at: "50-site.conf:2", severity: error, says: refuses every user}
  - title: a slip in the domain of the hosts
    hosts:
      ap: |
        ALLOW_WRITE = *.exaample.org
    fires: {hosts: [ap], knob: ALLOW_WRITE, at: "50-site.conf:1", says: refuses every user}
  - title: the schedd's own list hides the general one
    hosts:
      ap: |
        ALLOW_WRITE_SCHEDD = $(ALLOW_WRITE_SCHEDD) condor@partner.example.org
    fires: {hosts: [ap], knob: ALLOW_WRITE_SCHEDD, at: "50-site.conf:1", says: in the place of ALLOW_WRITE}
  - title: Windows users under the domain of DNS
    hosts:
      ap: {os: windows, config: "ALLOW_WRITE = *@example.org\n"}
    fires: {hosts: [ap], knob: ALLOW_WRITE, at: "50-site.conf:1", says: short Windows domain}
  - title: a map file gives a domain that no list has
    hosts:
      ap:
        config: |
          SEC_WRITE_AUTHENTICATION_METHODS = FS, IDTOKENS, SCITOKENS
          CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/users.map
        files:
          users.map: |
            SCITOKENS "^https://tokens.example.org," pilot@physics.example.org
    fires: {hosts: [ap], knob: CERTIFICATE_MAPFILE, at: "users.map:1:42", severity: warning, says: physics.example.org}
  - title: administrators whom no method can name
    hosts:
      ep: |
        SEC_ADMINISTRATOR_AUTHENTICATION_METHODS = FS
        ALLOW_ADMINISTRATOR = admin@corp.example.net
    fires: {hosts: [ep], knob: ALLOW_ADMINISTRATOR, at: "50-site.conf:2", severity: warning}
  - title: only some users may submit
    hosts:
      cm: ""
      ap: |
        ALLOW_WRITE_SCHEDD = alice@example.org, bob@example.org
        DENY_WRITE = mallory@*
  - title: the map file moves local users into the allowed domain
    hosts:
      cm: ""
      ap:
        config: |
          ALLOW_WRITE_SCHEDD = *@users.example.org
          CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/users.map
        files:
          users.map: |
            FS (.*) \1@users.example.org
  - title: a map file does not change a token's identity
    hosts:
      cm:
        config: "CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/hosts.map\n"
        files: {hosts.map: "IDTOKENS .* condor@example.org\n"}
      ep: {live: {system: {tokens: [{issuer: example.org, subject: worker@example.org}]}}}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: null}
  - title: SSL without a map file
    hosts:
      cm: &ssl "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\n"
      ep: *ssl
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: null}
  - title: the map file fits the host's certificate
    hosts:
      cm: &mapping
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nCERTIFICATE_MAPFILE = $(CONFIG_ROOT)/hosts.map\n"
        files: {hosts.map: "SSL ^/O=Site/CN=ep[0-9]$ condor\n"}
      ep:
        config: &certified "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nAUTH_SSL_CLIENT_CERTFILE = /etc/host.crt\n"
        live: {files: {/etc/host.crt: {certificates: [["CN=ep1,O=Site", CN=Site CA]]}}}
  - title: the map file does not fit the host's certificate
    hosts:
      cm: *mapping
      ep:
        config: *certified
        live: {files: {/etc/host.crt: {certificates: [["CN=ep10,O=Site", CN=Site CA]]}}}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: null}
  - title: the host's certificate was not read
    hosts:
      cm: *mapping
      ep: *certified
  - title: a Kerberos principal of the pool's realm
    hosts:
      cm: &kerberos "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, KERBEROS\n"
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = KERBEROS\nKERBEROS_SERVER_PRINCIPAL = host/ep@EXAMPLE.ORG\n"
  - title: a Kerberos principal of another realm
    hosts:
      cm: *kerberos
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = KERBEROS\nKERBEROS_SERVER_PRINCIPAL = host/ep@AD.EXAMPLE.ORG\n"
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: null}
  - title: users bring SciTokens, and nothing maps them
    hosts:
      ap: "SEC_WRITE_AUTHENTICATION_METHODS = SCITOKENS\nSEC_CLIENT_AUTHENTICATION_METHODS = IDTOKENS, SCITOKENS\nALLOW_WRITE_SCHEDD = *@example.org\n"
    fires: {hosts: [ap], knob: ALLOW_WRITE_SCHEDD, at: "50-site.conf:3"}
  - title: SSL comes before the tokens, and succeeds without a client certificate
    hosts:
      cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL, IDTOKENS\nAUTH_SSL_SERVER_CERTFILE = /etc/host.crt\n"
      ep: &verifying "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS, SSL\nAUTH_SSL_CLIENT_CAFILE = /etc/ca.crt\n"
    fires: {hosts: [cm], knob: SEC_DEFAULT_AUTHENTICATION_METHODS, at: "50-site.conf:1", says: Put SSL last, severity: warning}
  - title: SSL comes first, and gives way for a client without a certificate
    hosts:
      cm: |
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL, IDTOKENS
        AUTH_SSL_SERVER_CERTFILE = /etc/host.crt
        AUTH_SSL_REQUIRE_CLIENT_CERTIFICATE = True
      ep: *verifying
  - title: a client denies unmapped servers, and has no map
    hosts:
      cm: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nALLOW_DAEMON = *@unmapped\n"
      ep: "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\nDENY_CLIENT = ssl@unmapped\n"
    fires: {hosts: [ep], knob: DENY_CLIENT, at: "50-site.conf:2", severity: warning}
  - title: a worker's address is in none of the listed networks
    hosts:
      cm: &network "ALLOW_DAEMON = condor@example.org/10.5.254.*\n"
      ep: "NETWORK_INTERFACE = 10.5.244.17\n"
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:1", severity: warning}
  - title: a worker behind NAT connects from another address
    hosts:
      cm: *network
      ep: "NETWORK_INTERFACE = 192.168.0.17\nCCB_ADDRESS = $(COLLECTOR_HOST)\n"
  - title: a worker on a private network reaches the collector through a public one
    hosts:
      cm: "ALLOW_DAEMON = condor@example.org/198.51.100.*\n"
      ep: "NETWORK_INTERFACE = 192.168.0.17\n"
  - title: a partner that flocks here may write, and not advertise
    hosts:
      cm: |
        FLOCK_FROM = *.example.net
        ALLOW_WRITE = $(ALLOW_WRITE), $(FLOCK_FROM)
        ALLOW_ADVERTISE_SCHEDD = *.example.org
    fires: {hosts: [cm], knob: FLOCK_FROM, at: "50-site.conf:1", severity: warning}
  - title: partners that a token or a session lets in
    hosts:
      cm: |
        FLOCK_FROM = ap.example.net
        ALLOW_ADVERTISE_SCHEDD = *.example.org, partner@example.org
      ap: |
        FLOCK_TO = cm.example.net
        ALLOW_NEGOTIATOR_SCHEDD = *.example.org
  - title: without match passwords, a partner's negotiator needs the list
    hosts:
      ap: |
        FLOCK_TO = cm.example.net
        ALLOW_NEGOTIATOR_SCHEDD = *.example.org
        SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION = False
    fires: {hosts: [ap], knob: ALLOW_NEGOTIATOR_SCHEDD, at: "50-site.conf:2", severity: warning}
  - title: a daemon that has only NTSSPI, and a list without Windows accounts
    hosts:
      cm: &ntsspi-cm
        os: windows
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = IDTOKENS, NTSSPI\nALLOW_DAEMON = condor@example.org\n"
      ep: &ntsspi {os: windows, config: "SEC_DEFAULT_AUTHENTICATION_METHODS = NTSSPI\n"}
    fires: {hosts: [cm], knob: ALLOW_DAEMON, at: "50-site.conf:2", says: Windows account}
  - title: the list has the machine accounts
    hosts:
      cm:
        os: windows
        config: "SEC_DEFAULT_AUTHENTICATION_METHODS = IDTOKENS, NTSSPI\nALLOW_DAEMON = condor@example.org, *$@campus\n"
      ep: *ntsspi
  - title: the daemon also has a token
    hosts:
      cm: *ntsspi-cm
      ep: {os: windows, config: "SEC_DEFAULT_AUTHENTICATION_METHODS = NTSSPI, IDTOKENS\n"}
  - title: a credd to which only daemons may write
    hosts:
      cm:
        os: windows
        config: |
          CREDD.ALLOW_WRITE = condor_pool@example.org
          DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD
          SEC_DEFAULT_AUTHENTICATION_METHODS = NTSSPI, IDTOKENS
    fires: {hosts: [cm], knob: CREDD.ALLOW_WRITE, at: "50-site.conf:1", severity: warning}
  - title: a credd for the users of one submit host
    hosts:
      cm:
        os: windows
        config: |
          CREDD.ALLOW_WRITE = condor_pool@example.org, *@campus/ap.example.org
          DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD
          SEC_DEFAULT_AUTHENTICATION_METHODS = NTSSPI, IDTOKENS
  - title: a credd where one account stores all passwords
    hosts:
      cm:
        os: windows
        config: |
          CREDD.ALLOW_WRITE = condor_pool@example.org
          DAEMON_LIST = MASTER, COLLECTOR, NEGOTIATOR, CREDD
          SEC_DEFAULT_AUTHENTICATION_METHODS = NTSSPI, IDTOKENS
          CRED_SUPER_USERS = Administrator
