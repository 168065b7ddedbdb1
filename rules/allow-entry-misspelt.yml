family: security
severity: warning
summary: A list of identities names a domain that is nearly one of the pool's own
why: >
  Allow lists, deny lists and QUEUE_SUPER_USERS compare text. An entry with a slip in its domain, or with a
  short host name where identities carry the full one, fits no one. Nor does the bare domain of the pool's hosts,
  which is read as one host's name. That is reported unless the list also has a wildcard or a network.

  The pool's domains are those of its hosts, its tokens, UID_DOMAIN and TRUST_DOMAIN. The rule stays quiet
  where the list also has the right entry, and about short domains in a pool with Windows hosts.
fix: "Correct the domain, or use $(UID_DOMAIN)."
versions: all
evidence: [src/condor_io/condor_ipverify.cpp, src/condor_schedd.V6/qmgmt.cpp]
examples:
  - title: the short host name
    hosts:
      cm: |
        UID_DOMAIN = $(FULL_HOSTNAME)
        ALLOW_ADMINISTRATOR = $(ALLOW_ADMINISTRATOR) condor@$(HOSTNAME)
    fires: {hosts: [cm], knob: ALLOW_ADMINISTRATOR, at: "50-site.conf:2", says: cm.example.org}
  - title: a user who is not kept out
    hosts:
      ap: |
        DENY_WRITE = mallory@exmaple.org
    fires: {hosts: [ap], knob: DENY_WRITE, at: "50-site.conf:1", says: not kept out}
  - title: a partner's domain
    hosts:
      ap: |
        ALLOW_WRITE = $(ALLOW_WRITE), *@example.net, *@example2.org
  - title: a bare domain
    hosts: {ap: "ALLOW_WRITE = $(UID_DOMAIN)\n"}
    fires: {hosts: [ap], knob: ALLOW_WRITE, at: "50-site.conf:1", says: name of one host}
  - title: a bare domain beside its hosts, and as the name of the central manager
    hosts:
      ap: "ALLOW_WRITE = example.org, *.example.org\n"
      ep: "CONDOR_HOST = example.org\nCOLLECTOR_HOST = cm.example.org\nALLOW_NEGOTIATOR = $(CONDOR_HOST)\n"
