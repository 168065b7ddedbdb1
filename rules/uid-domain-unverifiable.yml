family: identity
severity: error
summary: UID_DOMAIN matches, but the submit host's name is not in that domain
why: >
  A Unix execute host believes the submit host's `UID_DOMAIN` only if that host's name ends in it. Otherwise jobs
  run as `nobody` although the settings agree. `TRUST_UID_DOMAIN` lifts the test, but only on the execute host.

  The starter gets the name from a reverse look-up; this rule uses the submit host's `FULL_HOSTNAME` in its place.
  With slot users and no shared file system it is only noted.
fix: Set TRUST_UID_DOMAIN = True on the execute hosts, or use a DNS suffix of the submit hosts as UID_DOMAIN.
versions: all
evidence: [src/condor_starter.V6.1/jic_shadow.cpp, src/condor_utils/internet.cpp]
examples:
  - title: a made-up domain, trusted on the wrong side
    hosts:
      ap: "UID_DOMAIN = cluster\nTRUST_UID_DOMAIN = True\n"
      ep: "UID_DOMAIN = cluster\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1", says: reverse look-up}
  - title: a suffix must start after a dot
    hosts:
      ap: "UID_DOMAIN = ample.org\n"
      ep: "UID_DOMAIN = ample.org\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1"}
  - title: slot users, and no shared file system
    hosts:
      ap: "UID_DOMAIN = cluster\n"
      ep: "UID_DOMAIN = cluster\nNOBODY_SLOT_USER = $(STARTER_SLOT_NAME)\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1", severity: info}
  - title: a wildcard on every host
    hosts:
      cm: "UID_DOMAIN = *.example.org\n"
      ap: "UID_DOMAIN = *.example.org\n"
      ep: "UID_DOMAIN = *.example.org\n"
    fires: {hosts: [cm, ap, ep], knob: UID_DOMAIN, at: "50-site.conf:1", says: no wildcard}
  - title: the execute host trusts the domain, or is Windows
    hosts:
      ap: "UID_DOMAIN = cluster\n"
      ep1: "UID_DOMAIN = cluster\nTRUST_UID_DOMAIN = True\n"
      ep2: {os: windows, config: "UID_DOMAIN = cluster\n"}
  - title: a host trusts its own jobs
    hosts:
      ap: "UID_DOMAIN = cluster\nDAEMON_LIST = MASTER, SCHEDD, STARTD\n"
  - title: a real DNS suffix
    hosts:
      ap: ""
      ep: ""
