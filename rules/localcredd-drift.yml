family: windows
severity: error
summary: The startd advertises a LocalCredd that is no longer its CREDD_HOST
why: >
  A `run_as_owner` job matches only slots whose `LocalCredd` is exactly the `CREDD_HOST` that it was submitted
  with. The startd takes that attribute from the configuration that it last read. After an edit, or when a
  program prints a new value, `condor_config_val` shows the new name while the slots keep the old one.

  Any startd that advertises `LocalCredd` is checked, also one that does so through `STARTD_ATTRS`.
fix: Run condor_reconfig on these hosts, or put the old value back.
versions: all
evidence: [src/condor_startd.V6/ResAttributes.cpp, src/condor_utils/submit_utils.cpp]
examples:
  - title: CREDD_HOST was edited, and the startd was not told
    hosts:
      ep:
        os: windows
        config: "CREDD_HOST = new.example.org\n"
        live: {STARTD: {running: {CREDD_HOST: old.example.org}, ad: {LocalCredd: '"old.example.org"'}}}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: still advertises old.example.org}
    also: [runas-owner-not-allowed]
  - title: a program now prints the name in another case
    hosts:
      ep:
        os: windows
        config: "include command : $(CONFIG_ROOT)/credd.sh\n"
        files: {credd.sh: "#!/bin/sh\necho CREDD_HOST = CM.example.org\n"}
        live: {STARTD: {ad: {LocalCredd: '"cm.example.org"'}}}
    fires: {hosts: [ep], knob: CREDD_HOST, at: "50-site.conf:1", says: the program}
    also: [config-from-program, runas-owner-not-allowed]
  - title: CREDD_HOST was removed
    hosts:
      ep: {os: windows, live: {STARTD: {ad: {LocalCredd: '"cm.example.org"'}}}}
    fires: {hosts: [ep], knob: CREDD_HOST, at: null, says: no longer set}
  - title: a hand-written LocalCredd, which no reconfig will change
    hosts:
      ep:
        config: |
          CREDD_HOST = new.example.org
          LocalCredd = "old.example.org"
          STARTD_ATTRS = LocalCredd
        live: {}
    fires: {hosts: [ep], knob: LocalCredd, at: "50-site.conf:2", says: $(CREDD_HOST)}
  - title: the slots agree with the files
    live: true
    hosts:
      ep: {os: windows, config: "CREDD_HOST = cm.example.org\n"}
    also: [runas-owner-not-allowed]
  - title: no LocalCredd at all is another rule's concern
    hosts:
      ep: {os: windows, config: "CREDD_HOST = cm.example.org\n", live: {STARTD: {ad: {LocalCredd: null}}}}
    also: [runas-owner-not-allowed]
  - title: a config tree has no slots to compare
    not_evaluated: true
    hosts:
      ep: {os: windows, config: "CREDD_HOST = cm.example.org\n"}
    also: [runas-owner-not-allowed]
