family: syntax
severity: warning
summary: "An advertised attribute has no value, or one that is not an expression"
why: >
  Each name in `STARTD_ATTRS`, `SUBMIT_ATTRS` and the like needs a macro that holds a ClassAd expression.
  Otherwise the attribute is missing or undefined, and jobs that ask for it stay idle. The usual cause is
  text without quotes.

  A definition for single slots or in some branch is enough, and so is an attribute that may be set at run
  time. A startd's attribute that another execute host defines is info.
fix: "Define the attribute, and put text in double quotes."
versions: all
evidence: [src/condor_utils/condor_config.cpp, src/condor_startd.V6/Resource.cpp]
examples:
  - title: no definition
    hosts:
      ep: |
        STARTD_ATTRS = $(STARTD_ATTRS) HasScratch
    fires: {hosts: [ep], knob: HasScratch, at: "50-site.conf:1:32"}
  - title: a word without quotes
    hosts:
      ep: |
        Building = north
        STARTD_ATTRS = Building
    fires: {hosts: [ep], knob: Building, at: "50-site.conf:1:12", says: "\"north\""}
  - title: a path without quotes
    hosts:
      ap: |
        Home = /srv/home
        SUBMIT_ATTRS = +Home
    fires: {severity: error, hosts: [ap], knob: Home, at: "50-site.conf:1:8"}
  - title: "a string, a real attribute and a value for one slot"
    hosts:
      ep: |
        Building = "north"
        Cores = TotalCpus
        SLOT1_IsFast = True
        STARTD_ATTRS = Building, Cores, IsFast
  - title: a common list, and only one machine defines the attribute
    hosts:
      ep1: "STARTD_ATTRS = $(STARTD_ATTRS) HasScratch\n"
      ep2: "STARTD_ATTRS = $(STARTD_ATTRS) HasScratch\nHasScratch = True\n"
    fires: {hosts: [ep1], knob: HasScratch, at: "50-site.conf:1:32", severity: info}
