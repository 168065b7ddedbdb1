family: windows
severity: error
summary: Running as owner is allowed on Windows, but a host has no CREDD_HOST
why: >
  Without `CREDD_HOST`, `condor_submit` on Windows refuses `run_as_owner`, and a Windows startd advertises no
  `LocalCredd`, so such jobs never match it.

  When no host sets the knob this is only noted, since passwords may be stored on each execute host instead.
  Linux needs no `CREDD_HOST`.
fix: Set CREDD_HOST, to the same text, on every Windows submit and execute host.
versions: all
evidence: [src/condor_utils/submit_utils.cpp, src/condor_utils/uids.cpp]
examples:
  - title: the execute host lacks it
    hosts:
      ap: &ap {os: windows, config: "CREDD_HOST = cm.example.org\n"}
      ep: &lacking {os: windows, config: "STARTER_ALLOW_RUNAS_OWNER = True\n"}
    fires: {hosts: [ep], knob: CREDD_HOST, at: null, says: never match}
  - title: the submit host lacks it
    hosts:
      ap: {os: windows}
      ep: &ep {os: windows, config: "CREDD_HOST = cm.example.org\nSTARTER_ALLOW_RUNAS_OWNER = True\n"}
    fires: {hosts: [ap], knob: CREDD_HOST, at: null, says: refuses}
  - title: no host has it
    hosts:
      ap: {os: windows}
      ep: *lacking
    fires: {hosts: [ap, ep], knob: CREDD_HOST, at: null, severity: info}
  - title: set on all Windows hosts that need it
    hosts:
      ap1: *ap
      ap2: ""
      ep1: *ep
      ep2: {os: windows}
      ep3: "STARTER_ALLOW_RUNAS_OWNER = True\n"
