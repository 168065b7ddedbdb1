family: security
severity: error
summary: A HOSTALLOW or HOSTDENY list is set, which HTCondor no longer reads
why: >
  HTCondor 8.9.1 stopped reading `HOSTALLOW_*` and `HOSTDENY_*`. Hosts that they allowed are refused, and
  hosts that they denied are let in. On an older version this is a warning. A list that another setting
  refers to still has its effect, and is not reported. It is info where the new list has the same hosts, or the level is gone.
fix: Move the entries to the ALLOW or DENY list of the same level.
versions: all
evidence: [src/condor_io/condor_ipverify.cpp]
examples:
  - title: a deny list without effect
    hosts: {cm: "HOSTDENY_WRITE = kiosk.example.org\n"}
    fires: {hosts: [cm], knob: HOSTDENY_WRITE, at: "50-site.conf:1", says: are let in}
  - title: before the upgrade
    hosts: {cm: {version: 8.8.15, config: "HOSTALLOW_WRITE = *.example.org\n"}}
    fires: {hosts: [cm], knob: HOSTALLOW_WRITE, at: "50-site.conf:1", severity: warning}
  - title: the new list has the same hosts
    hosts: {cm: "HOSTDENY_WRITE = kiosk.example.org\nDENY_WRITE = kiosk.example.org, lab.example.org\n"}
    fires: {hosts: [cm], knob: HOSTDENY_WRITE, at: "50-site.conf:1", severity: info}
  - title: the new list refers to the old
    hosts: {cm: "HOSTDENY_WRITE = kiosk.example.org\nDENY_WRITE = $(HOSTDENY_WRITE)\n"}
  - title: a list for one daemon
    hosts: {cm: "HOSTDENY_WRITE_COLLECTOR = kiosk.example.org\n"}
    fires: {hosts: [cm], knob: HOSTDENY_WRITE_COLLECTOR, at: "50-site.conf:1"}
  - title: the site's own names, which no release read
    hosts: {cm: "HOSTALLOW_READ_OLD = *.example.org\nHOSTALLOW_LABS = *.lab.example.org\n"}
