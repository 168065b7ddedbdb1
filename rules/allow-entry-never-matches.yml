family: security
severity: warning
summary: An entry of an allow or deny list can match nobody
why: >
  An entry is `user@domain/host`, `user@domain`, or a host or network. Identities always have a domain, so a
  user part with neither `@` nor `*` matches nothing. Nor does an entry in quotes, one with the host before
  the user, or an invalid address. HTCondor accepts all of these, and then refuses the peer, or fails to
  keep it out.
fix: Write the entry as user@domain/host, with * for a part that may be anything.
versions: all
evidence: [src/condor_io/condor_ipverify.cpp]
examples:
  - title: a user without a domain
    hosts: {ep: "STARTD.ALLOW_CLIENT = condor/*\n"}
    fires: {hosts: [ep], knob: STARTD.ALLOW_CLIENT, at: "50-site.conf:1:23"}
  - title: an invalid network in a list that another one includes
    hosts: {cm: "DENY_READ = 192.0.2.0/33\nDENY_WRITE = $(DENY_READ)\n"}
    fires: {hosts: [cm], knob: DENY_READ, at: "50-site.conf:1", says: keeps nobody out}
  - title: quotes, where misplaced-quotes is ignored
    ignore: [misplaced-quotes]
    hosts: {cm: "ALLOW_READ = \"*.example.org\"\n"}
    fires: {hosts: [cm], knob: ALLOW_READ, at: "50-site.conf:1", says: quotes}
  - title: every valid form
    hosts:
      cm: |
        ALLOW_READ = */*, *.example.org, 192.0.2.*, 10.*.*.*, 192.0.2.0/24, 192.0.2.0/255.255.255.0, 2001:db8::/32
        ALLOW_WRITE = condor@*/192.0.2.0/24, condor*/ep.example.org, +admins, alice@example.org
  - title: a range of addresses
    hosts: {ep: "DENY_READ = 192.0.2.1-192.0.2.50\n"}
    fires: {hosts: [ep], knob: DENY_READ, at: "50-site.conf:1", says: no range}
  - title: an account as Windows writes it
    hosts: {cm: "DENY_WRITE = CAMPUS\\guest\n"}
    fires: {hosts: [cm], knob: DENY_WRITE, at: "50-site.conf:1", says: user@domain}
  - title: a domain without its star
    hosts: {cm: "DENY_WRITE = .guests.example.org\n"}
    fires: {hosts: [cm], knob: DENY_WRITE, at: "50-site.conf:1", says: star before the dot}
